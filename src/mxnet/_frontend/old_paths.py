"""Modules that have moved, but that the pickles of earlier releases name."""

from __future__ import annotations

import functools
import importlib
import sys
from types import ModuleType
from typing import Any

# Those pickles also name files that are still in place, such as _core.graph.ir and gluon.loss.regression. One that
# moves needs a line here. The pickles in tests/package/old_pickles fail without it.
MOVED = {
    "mxnet._core.backward": "mxnet._core.modes",  # for Scope
    "mxnet._core.ops.attributes": "mxnet._core.registry.attributes",
    "mxnet._core.ops.registry": "mxnet._core.registry.operators",
}


def _find(module: str, name: str) -> Any:
    if name.startswith("__"):  # tools that search sys.modules ask for __file__ and the like
        raise AttributeError(name)
    return getattr(importlib.import_module(module), name)


def install() -> None:
    """Make the old paths importable."""
    for old, new in MOVED.items():
        module = sys.modules[old] = ModuleType(old)
        vars(module)["__getattr__"] = functools.partial(_find, new)
