"""Automatic names for symbols and blocks."""

from __future__ import annotations

import threading
from typing import Any, Self


class _Entered(threading.local):
    def __init__(self) -> None:
        self.managers: list[NameManager] = [NameManager()]


class _Current:
    def __get__(self, instance: object, owner: type) -> NameManager:
        return _entered.managers[-1]


class NameManager:
    """Numbers the unnamed: ``conv0``, ``conv1`` and so on. As a ``with`` block, it takes over in this thread."""

    current = _Current()

    def __init__(self) -> None:
        self._counter: dict[str, int] = {}

    def get(self, name: str | None, hint: str) -> str:
        """``name`` if there is one, and else ``hint`` with its next number."""
        if name:
            return name
        number = self._counter.get(hint, 0)
        self._counter[hint] = number + 1
        return f"{hint}{number}"

    def __enter__(self) -> Self:
        _entered.managers.append(self)
        return self

    def __exit__(self, *exception: Any) -> None:
        _entered.managers.pop()


class Prefix(NameManager):
    """Puts a prefix before every name, given or automatic."""

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._prefix = prefix

    def get(self, name: str | None, hint: str) -> str:
        return self._prefix + super().get(name, hint)


_entered = _Entered()
