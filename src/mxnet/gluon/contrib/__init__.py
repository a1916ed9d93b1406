"""Further parts of Gluon. Each submodule is imported on first use."""

from __future__ import annotations

import importlib
import pkgutil
from types import ModuleType


def _submodules() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__)]


def __getattr__(name: str) -> ModuleType:
    if name not in _submodules():
        raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
    return importlib.import_module(f"{__name__}.{name}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_submodules()})
