"""Names of MXNet's API that Regluon does not provide, but that libraries import and subclass when they load."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, TypeVar

from mxnet._core.errors import NotBuiltError

_Class = TypeVar("_Class", bound=type)


def declare(namespace: dict[str, Any], classes: str = "", functions: str = "") -> None:
    """Put the space-separated names into a module's ``globals()``. Calling one, or a subclass, raises NotBuiltError."""
    module = namespace["__name__"]
    for name in classes.split():
        members = {"__new__": _refusal(module, name), "__module__": module, "__doc__": "Not built in Regluon."}
        namespace[name] = type(name, (), members)
    for name in functions.split():
        namespace[name] = _refusal(module, name)


def register_as(*names: str) -> Callable[[_Class], _Class]:
    """A decorator that accepts a subclass. There is nothing to record, since nothing can create one by name."""
    return lambda subclass: subclass


def _refusal(module: str, name: str) -> Callable[..., NoReturn]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise NotBuiltError(f"{module}.{name}")

    refuse.__module__, refuse.__name__, refuse.__qualname__ = module, name, name
    return refuse
