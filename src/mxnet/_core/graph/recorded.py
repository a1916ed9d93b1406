"""Rebuilds, from the tape, the graph that an array was computed by."""

from __future__ import annotations

from mxnet._core.errors import MXNetError, NotBuiltError
from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.graph.ir import Node, Value, copy_nodes
from mxnet._core.imperative import tape
from mxnet._core.imperative.array import Array, in_graph
from mxnet._core.imperative.eager import Call
from mxnet._core.registry.attributes import to_text


def graph_of(array: Array) -> Value:
    if array._entry is None or not in_graph(array):
        raise MXNetError("get_symbol needs an array that was computed inside `with autograd.record():`.")
    head, slot = array._entry
    values: dict[tape.Node, list[Value]] = {}
    pending, variables = [head], 0
    while pending:
        step = pending[-1]
        parents = [entry for entry in step.parents if type(entry[0]) is not tape.Joint]
        if missing := [parent for parent, _ in parents if parent not in values]:
            pending.extend(reversed(missing))
        elif pending.pop() not in values:
            if parents:
                values[step] = _replay(step.call, [values[parent][index] for parent, index in parents], len(values))
            else:
                values[step] = Node(None, f"var{variables}", {}).outputs
                variables += 1
    return values[head][slot]


def _replay(call: object, inputs: list[Value], number: int) -> list[Value]:
    if isinstance(call, Call):
        text = {name: to_text(value) for name, value in call.given.items()}
        return Node(call.operator, f"node_{number}", text, inputs).outputs
    if isinstance(call, CompiledGraph):
        copies = copy_nodes(call.outputs, dict(zip(call.variables, inputs, strict=True)))
        return [copies[value] for value in call.outputs]
    raise NotBuiltError("get_symbol through an index, a view, a copy or a Function", "Use operators such as nd.slice.")
