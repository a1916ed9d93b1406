"""Attributes for all the symbols that are made in a scope."""

from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import Any, Self


class _Entered(threading.local):
    def __init__(self) -> None:
        self.scopes: list[AttrScope] = [AttrScope()]


class _Current:
    def __get__(self, instance: object, owner: type) -> AttrScope:
        return _entered.scopes[-1]


class AttrScope:
    """A ``with`` block whose symbols get these attributes, on top of those of the blocks around it."""

    current = _Current()

    def __init__(self, **kwargs: str) -> None:
        for key, value in kwargs.items():
            if not isinstance(value, str):
                raise ValueError(f"The attribute {key} must be a string, got {type(value).__name__}.")
        self._attr = kwargs

    def get(self, attr: Mapping[str, str] | None) -> dict[str, str]:
        """This scope's attributes, overridden by ``attr``."""
        return {**self._attr, **(attr or {})}

    def __enter__(self) -> Self:
        self._attr = _entered.scopes[-1].get(self._attr)
        _entered.scopes.append(self)
        return self

    def __exit__(self, *exception: Any) -> None:
        _entered.scopes.pop()


_entered = _Entered()
