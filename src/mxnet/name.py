"""Automatic names for symbols and blocks."""

from __future__ import annotations

from typing import Any, ClassVar, Self

from mxnet._core.scopes import Current, Scoped, Stack


class NameManager(metaclass=Scoped):
    """Numbers the unnamed: ``conv0``, ``conv1`` and so on. As a ``with`` block, it takes over in this thread."""

    _current: ClassVar[Stack[NameManager]]
    current: Current[NameManager] = Current(lambda: NameManager._current)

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
        self._current.entered.append(self)
        return self

    def __exit__(self, *exception: Any) -> None:
        self._current.entered.pop()


class Prefix(NameManager):
    """A ``with`` block that puts ``prefix`` before every symbol's name, given or automatic, but not a variable's."""

    def __init__(self, prefix: str) -> None:
        super().__init__()
        self._prefix = prefix

    def get(self, name: str | None, hint: str) -> str:
        return self._prefix + super().get(name, hint)


NameManager._current = Stack(NameManager)
