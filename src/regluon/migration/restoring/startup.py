"""Applies ``tables`` to each module as the program imports it."""

from __future__ import annotations

import builtins
import functools
import importlib
import sys
from types import GetSetDescriptorType, ModuleType
from typing import Any

from . import hints, plots, tables
from .importing import ImpFinder, when_imported

_CLASSES = {name: name.rpartition(".")[0] for name in tables.CLASSES}


def _fork_by_default(module: Any) -> None:
    """Undo Python 3.14's new default. ``set_start_method`` would forbid the program a choice of its own."""
    if sys.platform == "linux":
        module.context._default_context._default_context = module.get_context("fork")


_HOOKS = {
    "threading": hints.hint_in_threads,
    "IPython.core.interactiveshell": hints.hint_in_notebooks,
    "multiprocessing": _fork_by_default,
    "matplotlib.axes": plots.accept_mixed_lists,
}


def _module_of(name: str) -> str:
    owner = name.rpartition(".")[0]
    return _CLASSES.get(owner, owner)


def _resolve(name: str) -> Any:
    """What a full name stands for, or None if this version lacks it."""
    first, *rest = name.split(".")
    found: Any = importlib.import_module(first)
    for index, part in enumerate(rest, 1):
        # A module that has only just run is not yet an attribute of its package.
        found = sys.modules.get(".".join([first, *rest[:index]])) or getattr(found, part, None)
    return found


def _sibling(module: str, kind: str) -> Any:
    return importlib.import_module(f".{'numpy' if module.startswith('numpy') else 'stdlib'}_{kind}", __package__)


def _restore_names(module: ModuleType, names: list[str], scalars: Any) -> None:
    for full_name in names:
        owner_name, _, name = full_name.rpartition(".")
        owner = _resolve(owner_name)
        # NumPy 2.0 to 2.3 keep a removed method as an attribute that raises.
        present = vars(owner).get(name)
        if present is not None and not isinstance(present, GetSetDescriptorType):
            continue
        renamed = tables.RENAMED.get(full_name)
        value = _resolve(renamed) if renamed else getattr(_sibling(module.__name__, "names"), name)
        if value is None:
            continue
        if owner is not module:
            scalars.set_class_attribute(owner, name, value)
            continue
        setattr(module, name, value)
        if module.__name__ == "numpy.lib":  # these were modules, which programs import
            sys.modules[full_name] = value
        if module.__name__ == "numpy" and not hasattr(builtins, name) and name not in ("os", "sys", "warnings"):
            module.__all__.append(name)


def _restore(scalars: Any, removed: dict[str, list[str]], adapted: set[str], module: ModuleType) -> None:
    name = module.__name__
    if name == "collections":
        importlib.import_module("collections.abc")
    _restore_names(module, removed.get(name, []), scalars)
    if name in adapted:
        from .adapting import adapt

        adapt(module, _sibling(name, "calls").ADAPTERS[name])
    if name == "numpy":
        from .callers import is_old

        scalars.extend_conversions(module, is_old)
    if name in _HOOKS:
        _HOOKS[name](module)


def install(scalars: Any) -> None:
    """Restore everything in this process. ``scalars`` is ``mxnet._core.numpy_scalars``, loaded without ``mxnet``."""
    removed: dict[str, list[str]] = {}
    for name in (*tables.RENAMED, *tables.REWRITTEN):
        removed.setdefault(_module_of(name), []).append(name)
    adapted = set(map(_module_of, tables.CALLS))
    when_imported({*removed, *adapted, *_HOOKS}, functools.partial(_restore, scalars, removed, adapted))
    sys.meta_path.append(ImpFinder())
    hints.hint_in_main_thread()
