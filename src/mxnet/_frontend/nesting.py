"""Nested lists of arrays or symbols, as control flow takes and gives them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any


def leaves(nested: Any, kind: type, what: str) -> list[Any]:
    if isinstance(nested, kind):
        return [nested]
    if not isinstance(nested, list | tuple):
        raise AssertionError(f"{what} must be a {kind.__name__} or a nested list of them, got {type(nested).__name__}.")
    return [leaf for item in nested for leaf in leaves(item, kind, what)]


def shaped_like(model: Any, flat: Iterable[Any]) -> Any:
    """The items of ``flat``, nested as ``model`` is."""
    items = iter(flat)
    return [shaped_like(each, items) for each in model] if isinstance(model, list | tuple) else next(items)


def step_result(result: Any, what: str) -> tuple[Any, Any]:
    """A loop body's outputs and new states. None stands for none."""
    if not isinstance(result, list | tuple) or len(result) != 2:
        raise ValueError(f"{what} must return a pair: its outputs and its new states.")
    outputs, states = result
    return [] if outputs is None else outputs, [] if states is None else states


def require_as_many(states: list[Any], earlier: list[Any], what: str) -> None:
    if len(states) != len(earlier):
        raise ValueError(f"{what} must return as many states as it takes ({len(earlier)}), got {len(states)}.")


def iteration_limit(max_iterations: Any) -> int:
    if max_iterations is None:
        raise ValueError("while_loop needs max_iterations, which is also the length of its outputs.")
    return int(max_iterations.asscalar() if hasattr(max_iterations, "_t") else max_iterations)
