"""Arrays for callbacks that were written to get a C handle, and turn it into an array through ``ctypes``."""

from __future__ import annotations

from typing import Any

from mxnet._core.devices import Context
from mxnet.ndarray.ndarray import _LENT, NDArray


class LentArray(NDArray):
    """An NDArray ``x`` for which ``NDArray(ctypes.cast(x, NDArrayHandle))`` works too."""

    __slots__ = ()

    @property
    def _as_parameter_(self) -> int:
        _LENT[id(self)] = self
        return id(self)


def lent(tensor: Any, ctx: Context) -> NDArray:
    """``tensor``, which nothing else may hold, as such an array."""
    return LentArray._wrap(tensor.contiguous(), ctx)
