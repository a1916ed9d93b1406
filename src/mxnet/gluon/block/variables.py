"""Reading and replacing the variables of a block's graph."""

from __future__ import annotations

import json
from collections.abc import Collection, Mapping

from mxnet import symbol
from mxnet.gluon.parameter import Parameter
from mxnet.symbol import Symbol

_BATCH_NORMS = frozenset({"BatchNorm", "BatchNorm_v1", "_contrib_BatchNormWithReLU", "_contrib_SyncBatchNorm"})


def substitute(graph: Symbol, replacements: Mapping[str, Symbol]) -> Symbol:
    """A copy of ``graph`` that reads other symbols in place of the named variables, where it has them."""
    used = {name: replacements[name] for name in graph.list_inputs() if name in replacements}
    return graph(**used) if used else graph


def with_current_dtypes(graph: Symbol, params: Mapping[str, Parameter], untyped: Collection[str] = ()) -> Symbol:
    """``graph``, with the dtypes that its variables declare brought up to date after a cast.

    The variables named in ``untyped`` no longer declare one.
    """
    attributes = graph.attr_dict()
    replacements = {}
    for name in graph.list_inputs():
        declared = attributes.get(name, {})
        if "__dtype__" not in declared:
            continue
        kept = {key: value for key, value in declared.items() if key.startswith("__") and key != "__dtype__"}
        if name in untyped:
            replacements[name] = symbol.var(name, attr=kept)
        elif name in params and params[name].var().attr("__dtype__") != declared["__dtype__"]:
            replacements[name] = symbol.var(name, attr=kept, dtype=params[name].dtype)
    return substitute(graph, replacements)


def batch_norm_parameters(graph: Symbol) -> set[str]:
    """The variables that a BatchNorm reads as its scale, shift or running statistics."""
    nodes = json.loads(graph.tojson())["nodes"]
    operands = (nodes[entry[0]] for node in nodes if node["op"] in _BATCH_NORMS for entry in node["inputs"][1:])
    return {operand["name"] for operand in operands if operand["op"] == "null"}
