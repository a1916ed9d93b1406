"""Modules and names that are found under further paths, or only when they are first asked for."""

from __future__ import annotations

import functools
import importlib
import sys
from collections.abc import Callable
from typing import Any


def submodules(package: str, **by_short_name: str) -> Callable[[str], Any]:
    """A package's ``__getattr__``, which finds these submodules under their full and their short names."""

    @functools.cache  # an eager block asks for F.np at every operator
    def find(name: str) -> Any:
        if name not in by_short_name and name not in by_short_name.values():
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return importlib.import_module(f"{package}.{by_short_name.get(name, name)}")

    return find


def alias_generated(package: str) -> None:
    """Make ``gen_op`` and the like importable. In MXNet they hold stubs, to which editors complete imports."""
    parent = sys.modules[package]
    for name in "_internal", "contrib", "image", "linalg", "op", "random", "sparse":
        vars(parent)[f"gen_{name}"] = sys.modules[f"{package}.gen_{name}"] = getattr(parent, name)


def from_package(module: str, names: str) -> Callable[[str], Any]:
    """A module's ``__getattr__``, for functions that MXNet defines there and we define elsewhere in its package."""

    def find(name: str) -> Any:
        if name not in names.split():
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return getattr(sys.modules[module.rpartition(".")[0]], name)

    return find
