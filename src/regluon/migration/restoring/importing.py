"""Calls back when a module is imported. Scripts set thread counts before NumPy, so nothing is imported early."""

from __future__ import annotations

import importlib.util
import os
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

Callback = Callable[[ModuleType], None]


class _Loader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, loader: Any, callback: Callback) -> None:
        self._loader, self._callback = loader, callback

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__loader__ = module.__spec__.loader = self._loader
        self._loader.exec_module(module)
        self._callback(module)


class _Watcher:
    def __init__(self, names: set[str], callback: Callback) -> None:
        self._names, self._callback = names, callback

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self._names:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec: Any = next(filter(None, specs), None)
        if spec is not None and hasattr(spec.loader, "exec_module"):
            spec.loader = _Loader(spec.loader, self._callback)
        return spec


def when_imported(names: set[str], callback: Callback) -> None:
    """Call ``callback`` with each module of ``names`` once it has run, and now with those that already have."""
    loaded = names & sys.modules.keys()
    sys.meta_path.insert(0, _Watcher(names, callback))
    for name in sorted(loaded):
        callback(sys.modules[name])


class ImpFinder:
    """Provides ``imp``. It goes last among the finders, so that any real one wins."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name != "imp":
            return None
        return importlib.util.spec_from_file_location(name, os.path.join(os.path.dirname(__file__), "imp.py"))
