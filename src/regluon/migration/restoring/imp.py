"""The part of ``imp`` that programs load their configurations and networks with. Python 3.12 removed the module."""

from __future__ import annotations

import importlib
import importlib.machinery
import importlib.util
import os
import sys
from types import ModuleType
from typing import IO, Any

PY_SOURCE, PY_COMPILED, C_EXTENSION, PKG_DIRECTORY, C_BUILTIN = 1, 2, 3, 5, 6

new_module = ModuleType
reload = importlib.reload


def _load(spec: Any) -> ModuleType:
    fresh = spec.name not in sys.modules
    if fresh:
        sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    else:  # the file runs again in the module that has this name
        vars(sys.modules[spec.name]).update(__file__=spec.origin, __spec__=spec, __loader__=spec.loader)
    try:
        spec.loader.exec_module(sys.modules[spec.name])
    except BaseException:
        if fresh:
            del sys.modules[spec.name]
        raise
    return sys.modules[spec.name]


def load_source(name: str, pathname: str, file: IO[Any] | None = None) -> ModuleType:
    loader = importlib.machinery.SourceFileLoader(name, os.fspath(pathname))
    return _load(importlib.util.spec_from_file_location(name, pathname, loader=loader))


def find_module(name: str, path: list[str] | None = None) -> tuple[IO[Any] | None, str | None, tuple[str, str, int]]:
    if path is None and name in sys.builtin_module_names:
        return None, None, ("", "", C_BUILTIN)
    spec = importlib.machinery.PathFinder.find_spec(name, path)
    if spec is None or spec.origin is None:
        raise ImportError(f"No module named {name!r}", name=name)
    if spec.submodule_search_locations is not None:
        return None, os.path.dirname(spec.origin), ("", "", PKG_DIRECTORY)
    suffix = os.path.splitext(spec.origin)[1]
    mode, kind = {".py": ("r", PY_SOURCE), ".pyc": ("rb", PY_COMPILED)}.get(suffix, ("rb", C_EXTENSION))
    return open(spec.origin, mode), spec.origin, (suffix, mode, kind)


def load_module(name: str, file: IO[Any] | None, filename: str, details: tuple[str, str, int]) -> ModuleType:
    kind = details[2]
    if kind == C_BUILTIN:
        return importlib.import_module(name)
    if kind == PY_SOURCE:
        return load_source(name, filename)
    location = os.path.join(filename, "__init__.py") if kind == PKG_DIRECTORY else filename
    return _load(importlib.util.spec_from_file_location(name, location))
