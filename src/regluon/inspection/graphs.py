"""Graphs: their inputs, outputs and operators."""

from __future__ import annotations

from collections import Counter
from pathlib import Path

import mxnet as mx
from mxnet._core.formats import symbol_json
from mxnet._core.graph.inference import declared_shape
from mxnet._core.graph.ir import auxiliary_states, nodes_of
from mxnet._core.graph.missing import is_missing
from mxnet._core.registry.rules import show
from regluon.inspection.findings import Findings, Listing


def inspect_graph(path: Path) -> Findings:
    graph = mx.sym.load(path)
    nodes = nodes_of(graph._outputs)
    variables, states = [node for node in nodes if node.op is None], auxiliary_states(nodes)
    checkpoints = sorted(
        each for each in path.parent.glob("*.params") if f"{each.name.rpartition('-')[0]}-symbol.json" == path.name
    )
    stored, problems = set(), []
    try:
        names = mx.nd.load(checkpoints[-1]) if checkpoints else ()
        stored = {name.partition(":")[2] or name for name in names if isinstance(name, str)}
    except mx.MXNetError as error:
        problems.append(f"The checkpoint beside it does not load. {error}")
    if stored:
        inputs, title = (
            [node for node in variables if node.name not in stored],
            f"Inputs (not in {checkpoints[-1].name})",
        )
    else:
        weights = {
            value.node
            for node in nodes
            for name, value in zip(node.input_names, node.inputs, strict=True)
            if name in ("weight", "bias", "gamma", "beta", "parameters")
        }
        inputs, title = [node for node in variables if node not in weights | states], "Inputs (not read as weights)"
    counts = Counter(node.op_name for node in nodes if node.op)
    lacking = {node.op_name: node.name for node in reversed(nodes) if is_missing(node)}
    operators = [(name, str(count), "not built" * (name in lacking)) for name, count in counts.most_common()]
    problems += [
        f"The operator {operator} is not built (first at node {node!r}). get_internals() gives the part before it."
        for operator, node in lacking.items()
    ]
    try:
        shapes = [(node.name, show(declared_shape(node))) for node in inputs]
    except mx.MXNetError as error:
        raise symbol_json.invalid(str(path), error) from None
    return Findings(
        f"a graph of {counts.total():,} operators, {len(variables):,} variables and {len(graph):,} outputs",
        [
            Listing(title, ("name", "declared shape"), shapes),
            Listing("Outputs", ("name",), [(name,) for name in graph.list_outputs()]),
            Listing("Operators", ("name", "count", ""), operators),
        ],
        problems,
    )
