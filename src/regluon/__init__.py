"""Regluon runs MXNet and Gluon programs on today's Python and hardware. This package holds what MXNet never had."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from regluon._convert import from_torch, to_torch
    from regluon._explain import explain
    from regluon._export import ExportError, ExportMismatch, ExportReport, export
    from regluon._settings import settings
    from regluon.comparison.report import Report, compare
    from regluon.comparison.results import ComparisonError

__version__ = "0.4.0"
__all__ = ["settings", "explain", "from_torch", "to_torch", "compare", "Report", "ComparisonError"]
__all__ += ["export", "ExportReport", "ExportError", "ExportMismatch"]

# Loaded on first use, so that `regluon doctor` starts even when `mxnet` cannot be imported.
_HOMES = {
    "settings": "_settings",
    "explain": "_explain",
    "from_torch": "_convert",
    "to_torch": "_convert",
    "compare": "comparison.report",
    "Report": "comparison.report",
    "ComparisonError": "comparison.results",
    **dict.fromkeys(("export", "ExportReport", "ExportError", "ExportMismatch"), "_export"),
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'regluon' has no attribute {name!r}")
    return getattr(importlib.import_module(f"regluon.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
