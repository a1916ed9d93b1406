"""Brings the nodes of older ``-symbol.json`` files up to date."""

from __future__ import annotations

from mxnet._core.formats.symbol_json import StoredGraph, StoredNode
from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry import attributes
from mxnet._core.registry.operators import NODE_ATTRIBUTES

_RENAMED_OPERATORS = {"CuDNNBatchNorm": "BatchNorm", "_CrossDeviceCopy": "_copy", "_copyto": "_copy"}
_DROPPED_ATTRIBUTES = {"RNN": ("pkeep_", "lstm_q_")}  # the parser's own fields, which some versions wrote out
_SCALAR_ON_LEFT = {"_MinusScalar": "_RMinusScalar", "_DivScalar": "_RDivScalar", "_PowerScalar": "_RPowerScalar"}


def upgrade(stored: StoredNode, version: int) -> dict[tuple[str, str], str]:
    """Respell the node's operator and attributes. Returns those meant for its inputs, by input and attribute."""
    stored.op = _RENAMED_OPERATORS.get(stored.op, stored.op)
    attrs = stored.attrs
    if attrs.pop("scalar_on_left", "False") in ("True", "1"):
        stored.op = _SCALAR_ON_LEFT.get(stored.op, stored.op)
    for key in _DROPPED_ATTRIBUTES.get(stored.op, ()):
        attrs.pop(key, None)
    if version < 905 and stored.op in ("argmax", "argmin") and attrs.get("axis") == "-1":
        del attrs["axis"]  # it meant all axes
    for_inputs = {}
    for key in list(attrs):
        if key in NODE_ATTRIBUTES:
            attrs[f"__{key}__"] = attrs.pop(key)
        elif stored.op != "null" and (
            own := next((each for each in NODE_ATTRIBUTES if key.endswith(f"_{each}")), None)
        ):
            for_inputs[key.removesuffix(f"_{own}"), f"__{own}__"] = attrs.pop(key)  # such as weight_lr_mult
        elif stored.op != "null" and key in stored.notes and not key.startswith("__"):
            attrs[f"__{key}__"] = attrs.pop(key)
    return for_inputs


def to_numpy_shapes(graph: StoredGraph) -> None:
    """Respell the variables' shapes for ``np_shape``: an unknown size goes from 0 to -1, and rank from () to None."""
    parser = attributes.parser_for(attributes.Ints | None)
    for node in graph.nodes:
        if node.op == "null" and "__shape__" in node.attrs:
            sizes = attributes.read(f"The shape of variable {node.name!r}", parser, node.attrs["__shape__"])
            node.attrs["__shape__"] = f"[{','.join(str(size or -1) for size in sizes)}]" if sizes else "None"
        for subgraph in node.subgraphs:
            to_numpy_shapes(subgraph)


def complete_inputs(node: Node, for_inputs: dict[tuple[str, str], str]) -> None:
    """Add the variables for auxiliary states, which files before 0.9 left out, and pass attributes on to inputs."""
    if node.op is None:
        return
    names = node.input_names
    if (missing := names[len(node.inputs) :]) and set(missing) <= set(node.op.aux_names(node.attrs)):
        node.inputs += [Value(Node(None, f"{node.name}_{name}", node.text)) for name in missing]
        node.initialize_inputs()
    for (name, key), text in for_inputs.items():
        source = next((value.node for value, each in zip(node.inputs, names, strict=False) if each == name), None)
        if source is not None and source.op is None:
            source.text[key] = text
