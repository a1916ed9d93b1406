"""Runs a graph's nodes one at a time, as prediction on the CPU."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import torch
from torch import Tensor

from mxnet._core.devices import CPU
from mxnet._core.export.source import Source
from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry.checks import describe


def evaluate(node: Node, inputs: Sequence[Tensor]) -> list[Tensor]:
    """The node's results. Its inputs are left as they were."""
    assert node.op is not None
    operands = [each.clone() if position in node.mutated else each for position, each in enumerate(inputs)]
    try:
        with torch.no_grad():
            result = node.op.function(*operands, **node.op.keywords(node.attrs, False, CPU))
    except Exception as error:
        failure = node.failure(error, describe(operands))
        raise failure from (None if failure is error else error)
    return [result] if isinstance(result, Tensor) else list(result)


def each_result(nodes: Sequence[Node], given: Mapping[Value, Tensor]) -> Iterator[tuple[Value, Tensor]]:
    """Every result in turn. None is held past its last reader."""
    values = dict(given)
    last_reader = {value: node for node in nodes for value in (*node.outputs, *node.inputs)}
    for node in nodes:
        results = list(zip(node.outputs, evaluate(node, [values[each] for each in node.inputs]), strict=True))
        values.update(results)
        yield from results
        for value in {*node.inputs, *node.outputs}:
            if last_reader[value] is node:
                del values[value]


def outputs_of(source: Source, inputs: Sequence[Tensor]) -> list[Tensor]:
    values = {Value(node): weight.tensor for node, weight in source.weights.items()}
    values.update(zip(map(Value, source.inputs), inputs, strict=True))
    values.update([(value, tensor) for value, tensor in each_result(source.nodes, values) if value in source.outputs])
    return [values[value] for value in source.outputs]
