"""``foreach``, ``while_loop`` and ``cond``, as ONNX's Scan, Loop and If."""

from __future__ import annotations

import dataclasses
from collections.abc import Sequence

import torch

from mxnet._core.export.onnx.builder import Body, Unsupported
from mxnet._core.export.onnx.context import Context, course_of, rule
from mxnet._core.export.onnx.terms import Dim, Term, product
from mxnet._core.graph.inference import infer_shapes, infer_types
from mxnet._core.graph.ir import Value, running_order
from mxnet._core.ops.control_flow import foreach_wiring
from mxnet._core.registry.rules import UNKNOWN, known


def _run(c: Context, index: int, wires: Sequence[int], inputs: Sequence[Term], sliced: int = 0) -> list[Term]:
    """Add the steps of a subgraph. Of the node's first ``sliced`` inputs, it sees one item at a time."""
    subgraph, source = c.attrs.subgraphs[index], c.source
    outer = {variable: c.node.inputs[wire] for variable, wire in zip(subgraph.variables, wires, strict=True)}
    stepped = {variable for variable, wire in zip(subgraph.variables, wires, strict=True) if wire < sliced}
    nodes = running_order(subgraph.outputs)
    probes = [
        infer_shapes(
            nodes, {key: probe[each][1:] or (1,) if key in stepped else probe[each] for key, each in outer.items()}
        )
        for probe in source.probes
    ]
    values = [value for node in nodes for value in node.outputs]
    if not all(known(probes[0].get(value)) for value in values):
        raise Unsupported("a shape in its body depends on the values")
    operators = [node for node in nodes if node.op]
    inner = dataclasses.replace(
        source,
        inputs=subgraph.variables,
        outputs=subgraph.outputs,
        nodes=operators,
        weights={},
        example=[],
        dynamic={},
        types=infer_types(nodes, {variable: source.types[value] for variable, value in outer.items()}),
        probes=[{value: probe.get(value, (UNKNOWN,) * len(probes[0][value])) for value in values} for probe in probes],
        keys={value: f"{c.builder.scope}/{value.node.op_name}" for value in values},
        calls=dict.fromkeys(operators, source.calls[c.node]),
    )
    return [Term(c.builder, name) for name in c.translator.inline(inner, [inputs[wire].name for wire in wires])]


def _with_body_inputs(c: Context, wires: Sequence[int], names: Sequence[str]) -> list[Term]:
    replaced = dict(zip(wires, names, strict=True))
    return [Term(c.builder, replaced.get(wire, each.name)) for wire, each in enumerate(c.inputs)]


def _states_first(c: Context, results: Sequence[Term]) -> list[str]:
    return [each.name for each in (*results[c.attrs.num_out_data :], *results[: c.attrs.num_out_data])]


@rule("_foreach")
def foreach(c: Context) -> list[Term]:
    sliced, states = len(c.attrs.in_data_locs), len(c.attrs.in_state_locs)
    wires = [*range(sliced, sliced + states), *range(sliced)]
    ranks = [max(len(c.shape(wire)) - 1, 1) if wire < sliced else len(c.shape(wire)) for wire in wires]
    with c.builder.body(*((c.inputs[wire].dtype, rank) for wire, rank in zip(wires, ranks, strict=True))) as body:
        inputs = _with_body_inputs(c, wires, list(body.inputs))
        body.outputs = _states_first(c, _run(c, 0, foreach_wiring(c.attrs)[0], inputs, sliced))
    # An item of a vector has the shape (1,).
    first, *others = (c.inputs[wire].unsqueeze(*[1] * (wire < sliced and len(c.shape(wire)) == 1)) for wire in wires)
    results = first.op_many("Scan", others, c.attrs.num_outputs, body=body, num_scan_inputs=sliced)
    return [*results[states:], *results[:states]]


def _holds(c: Context, inputs: Sequence[Term]) -> Term:
    return _run(c, 0, c.attrs.cond_input_locs, inputs)[0].cast(torch.bool).reshape()


def _size_from_inputs(c: Context, value: Value, axis: int) -> Dim:
    """A loop that makes no step does not tell the shape of its outputs."""
    course = course_of(c.source, value, axis)
    if len(set(course)) == 1:
        return course[0]
    for term, each in zip(c.inputs, c.node.inputs, strict=True):
        for place in range(len(c.source.shape(each))):
            if UNKNOWN not in course and course_of(c.source, each, place) == course:
                return term.size(place)
    raise Unsupported("a size of its outputs moves, and is none of its inputs' sizes")


@rule("_while_loop")
def while_loop(c: Context) -> list[Term]:
    attrs = c.attrs
    carried = [attrs.func_input_locs[each] for each in attrs.func_var_locs]
    kinds = [(c.inputs[wire].dtype, len(c.shape(wire))) for wire in carried]
    with c.builder.body((torch.int64, 0), (torch.bool, 0), *kinds) as body:
        results = _run(c, 1, attrs.func_input_locs, _with_body_inputs(c, carried, list(body.inputs)[2:]))
        names = _states_first(c, results)
        body.outputs = [_holds(c, _with_body_inputs(c, carried, names[: len(carried)])).name, *names]
    operands = [_holds(c, c.inputs), *(c.inputs[wire] for wire in carried)]
    results = c.constant(attrs.max_iterations, torch.int64).op_many("Loop", operands, attrs.num_outputs, body=body)
    padded = []
    for stacked, value in zip(results[len(carried) :], c.node.outputs, strict=False):
        sizes = [_size_from_inputs(c, value, axis) for axis in range(len(c.source.shape(value)))]
        flat = stacked.reshape(-1)
        padded.append(flat.pad([0], [product(sizes) - flat.size(0)]).reshape(*sizes))
    return [*padded, *results[: len(carried)]]


@rule("_cond")
def cond(c: Context) -> list[Term]:
    def branch(index: int, wires: Sequence[int]) -> Body:
        with c.builder.body() as body:
            body.outputs = [each.name for each in _run(c, index, wires, c.inputs)]
        return body

    branches = {"then_branch": branch(1, c.attrs.then_input_locs), "else_branch": branch(2, c.attrs.else_input_locs)}
    return _holds(c, c.inputs).op_many("If", [], c.attrs.num_outputs, **branches)
