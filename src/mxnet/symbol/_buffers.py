"""The shapes, types, contexts and memory of an executor's arrays."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

from mxnet._core import dtypes
from mxnet._core.devices import Context
from mxnet._core.errors import MXNetError, warn
from mxnet._core.graph import inference
from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.graph.ir import Node, Value, post_order
from mxnet._core.graph.missing import require_built
from mxnet._core.registry.rules import Shape, known
from mxnet.ndarray import NDArray, zeros


def variable_shapes(nodes: Sequence[Node], given: Mapping[str, Any]) -> dict[Node, Shape]:
    """The shape of every variable, from those given by name."""
    require_built(nodes)
    variables = [node for node in nodes if node.op is None]
    if unused := given.keys() - {node.name for node in variables}:
        warn(f"The graph has no input named {', '.join(sorted(unused))}, so that keyword is ignored.")
    shapes = {}
    for node in variables:
        if isinstance(shape := given.get(node.name), tuple | list):
            shapes[node] = inference.open_shape(shape)
        elif shape is not None:
            warn(f"The shape of {node.name} must be a tuple, so {shape!r} is ignored.")
    facts = inference.infer_shapes(nodes, shapes)
    if unknown := [node.name for node in variables if not known(facts.get(Value(node)))]:
        raise MXNetError(f"Cannot decide the shapes of {', '.join(unknown[:10])}. Give them too, as name=(sizes, ...).")
    return {node: facts[Value(node)] for node in variables}


def variable_types(nodes: Sequence[Node], given: Mapping[str, Any], inputs: Sequence[str]) -> dict[Node, Any]:
    """The type of every variable. Where nothing decides, ``inputs`` are float32, and after them the others."""
    variables = [node for node in nodes if node.op is None]
    chosen = {node: dtypes.to_torch(given[node.name]) for node in variables if node.name in given}
    facts = inference.infer_types(nodes, chosen)
    # One at a time, since each may decide others: weights after a cast must follow the cast.
    for node in sorted(variables, key=lambda node: node.name not in inputs):
        if Value(node) not in facts:
            chosen[node] = dtypes.to_torch("float32")
            facts = inference.infer_types(nodes, chosen)
    return {node: dtypes.to_numpy(facts[Value(node)]) for node in variables}


def contexts(nodes: Sequence[Node], ctx: Context, group2ctx: Mapping[str, Context] | None) -> dict[Node, Context]:
    """Each node's context: its ``ctx_group``'s, or else its first input's, or else a reader's, or else ``ctx``."""
    placed: dict[Node, Context] = {}
    for node in nodes if group2ctx else ():
        inherited = (placed[value.node] for value in node.inputs if value.node in placed)
        if context := (group2ctx or {}).get(node.text.get("__ctx_group__", "")) or next(inherited, None):
            placed[node] = context
    for node in reversed(nodes):
        for value in node.inputs if node in placed else ():
            placed.setdefault(value.node, placed[node])
    return {node: placed.get(node, ctx) for node in nodes}


def carved(array: NDArray, shape: Shape) -> NDArray:
    """An array of ``shape`` on the first elements of ``array``, or new zeros if that is too small."""
    size = math.prod(shape)
    if size > array.size:
        return zeros(shape, array.context, array.dtype)
    return array if shape == array.shape else NDArray._wrap(array._t.view(-1)[:size].view(shape), array._ctx)


def _facts(graph: CompiledGraph, inputs: Sequence[NDArray]) -> tuple[dict[Value, Shape], dict[Value, Any]]:
    bound = list(zip(graph.variables, inputs, strict=True))
    return (
        inference.infer_shapes(graph.nodes, {node: tuple(array._t.shape) for node, array in bound}),
        inference.infer_types(graph.nodes, {node: array._t.dtype for node, array in bound}),
    )


def working_bytes(graph: CompiledGraph, inputs: Sequence[NDArray], trained: set[Node]) -> int:
    """The size of the outputs, and of the values that gradients pass through on their way to ``trained``."""
    shapes, types = _facts(graph, inputs)
    reached = set(trained)
    for node in graph.nodes:
        if node.op_name != "BlockGrad" and any(value.node in reached for value in node.inputs):
            reached.add(node)
    passed = post_order((value.node for value in graph.outputs), within=reached.__contains__)
    held = {*graph.outputs, *(value for node in passed if node.op for value in node.outputs)}
    return sum(math.prod(shapes[value]) * types[value].itemsize for value in held if known(shapes.get(value)))


def new_outputs(
    graph: CompiledGraph, inputs: Sequence[NDArray], ctx: Context, group2ctx: Mapping[str, Context] | None
) -> list[NDArray]:
    """Check the inputs against the graph, and make its outputs. One whose shape depends on values starts empty."""
    shapes, types = _facts(graph, inputs)
    places = contexts(graph.nodes, ctx, group2ctx)
    return [
        zeros(shapes[value] if known(shapes.get(value)) else (0,), places[value.node], types.get(value))
        for value in graph.outputs
    ]
