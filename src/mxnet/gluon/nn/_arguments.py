"""Checks of the arguments that several layers take. Each raises the type that MXNet raises."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Real
from typing import Any


def per_axis(layer: object, name: str, value: Any, rank: int, error: type[Exception] = AssertionError) -> Sequence[int]:
    """``value`` with one entry for each of ``rank`` spatial axes; a single number stands for them all."""
    entries: Any = (value,) * rank if isinstance(value, Real) else value
    try:
        whole = [int(entry) for entry in entries]
    except (TypeError, ValueError):
        whole = []
    if len(whole) != rank or whole != list(entries):
        raise error(f"{type(layer).__name__}: {name} must be an integer or a sequence of {rank}, got {value!r}.")
    # A list stays a list, because it shows in the layer's printed form.
    return whole if isinstance(entries, list) else tuple(whole)


def check_choice(layer: object, name: str, value: str, choices: Sequence[str]) -> None:
    """Fail unless ``value`` is among ``choices``."""
    if value not in choices:
        raise AssertionError(
            f"{type(layer).__name__}: {name} must be {' or '.join(map(repr, choices))}, got {value!r}."
        )
