"""MXNet's experimental interfaces."""

from __future__ import annotations

import importlib
import pkgutil
from types import ModuleType

_SHORT_NAMES = {"nd": "ndarray", "quant": "quantization", "sym": "symbol"}


def _submodules() -> list[str]:
    return [*(module.name for module in pkgutil.iter_modules(__path__)), *_SHORT_NAMES]


def __getattr__(name: str) -> ModuleType:
    if name not in _submodules():
        raise AttributeError(f"module 'mxnet.contrib' has no attribute {name!r}")
    return importlib.import_module(f"mxnet.contrib.{_SHORT_NAMES.get(name, name)}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_submodules()})
