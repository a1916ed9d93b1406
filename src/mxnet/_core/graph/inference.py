"""Infers shapes and types in both directions, by running the operators' rules until nothing more follows."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError
from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry import attributes
from mxnet._core.registry.rules import Facts, Shape, Shapes, Types, show
from mxnet._core.registry.shape_spelling import open_shape


def infer_shapes(nodes: Sequence[Node], given: Mapping[Node, Shape | None]) -> dict[Value, Shape]:
    """What follows from the given shapes of variables and, for the others, their declared ones."""
    return _solve(nodes, given, declared_shape, Shapes, "shape", show)


def infer_types(nodes: Sequence[Node], given: Mapping[Node, torch.dtype | None]) -> dict[Value, torch.dtype]:
    return _solve(nodes, given, declared_type, Types, "dtype", lambda dtype: dtypes.NAMES.get(dtype, "unknown"))


def declared_shape(variable: Node) -> Shape | None:
    parser = attributes.parser_for(attributes.Ints | None)
    what = f"The shape of variable {variable.name!r}"
    sizes = attributes.read(what, parser, variable.text.get("__shape__"))
    return None if sizes is None else open_shape(sizes)


def declared_type(variable: Node) -> torch.dtype | None:
    what = f"The dtype code of variable {variable.name!r}"
    return dtypes.BY_CODE.get(attributes.read(what, attributes.parser_for(int), variable.text.get("__dtype__", -1)))


def _solve(
    nodes: Sequence[Node],
    given: Mapping[Node, Any],
    declared: Callable[[Node], Any],
    kind: type[Facts[Any]],
    rule_name: str,
    describe: Callable[[Any], str],
) -> dict[Value, Any]:
    facts: dict[Value, Any] = {}
    readers: dict[Value, list[Node]] = {}
    pending: deque[Node] = deque()
    for node in nodes:
        if node.op is not None:
            pending.append(node)
            for value in node.inputs:
                readers.setdefault(value, []).append(node)
        elif (fact := given.get(node)) is not None or (fact := declared(node)) is not None:
            facts[Value(node)] = fact

    # A fact only ever gains detail, so each value wakes its neighbours a bounded number of times.
    waiting = set(pending)
    while pending:
        node = pending.popleft()
        waiting.remove(node)
        outputs = node.outputs
        local = kind(node.input_names, [facts.get(each) for each in node.inputs], [facts.get(each) for each in outputs])
        try:
            getattr(node.op, rule_name)(local, node.attrs)
            for value, fact in zip([*node.inputs, *outputs], [*local.inputs, *local.outputs], strict=True):
                earlier = facts.get(value)
                if fact is None or fact == earlier or (fact := kind.merge(value.name, earlier, fact)) == earlier:
                    continue
                facts[value] = fact
                is_input = value.node is not node
                for neighbour in (*readers.get(value, ()), *([value.node] if is_input and value.node.op else ())):
                    if neighbour not in waiting:
                        waiting.add(neighbour)
                        pending.append(neighbour)
        except Exception as error:
            failure = node.failure(error, [describe(facts.get(each)) for each in node.inputs])
            raise failure from (None if isinstance(error, MXNetError) else error)
    return facts
