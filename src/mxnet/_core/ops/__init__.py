"""The operators: a folder for each field, and in it a file for each family."""

from __future__ import annotations

import importlib
import pkgutil


def load_families() -> None:
    """Import every module of this package, which registers its operators."""
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        importlib.import_module(module.name)
