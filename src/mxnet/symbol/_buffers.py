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
from mxnet._core.graph.storage import infer_gradient_stypes, infer_stypes
from mxnet._core.imperative.sparse_array import zeros_of
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE
from mxnet._core.registry.rules import Shape, known
from mxnet.ndarray import NDArray, zeros

_STYPES_BY_CODE = {"-1": DENSE, "0": DENSE, "1": ROW_SPARSE, "2": CSR}  # as `__storage_type__` has them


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


def variable_stypes(nodes: Sequence[Node], given: Mapping[str, str]) -> dict[Node, str]:
    """The storage type of every variable: the one given by name, or else the declared one, or else dense."""
    variables = [node for node in nodes if node.op is None]
    if unused := given.keys() - {node.name for node in variables}:
        warn(f"The graph has no input named {', '.join(sorted(unused))}, so that entry of stype_dict is ignored.")
    stypes = {}
    for node in variables:
        code = node.text.get("__storage_type__", "0")
        stype = given.get(node.name, _STYPES_BY_CODE.get(code, code))
        if stype not in _STYPES_BY_CODE.values():
            raise MXNetError(
                f"The storage type of {node.name} must be 'default', 'row_sparse' or 'csr', got {stype!r}."
            )
        stypes[node] = stype
    return stypes


def gradient_stypes(nodes: Sequence[Node], outputs: Sequence[Value], stypes: Mapping[Node, str]) -> dict[Node, str]:
    """The storage type of every variable's gradient."""
    gradients = infer_gradient_stypes(nodes, outputs, infer_stypes(nodes, stypes))
    return {node: gradients[Value(node)] for node in stypes}


def new_array(shape: Shape, ctx: Context, dtype: Any, stype: str) -> NDArray:
    """Zeros in any storage type."""
    if stype == DENSE:
        return zeros(shape, ctx, dtype)
    return zeros_of(NDArray, stype, shape, dtypes.to_torch("float32" if dtype is None else dtype), ctx)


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
    """An array of ``shape`` on the first elements of ``array``, or new zeros if that is too small or sparse."""
    size = math.prod(shape)
    if shape == array.shape:
        return array
    if size > array.size or array._stype != DENSE:
        return new_array(shape, array.context, array.dtype, array._stype)
    return NDArray._wrap(array._t.view(-1)[:size].view(shape), array._ctx)


def _facts(graph: CompiledGraph, inputs: Sequence[NDArray]) -> tuple[dict[Value, Shape], dict[Value, Any]]:
    bound = list(zip(graph.variables, inputs, strict=True))
    return (
        inference.infer_shapes(graph.nodes, {node: array.shape for node, array in bound}),
        inference.infer_types(graph.nodes, {node: array._stored.dtype for node, array in bound}),
    )


def _stypes(graph: CompiledGraph, inputs: Sequence[NDArray]) -> dict[Value, str]:
    return infer_stypes(graph.nodes, {node: array._stype for node, array in zip(graph.variables, inputs, strict=True)})


def working_bytes(graph: CompiledGraph, inputs: Sequence[NDArray], trained: set[Node]) -> int:
    """The size of the outputs, and of the values that gradients pass through on their way to ``trained``."""
    shapes, types = _facts(graph, inputs)
    reached = set(trained)
    for node in graph.nodes:
        if node.op_name != "BlockGrad" and any(value.node in reached for value in node.inputs):
            reached.add(node)
    passed = post_order((value.node for value in graph.outputs), within=reached.__contains__)
    held = {*graph.outputs, *(value for node in passed if node.op for value in node.outputs)}
    stypes = _stypes(graph, inputs)  # what a sparse value takes is not known ahead
    counted = [value for value in held if known(shapes.get(value)) and stypes[value] == DENSE]
    return sum(math.prod(shapes[value]) * types[value].itemsize for value in counted)


def new_outputs(
    graph: CompiledGraph, inputs: Sequence[NDArray], ctx: Context, group2ctx: Mapping[str, Context] | None
) -> list[NDArray]:
    """Check the inputs against the graph, and make its outputs. One whose shape depends on values starts empty."""
    shapes, types = _facts(graph, inputs)
    places, stypes = contexts(graph.nodes, ctx, group2ctx), _stypes(graph, inputs)
    outputs = []
    for value in graph.outputs:
        shape = shapes[value] if known(shapes.get(value)) else (0, 0) if stypes[value] == CSR else (0,)
        outputs.append(new_array(shape, places[value.node], types.get(value), stypes[value]))
    return outputs
