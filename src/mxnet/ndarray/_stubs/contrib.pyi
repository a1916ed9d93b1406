# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.ndarray.ndarray import NDArray

__all__ = ['gradientmultiplier']

def gradientmultiplier(data: NDArray | None = None, scalar: float = ..., is_int: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """A copy of the array, whose gradient is multiplied by ``scalar``."""
