"""The older name of ``mx.sym.contrib``."""

from __future__ import annotations

from typing import Any

from mxnet.symbol import contrib as _home

__all__ = [name for name in dir(_home) if not name.startswith("_") and name != "fill"]


def __getattr__(name: str) -> Any:
    if name.startswith("__"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_home, name)


def __dir__() -> list[str]:
    return __all__
