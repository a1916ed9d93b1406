"""What the innermost ``with`` block of each thread has made current."""

from __future__ import annotations

import threading
from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class Stack(threading.local, Generic[T]):
    """The entered objects, on top of a default that each thread makes for itself."""

    def __init__(self, make_default: Callable[[], T]) -> None:
        self.entered = [make_default()]

    @property
    def value(self) -> T:
        """The current object. An assignment lasts until the innermost block ends."""
        return self.entered[-1]

    @value.setter
    def value(self, value: T) -> None:
        self.entered[-1] = value


class Current(Generic[T]):
    """A class attribute that is the value of a stack. With the metaclass ``Scoped``, it can be assigned."""

    def __init__(self, stack: Callable[[], Stack[T]]) -> None:
        self.stack = stack

    def __get__(self, instance: object, owner: type) -> T:
        return self.stack().value


class Scoped(type):
    def __setattr__(cls, name: str, value: Any) -> None:
        found = next((vars(each)[name] for each in cls.__mro__ if name in vars(each)), None)
        if isinstance(found, Current):
            found.stack().value = value
        else:
            super().__setattr__(name, value)
