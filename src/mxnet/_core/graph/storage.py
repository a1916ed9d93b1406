"""Follows storage types through a graph, and gives each node that meets a sparse value its kernel."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch

from mxnet._core.errors import MXNetError
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.rewriting import Graph
from mxnet._core.kernels.sparse import linking
from mxnet._core.kernels.sparse.formats import DENSE, ROW_SPARSE, Sparse, stype_of
from mxnet._core.registry.operators import Operator
from mxnet._core.registry.rules import no_rule
from mxnet._core.registry.storage import (
    GRADIENT_RULES,
    Kernel,
    Stypes,
    find_kernel,
    on_dense_forms,
    run_kernel,
    warn_of_fallback,
)

DENSE_FORM = "dense_form[sparse]"  # the operator of the nodes that make an input dense


def infer_stypes(nodes: Sequence[Node], given: Mapping[Node, str]) -> dict[Value, str]:
    """Of every value. Variables are dense unless they are given, and so is a result without a kernel."""
    stypes: dict[Value, str] = {}
    for node in nodes:
        if node.op is None:
            gives: Stypes = (given.get(node, DENSE),)
        else:
            found = find_kernel(node.op, node.attrs, tuple(stypes[value] for value in node.inputs))
            gives = found[1] if found else (DENSE,) * len(node.outputs)
        stypes.update(zip(node.outputs, gives, strict=True))
    return stypes


def infer_gradient_stypes(
    nodes: Sequence[Node], outputs: Sequence[Value], stypes: Mapping[Value, str]
) -> dict[Value, str]:
    """Of every value's gradient. ``stypes`` is what ``infer_stypes`` gave. A head gradient is stored as its output."""
    terms: dict[Value, set[str]] = {value: {stypes[value]} for value in outputs}
    gradients: dict[Value, str] = {}
    for node in reversed(nodes):
        for value in node.outputs:
            kinds = terms.get(value, {stypes[value]})
            gradients[value] = next(iter(kinds)) if len(kinds) == 1 else DENSE
        if node.op is None:
            continue
        given: Sequence[str] = (DENSE,) * len(node.inputs)
        if rule := GRADIENT_RULES.get(node.op.name):
            inputs = tuple(stypes[value] for value in node.inputs)
            given = rule(node.attrs, inputs, tuple(gradients[value] for value in node.outputs))
        for value, stype in zip(node.inputs, given, strict=True):
            # Of several terms, only row_sparse ones have a sparse sum.
            terms[value] = terms[value] | {stype if stype == ROW_SPARSE else DENSE} if value in terms else {stype}
    return gradients


def _step(
    graph: Graph, origin: Node, name: str, function: Callable[..., Any], inputs: Sequence[Value], count: int
) -> Node:
    """A node of an operator of its own, which no pass takes for one that it may fuse."""
    outputs = origin.output_names if count > 1 else ("output",)
    mutates = origin.mutated if name == origin.op_name else ()
    operator = Operator(
        f"{name}[sparse]", function, no_rule, outputs=outputs, mutates=mutates, may_alias=True, family="sparse"
    )
    return graph.add(operator, inputs, [origin])


def _with_kernel(graph: Graph, node: Node, planned: tuple[Kernel, Stypes], stypes: Stypes) -> Node:
    operator, attrs, mutated = node.op, node.attrs, node.mutated
    assert operator is not None

    def run(*inputs: Any, training: bool, device: torch.device) -> Any:
        first, keywords = inputs[0], operator.keywords(attrs, training, device)
        # An earlier kernel may have declined its inputs' shapes, and given a dense result.
        actual = tuple(map(stype_of, inputs))
        if (found := planned if actual == stypes else find_kernel(operator, attrs, actual)) is None:
            results = on_dense_forms(operator, inputs, keywords)
        else:
            if found[0].updates:
                first = first.to(first.device, copy=True) if isinstance(first, Sparse) else first.detach().clone()
            results = run_kernel(operator, found, [first, *inputs[1:]], keywords, mutated)
        return results[0] if len(results) == 1 else results

    return _step(graph, node, operator.name, run, node.inputs, len(node.outputs))


def _dense_form(value: Any) -> Any:
    return linking.dense_form(value)


def choose_kernels(graph: Graph, given: Sequence[str]) -> bool:
    """``given`` has each variable's storage type. Returns whether the graph meets sparse storage at all."""
    stypes = dict(zip(map(Value, graph.variables), given, strict=True))

    def rule(graph: Graph, node: Node) -> Sequence[Value] | None:
        assert node.op is not None
        inputs = tuple(stypes.get(value, DENSE) for value in node.inputs)
        if found := find_kernel(node.op, node.attrs, inputs):
            step = _with_kernel(graph, node, found, inputs)
            stypes.update(zip(step.outputs, found[1], strict=True))
            return step.outputs
        if all(stype == DENSE for stype in inputs):
            return None
        if any(inputs[position] != DENSE for position in node.mutated):
            raise node.failure(
                MXNetError(f"it cannot write to inputs stored as [{', '.join(inputs)}]. Make them dense.")
            )
        warn_of_fallback(node.op, inputs)
        for position, stype in enumerate(inputs):
            if stype != DENSE:
                value = node.inputs[position]
                node.inputs[position] = Value(_step(graph, node, "dense_form", _dense_form, [value], 1))
                graph.types.update({node.inputs[position]: graph.types[value]} if value in graph.types else {})
        return rule(graph, node) or node.outputs  # its attributes may still ask for a kernel

    return bool(graph.rewrite(rule)) or any(stype != DENSE for stype in given)
