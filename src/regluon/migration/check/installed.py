"""What the installed packages have, asked of the packages themselves."""

from __future__ import annotations

import functools
import importlib
import inspect
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple

import mxnet as mx
from mxnet._core.errors import NotBuiltError
from mxnet._unbuilt import is_placeholder, only_refuses

_FOLLOWED = ("mxnet", "numpy")  # nothing else is imported, since it could be the project's own code


class Lookup(NamedTuple):
    """The ``value`` at ``path``, which is as much of a full name as was followed. If not ``found``, it ends there."""

    path: str
    value: Any = None
    found: bool = True


@functools.cache
def look_up(path: str) -> Lookup:
    """Follow the full name ``path`` through the modules and classes of MXNet or NumPy."""
    reached, *names = path.split(".")
    if reached not in _FOLLOWED:
        raise ValueError(f"Only names in {' and '.join(_FOLLOWED)} are looked up, got {path!r}.")
    value = importlib.import_module(reached)
    for name in names:
        if name == "__main__" or is_unbuilt(value) or not (inspect.ismodule(value) or inspect.isclass(value)):
            break
        reached = f"{reached}.{name}"
        with warnings.catch_warnings(action="ignore"):
            try:
                value = getattr(value, name) if hasattr(value, name) else _submodule(value, name)
            except ImportError as error:
                if isinstance(error, ModuleNotFoundError) and (error.name or "").startswith(_FOLLOWED):
                    return Lookup(reached, found=False)
                return Lookup(reached)  # it is there, and needs an optional package
    return Lookup(reached, value)


def _submodule(owner: Any, name: str) -> Any:
    if not inspect.ismodule(owner):
        raise ModuleNotFoundError(name=owner.__module__)
    return importlib.import_module(f"{owner.__name__}.{name}")


def is_unbuilt(value: object) -> bool:
    """Whether calling ``value`` can only raise NotBuiltError."""
    return not inspect.ismodule(value) and (is_placeholder(value) or only_refuses(value))


def exports(module: str) -> list[str] | None:
    """The names that a star import of ``module`` brings, or None if it is not MXNet's or NumPy's."""
    if module.partition(".")[0] not in _FOLLOWED or not inspect.ismodule(value := look_up(module).value):
        return None
    return getattr(value, "__all__", None) or [name for name in dir(value) if not name.startswith("_")]


@functools.cache
def unbuilt_methods() -> dict[str, str]:
    """The full name of each method that no everyday class has built, by its own name."""
    classes = mx.nd.NDArray, mx.sym.Symbol, mx.kv.KVStore, mx.gluon.Parameter, mx.gluon.HybridBlock, mx.mod.Module
    members = [(cls, name, inspect.getattr_static(cls, name)) for cls in classes for name in dir(cls)]
    built = {name for _, name, value in members if not is_unbuilt(value)}
    return {name: f"{cls.__module__}.{cls.__name__}.{name}" for cls, name, _ in members if name not in built}


@functools.cache
def refusal_of(trial: Callable[..., object], *arguments: str) -> NotBuiltError | None:
    """The NotBuiltError that the small call ``trial`` raises for ``arguments``, if it raises one."""
    with warnings.catch_warnings(action="ignore"):
        try:
            trial(*arguments)
        except NotBuiltError as error:
            return error
    return None
