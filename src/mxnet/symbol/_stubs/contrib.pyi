# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.symbol.symbol import Symbol

__all__ = ['gradientmultiplier']

def gradientmultiplier(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """A copy of the array, whose gradient is multiplied by ``scalar``."""
