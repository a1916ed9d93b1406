"""Names of MXNet's API that Regluon does not provide, but that libraries import and subclass when they load."""

from __future__ import annotations

import dis
import inspect
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn, TypeVar

from mxnet._core.errors import NotBuiltError
from mxnet._unbuilt.advice import advice_for

_DOC = "Not built in Regluon."


def declare(namespace: dict[str, Any], classes: str = "", functions: str = "") -> None:
    """Put the space-separated names into a module's ``globals()``. Calling one, or a subclass, raises NotBuiltError."""
    module = namespace["__name__"]
    for name in classes.split():
        namespace[name] = type(name, (), {"__new__": refusal(module, name), "__module__": module, "__doc__": _DOC})
    for name in functions.split():
        namespace[name] = refusal(module, name)


def declare_empty_module(path: str) -> None:
    """Make ``path`` importable."""
    sys.modules[path] = ModuleType(path, _DOC)


def refusal(owner: str, name: str) -> Callable[..., NoReturn]:
    """A function or a method of ``owner`` that is not built."""

    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise NotBuiltError(f"{owner}.{name}", advice_for(f"{owner}.{name}"))

    refuse.__module__, refuse.__name__, refuse.__qualname__, refuse.__doc__ = owner, name, name, _DOC
    return refuse


def is_placeholder(value: object) -> bool:
    return getattr(value, "__doc__", None) == _DOC


def only_refuses(value: Any) -> bool:
    """Whether a function, a property or a class's constructor has no way to end but by raising NotBuiltError."""
    function = value.__init__ if inspect.isclass(value) else value.fget if isinstance(value, property) else value
    if not inspect.isfunction(function) or "NotBuiltError" not in function.__code__.co_names:
        return False
    return not any(step.opname.startswith("RETURN") for step in dis.get_instructions(function))
