"""``Symbol.infer_shape`` and ``infer_type``: from the caller's arguments to the IR's inference, and back to lists."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError, warn
from mxnet._core.graph import inference
from mxnet._core.graph.ir import Node, Value, auxiliary_states, nodes_of
from mxnet._core.graph.missing import require_built
from mxnet._core.registry.rules import known
from mxnet._core.registry.shape_spelling import open_shape, spelled_shape

Inferred = tuple[Any, Any, Any]  # lists for the arguments, the outputs and the auxiliary states, or three Nones


def shapes(outputs: Sequence[Value], args: Sequence[Any], kwargs: Mapping[str, Any], partial: bool) -> Inferred:
    def read(shape: Any) -> Any:
        if not isinstance(shape, tuple | list):
            raise TypeError(f"A shape must be a tuple, got {type(shape).__name__}.")
        return open_shape(shape)

    return _infer(outputs, args, kwargs, partial, "shape", read, inference.infer_shapes, known, spelled_shape)


def types(outputs: Sequence[Value], args: Sequence[Any], kwargs: Mapping[str, Any], partial: bool) -> Inferred:
    spell = dtypes.NUMPY_TYPES.get
    return _infer(outputs, args, kwargs, partial, "type", dtypes.to_torch, inference.infer_types, spell, spell)


def _infer(
    outputs: Sequence[Value],
    args: Sequence[Any],
    kwargs: Mapping[str, Any],
    partial: bool,
    what: str,
    read: Callable[[Any], Any],
    solve: Callable[[Sequence[Node], Mapping[Node, Any]], Mapping[Value, Any]],
    is_known: Callable[[Any], Any],
    spell: Callable[[Any], Any],
) -> Inferred:
    if args and kwargs:
        raise ValueError(f"Give the known {what}s by position or by name, not both.")
    nodes = nodes_of(outputs)
    variables, states = [node for node in nodes if node.op is None], auxiliary_states(nodes)
    arguments = [node for node in variables if node not in states]
    if unknown := kwargs.keys() - {node.name for node in variables}:
        names = ", ".join(node.name for node in arguments)
        raise MXNetError(f"infer_{what}: there is no argument {', '.join(sorted(unknown))}. The arguments are {names}.")
    given = zip(arguments, args, strict=False) if args else ((node, kwargs.get(node.name)) for node in variables)
    facts = solve(nodes, {node: read(fact) for node, fact in given if fact is not None})
    groups = [Value(node) for node in arguments], outputs, [Value(node) for node in variables if node in states]
    if not partial and (open_values := [each for group in groups for each in group if not is_known(facts.get(each))]):
        require_built(nodes)
        listed = "".join(f"\n\t{each.name}: {spell(facts.get(each))}" for each in open_values[:10])
        warn(f"Cannot decide the {what} of these. Give more of them as input:{listed}")
        return None, None, None
    first, second, third = ([spell(facts.get(each)) for each in group] for group in groups)
    return first, second, third
