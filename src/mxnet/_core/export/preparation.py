"""Makes the exporters' ``Source`` from a graph, its weights and an example."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.export import heads
from mxnet._core.export.evaluation import each_result
from mxnet._core.export.sizes import BATCH, Axes, Probe, Prober
from mxnet._core.export.source import Call, ExportError, Source, Weight
from mxnet._core.export.unfusing import unfused
from mxnet._core.graph.inference import infer_shapes, infer_types
from mxnet._core.graph.ir import Node, Value, nodes_of, running_order
from mxnet._core.graph.missing import is_missing
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.rules import UNKNOWN, Shape, known

DynamicAxes = Mapping[str | int, Mapping[int, str]]  # by an input's name or position


def as_own_layer(node: Node) -> tuple[Call, ...]:
    """A graph from a file has no blocks, so each of its nodes counts as a layer."""
    return (Call(node.name, "", 0),)


def value_keys(outputs: Sequence[Value], calls_of: Callable[[Node], tuple[Call, ...]]) -> dict[Value, str]:
    """Names such as ``features.4/Convolution``. A node's own name would depend on the models built before."""
    keys, counts = {}, Counter[str]()
    for node in running_order(outputs):
        if node.op:
            calls = calls_of(node)
            stem = f"{calls[-1].path}/{node.op_name}" if calls else node.op_name
            key = f"{stem}#{counts[stem]}" if counts[stem] else stem
            counts[stem] += 1
            keys.update({value: f"{key}:{value.slot}" if value.slot else key for value in node.outputs})
    return keys


class _Rewriter:
    """A copy of a graph, whose nodes keep their keys and calls as they are replaced."""

    def __init__(self, outputs: Sequence[Value], calls_of: Callable[[Node], tuple[Call, ...]]) -> None:
        self.outputs, self.keys = list(outputs), value_keys(outputs, calls_of)
        self.calls = {node: calls_of(node) for node in nodes_of(outputs) if node.op}
        self.rewrite(lambda node, inputs: None)

    def rewrite(self, rule: Callable[[Node, list[Value]], Value | None]) -> None:
        """``rule`` gets a node and its new inputs, and may give a value in place of the node's one result."""
        new: dict[Value, Value] = {}
        variables: dict[str, Value] = {}
        for node in running_order(self.outputs):
            if node.op is None:
                new[Value(node)] = variables.setdefault(node.name, Value(node))  # those of one name are one array
                continue
            inputs = [new[value] for value in node.inputs]
            if (value := rule(node, inputs)) is None:
                copy = Node(node.op, node.name, node.text, inputs, node.layer, node.attrs)
                copy.serial, results = node.serial, copy.outputs
            else:
                results = [value]
            for old, result in zip(node.outputs, results, strict=True):
                new[old] = result
                if result.node.op:
                    self.keys.setdefault(result, self.keys[old])
            self._adopt(results[0].node, node)
        self.outputs = [new[value] for value in self.outputs]

    def _adopt(self, node: Node, origin: Node) -> None:
        if node.op and node not in self.calls:
            self.calls[node] = self.calls[origin]
            for position, value in enumerate(node.inputs):
                if value.node.op and value.node not in self.calls:
                    self.keys[value] = f"{self.keys[Value(node)]}<{position}"
                    self._adopt(value.node, origin)


def _variables(outputs: Sequence[Value]) -> list[Node]:
    return [node for node in nodes_of(outputs) if node.op is None]


def _drop_losses(graph: _Rewriter, shapes: Mapping[str, Shape], notes: list[str]) -> None:
    """Leave only what the given variables, those of ``shapes``, are enough for."""
    nodes = nodes_of(graph.outputs)
    if dropped := [node.name for node in nodes if node.op_name in heads.LOSS_HEADS]:
        found = infer_shapes(nodes, {node: shapes.get(node.name) for node in nodes if node.op is None})

        def predict(node: Node, inputs: list[Value]) -> Value | None:
            if node.op_name not in heads.LOSS_HEADS:
                return None
            return heads.prediction_of(node, inputs[0], len(found[node.inputs[0]]) if node.inputs[0] in found else None)

        graph.rewrite(predict)
        notes.append(
            f"The loss heads ({', '.join(dropped)}) were dropped with their labels. What they predict is kept."
        )
    lacking = [[node.name for node in _variables([value]) if node.name not in shapes] for value in graph.outputs]
    names = ", ".join(dict.fromkeys(name for each in lacking for name in each))
    is_about_labels = dropped or all(name.endswith("label") for each in lacking for name in each)
    if names and (all(lacking) or not is_about_labels):
        raise ExportError(
            f"The graph needs {names}, which is neither a weight nor a given input. Give a value for each, or cut the "
            "graph before it needs them, with get_internals()."
        )
    if names:
        left_out = ", ".join(value.name for value, needs in zip(graph.outputs, lacking, strict=True) if needs)
        notes.append(f"The outputs that need {names} were left out: {left_out}.")
        graph.outputs = [value for value, needs in zip(graph.outputs, lacking, strict=True) if not needs]


def _requested_axes(inputs: Sequence[Node], shapes: Mapping[Node, Shape], wanted: DynamicAxes) -> Axes:
    by_key: dict[str | int, Node] = {**dict(enumerate(inputs)), **{node.name: node for node in inputs}}
    axes: Axes = {}
    for key, names in wanted.items():
        if key not in by_key:
            offered = ", ".join(node.name for node in inputs)
            raise ExportError(f"A dynamic axis was asked for on the input {key!r}, but the inputs are {offered}.")
        node = by_key[key]
        rank = len(shapes[node])
        for axis, name in names.items():
            if not -rank <= axis < rank:
                raise ExportError(f"The input {node.name!r} has {rank} axes, so its axis {axis} cannot be dynamic.")
            axes.setdefault(node, {})[axis % rank] = name
    return axes


def _settle_open_shapes(
    graph: _Rewriter, inputs: Sequence[Node], probes: Sequence[Probe], types: Mapping[Value, torch.dtype]
) -> None:
    """Complete the shapes that inference settles, such as a first state's. A dynamic size is read from an input."""

    def sizes(value: Value, axis: int) -> list[int]:
        return [probe[value][axis] for probe in probes]

    def settle(node: Node, _: list[Value]) -> Value | None:
        value = Value(node)
        assert node.op is not None
        if not node.op.has_open_shape(node.attrs):
            return None
        if not all(known(probe.get(value)) for probe in probes):
            raise ExportError(f"Nothing settles the shape of {node.op_name} {node.name!r}. Give it a complete shape.")
        shape = probes[0][value]
        moving = [axis for axis in range(len(shape)) if len(set(sizes(value, axis))) > 1]
        attrs = {**vars(node.attrs), "shape": tuple(1 if axis in moving else each for axis, each in enumerate(shape))}
        if node.op_name == "_zeros_without_dtype":
            attrs["dtype"] = dtypes.CODES[types.get(value, torch.float32)]
        result = Value(Node(node.op, node.name, node.text, (), node.layer, Attrs(**attrs)))
        result.node.serial = node.serial
        for axis in moving:
            places = ((Value(each), at) for each in inputs for at in range(len(probes[0][Value(each)])))
            like = next((place for place in places if sizes(*place) == sizes(value, axis)), None)
            if like is None or node.op_name == "_arange":
                raise ExportError(
                    f"A size of {node.op_name} {node.name!r} follows a dynamic axis in a way that cannot be exported. "
                    "Make the array with zeros_like or arange_like, or export with fixed sizes."
                )
            result = heads.derived(node, "broadcast_like", [result, like[0]], lhs_axes=(axis,), rhs_axes=(like[1],))
        return result

    graph.rewrite(settle)


def prepare(
    name: str,
    outputs: Sequence[Value],
    example: Mapping[str, Tensor],
    weights: Mapping[str, Weight],
    *,
    dynamic_batch: bool = True,
    dynamic_axes: DynamicAxes | None = None,
    calls_of: Callable[[Node], tuple[Call, ...]] = as_own_layer,
    strict: bool = True,
) -> Source:
    """``example`` and ``weights`` go by the variables' names. Inputs that no prediction needs are left out.

    Unless ``strict``, a dynamic axis of which the graph takes one size alone stays fixed.
    """
    if missing := [f"{node.op_name} ({node.name})" for node in nodes_of(outputs) if is_missing(node)]:
        raise ExportError(f"Regluon lacks these operators, so the model cannot be exported: {', '.join(missing)}.")
    outputs, weights, origins = unfused(outputs, example, weights)
    tensors = {**{key: weight.tensor for key, weight in weights.items()}, **example}
    graph, notes = _Rewriter(outputs, lambda node: calls_of(origins.get(node, node))), list[str]()
    _drop_losses(graph, {key: tuple(tensor.shape) for key, tensor in tensors.items()}, notes)
    variables = {node.name: node for node in _variables(graph.outputs)}
    inputs = [variables[key] for key in example if key in variables]
    if not inputs:
        raise ExportError(f"No output of {name} depends on an input, so there is nothing to export.")
    if idle := [key for key in example if key not in variables]:
        notes.append(f"No prediction depends on {', '.join(idle)}, so the export does not take it.")

    shapes = {node: tuple(tensors[key].shape) for key, node in variables.items()}
    types = infer_types(nodes_of(graph.outputs), {node: tensors[key].dtype for key, node in variables.items()})
    prober = Prober(nodes_of(graph.outputs), inputs, shapes)
    axes = _requested_axes(inputs, shapes, dynamic_axes or {})
    axes = axes if strict else prober.that_can_move(axes)
    if dynamic_batch and not any(BATCH in names.values() for names in axes.values()):
        batch = prober.batch_axes()
        axes = {node: names for node in inputs if (names := {**batch.get(node, {}), **axes.get(node, {})})}
        if not batch:
            notes.append(f"The model takes no other batch size than the example's: {prober.refusal}")
    probes = prober.probes(axes)
    if any(node.op and node.op.has_open_shape(node.attrs) for node in prober.nodes):
        _settle_open_shapes(graph, inputs, probes, types)
        probes = Prober(nodes_of(graph.outputs), inputs, shapes).probes(axes)

    nodes = [node for node in running_order(graph.outputs) if node.op]
    given = {Value(node): tensors[key] for key, node in variables.items()}
    facts = {value: (tuple(tensor.shape), tensor.dtype) for value, tensor in given.items()}
    facts.update((value, (tuple(tensor.shape), tensor.dtype)) for value, tensor in each_result(nodes, given))
    # Even without a dynamic axis, a second probe shows which sizes depend on values.
    others = [
        {value: probe.get(value, (UNKNOWN,) * len(shape)) for value, (shape, _) in facts.items()}
        for probe in probes[1:] or probes
    ]
    return Source(
        name,
        inputs,
        graph.outputs,
        nodes,
        {node: weights[key] for key, node in variables.items() if key not in example},
        [example[node.name] for node in inputs],
        axes,
        {value: dtype for value, (_, dtype) in facts.items()},
        [{value: shape for value, (shape, _) in facts.items()}, *others],
        {value: graph.keys[value] for node in nodes for value in node.outputs},
        {node: graph.calls[node] for node in nodes},
        notes,
    )
