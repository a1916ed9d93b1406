"""Attributes for all the symbols that are made in a scope."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, ClassVar, Self

from mxnet._core.scopes import Current, Scoped, Stack


class AttrScope(metaclass=Scoped):
    """A ``with`` block whose symbols get these attributes, on top of those of the blocks around it."""

    _current: ClassVar[Stack[AttrScope]]
    current: Current[AttrScope] = Current(lambda: AttrScope._current)

    def __init__(self, **kwargs: str) -> None:
        for key, value in kwargs.items():
            if not isinstance(value, str):
                raise ValueError(f"The attribute {key} must be a string, got {type(value).__name__}.")
        self._attr = kwargs

    def get(self, attr: Mapping[str, str] | None) -> dict[str, str]:
        """This scope's attributes, overridden by ``attr``."""
        return {**self._attr, **(attr or {})}

    def __enter__(self) -> Self:
        self._attr = self.current.get(self._attr)
        self._current.entered.append(self)
        return self

    def __exit__(self, *exception: Any) -> None:
        self._current.entered.pop()


AttrScope._current = Stack(AttrScope)
