"""Submodules that are imported when they are first asked for."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from typing import Any


def submodules(package: str, **by_short_name: str) -> Callable[[str], Any]:
    """A package's ``__getattr__``, which finds these submodules under their full and their short names."""

    def find(name: str) -> Any:
        if name not in by_short_name and name not in by_short_name.values():
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return importlib.import_module(f"{package}.{by_short_name.get(name, name)}")

    return find
