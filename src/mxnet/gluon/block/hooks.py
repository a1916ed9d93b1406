"""Handles that remove hooks from blocks."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

Hook = Callable[..., Any]


class HookHandle:
    """Removes its hook on ``detach()``, or at the end of a ``with`` block."""

    def __init__(self) -> None:
        self._hooks: dict[int, Hook] | None = None
        self._id = 0

    def attach(self, hooks_dict: dict[int, Hook], hook: Hook) -> None:
        """Put ``hook`` into the table ``hooks_dict``, until ``detach`` takes it out."""
        if self._hooks is not None:
            raise AssertionError("This handle already belongs to a hook. Make a new HookHandle.")
        if not callable(hook):
            raise TypeError(f"A hook must be callable, but got {type(hook).__name__}.")
        self._hooks, self._id = hooks_dict, id(hook)
        hooks_dict[self._id] = hook

    def detach(self) -> None:
        """Remove the hook, if it is still there."""
        if self._hooks is not None:
            self._hooks.pop(self._id, None)

    def __enter__(self) -> HookHandle:
        return self

    def __exit__(self, *exception: object) -> None:
        self.detach()
