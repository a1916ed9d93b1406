"""The operator registry, and one module per family of operators."""

from __future__ import annotations

import importlib
import pkgutil


def load_families() -> None:
    """Import every module of this package, which registers its operators."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
