"""A graph as a table or as a picture."""

from __future__ import annotations

import collections
import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mxnet._core.errors import warn
from mxnet._core.graph.ir import Node, Value, auxiliary_states, nodes_of
from mxnet.symbol import Symbol

_WEIGHT_ENDINGS = (
    "_weight",
    "_bias",
    "_beta",
    "_gamma",
    "_moving_var",
    "_moving_mean",
    "_running_var",
    "_running_mean",
)
# ColorBrewer's Set3, by kind of layer.
_COLORS = {
    "#8dd3c7": ("null",),
    "#fb8072": ("Convolution", "FullyConnected"),
    "#ffffb3": ("Activation", "LeakyReLU"),
    "#bebada": ("BatchNorm",),
    "#80b1d3": ("Pooling",),
    "#fdb462": ("Concat", "Flatten", "Reshape"),
}


def _nodes(symbol: Symbol) -> list[Node]:
    if not isinstance(symbol, Symbol):
        raise TypeError(
            f"Expected a Symbol, got {type(symbol).__name__}. For a Gluon block, pass net(mx.sym.var('x'))."
        )
    return nodes_of(symbol._outputs)


def _inferred(symbol: Symbol, what: str, given: Mapping[str, Any] | None) -> dict[Value, Any]:
    if given is None:
        return {}
    internals = symbol.get_internals()
    facts = getattr(internals, f"infer_{what}")(**given)[1]
    if facts is None:
        raise ValueError(f"The {what}s of {list(given)} do not decide all the others. Give every input's.")
    return dict(zip(internals._outputs, facts, strict=True))


def _joined(sizes: Sequence[int]) -> str:
    return "x".join(map(str, sizes))


def print_summary(
    symbol: Symbol,
    shape: Mapping[str, Any] | None = None,
    line_length: int = 120,
    positions: Sequence[float] = (0.44, 0.64, 0.74, 1.0),
) -> None:
    """Print each layer's output shape, parameter count and inputs, and the total count.

    Output shapes leave out the batch axis. Shared weights count once, and auxiliary states do not count.

    Parameters
    ----------
    symbol
        The graph. For a Gluon block, pass ``net(mx.sym.var("data"))``.
    shape
        The inputs' shapes by name. Without it, shapes are blank and counts are 0.
    line_length
        The table's width, in characters.
    positions
        The right edges of the four columns: shares of the width if the last is at most 1, and else characters.

    Examples
    --------
    >>> net = mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=3, name="fc")
    >>> mx.viz.print_summary(net, shape={"data": (1, 4)})
    ___...
    Total params: 15
    ___...
    """
    nodes, shapes = _nodes(symbol), _inferred(symbol, "shape", shape)
    edges = [int(line_length * each) if positions[-1] <= 1 else int(each) for each in positions]

    def row(*cells: object) -> str:
        line = ""
        for cell, edge in zip(cells, edges, strict=True):
            line = f"{line}{cell}"[:edge].ljust(edge)
        return line

    inputs = {node for node in nodes if node.op is None and (node is nodes[0] or node.name in (shape or ()))}
    counted = inputs | auxiliary_states(nodes)
    layers, total = [], 0
    for node in nodes:
        if node.op is None and node is not nodes[0]:
            continue
        roles = zip(node.input_names, node.inputs, strict=False)
        weights = {
            value for role, value in roles if not value.node.op and value.node not in counted and role != "label"
        }
        counted.update(value.node for value in weights)  # shared weights count once
        count = sum(math.prod(shapes[value]) for value in weights if value in shapes)
        total += count
        first, *others = [source.name for source, _ in node.inputs if source.op or source in inputs] or [""]
        size = _joined(shapes.get(Value(node), ())[1:]) if len(node.outputs) == 1 else ""
        lines = [row(f"{node.name}({node.op_name})", size, count, first), *(row("", "", "", name) for name in others)]
        layers.append("\n".join(lines))
    thin, thick = "_" * line_length, "=" * line_length
    header = row("Layer (type)", "Output Shape", "Param #", "Previous Layer")
    print(thin, header, thick, f"\n{thin}\n".join(layers), thick, f"Total params: {total}", thin, sep="\n")


def _caption(node: Node) -> str:
    attrs = node.attrs
    if node.op_name in ("Convolution", "Pooling"):
        window = f"{_joined(attrs.kernel)}/{_joined(attrs.stride) or 1}"
        detail = f"{attrs.pool_type}, {window}" if node.op_name == "Pooling" else f"{window}, {attrs.num_filter}"
    elif node.op_name in ("Activation", "LeakyReLU"):
        detail = attrs.act_type
    elif node.op_name == "FullyConnected":
        detail = attrs.num_hidden
    else:
        return node.text.get("op_type", node.name) if node.op_name == "Custom" else node.name
    return f"{node.op_name}\n{detail}"


def plot_network(
    symbol: Symbol,
    title: str = "plot",
    save_format: str = "pdf",
    shape: Mapping[str, Any] | None = None,
    dtype: Mapping[str, Any] | None = None,
    node_attrs: Mapping[str, str] | None = None,
    hide_weights: bool = True,
) -> Any:
    """The graph as a ``graphviz.Digraph``, which a notebook shows and ``render()`` writes. It needs ``graphviz``.

    Parameters
    ----------
    symbol
        The graph. For a Gluon block, pass ``net(mx.sym.var("data"))``.
    title
        The picture's name, from which its file is named.
    save_format
        The format that ``render()`` writes, such as "pdf", "png" or "svg".
    shape, dtype
        The inputs' shapes and types by name. With them, each edge shows its own, without the batch axis.
    node_attrs
        Graphviz attributes for all nodes, which win over the defaults.
    hide_weights
        Leave out the variables that are named as weights, biases or BatchNorm's parameters and statistics.
    """
    try:
        import graphviz  # type: ignore[import-untyped, import-not-found, unused-ignore]
    except ImportError as error:
        raise ImportError("plot_network needs the graphviz package: pip install 'regluon[viz]'.") from error
    nodes = _nodes(symbol)
    shapes, types = _inferred(symbol, "shape", shape), _inferred(symbol, "type", dtype)
    if repeated := [name for name, count in collections.Counter(node.name for node in nodes).items() if count > 1]:
        warn(f"There are multiple variables with the same name in your graph: {', '.join(repeated)}.", RuntimeWarning)

    shown = [node for node in nodes if node.op or not (hide_weights and node.name.endswith(_WEIGHT_ENDINGS))]
    ids = {node: f"n{index}" for index, node in enumerate(shown)}  # a name may repeat, or hold DOT's own syntax
    picture = graphviz.Digraph(name=graphviz.escape(title), format=save_format)
    for node in shown:
        color = next((color for color, kinds in _COLORS.items() if node.op_name in kinds), "#fccde5")
        style = {"shape": "box" if node.op else "oval", "style": "filled", "fillcolor": color}
        size = {"fixedsize": "true", "width": "1.3", "height": "0.8"}
        caption = graphviz.escape(_caption(node).replace("&", "&amp;"))
        picture.node(ids[node], **{"label": caption, **style, **size, **(node_attrs or {})})
        for value in node.inputs:
            if value.node in ids:
                kind = f"({np.dtype(types[value]).name})" if value in types else ""
                label = _joined(shapes.get(value, ())[1:]) + kind
                picture.edge(ids[node], ids[value.node], label=label, dir="back", arrowtail="open")
    return picture
