"""New arrays in the class that this thread's mode asks for."""

from __future__ import annotations

from typing import Any

from mxnet import ndarray
from mxnet.context import Context
from mxnet.ndarray import NDArray
from mxnet.util import is_np_array


def new_array(values: Any, ctx: Context | None = None, dtype: Any = None) -> NDArray:
    """``mx.np.array`` in NumPy mode, and else ``mx.nd.array``."""
    if not is_np_array():
        return ndarray.array(values, ctx, dtype)
    from mxnet.numpy import array  # here, so that classic programs never load it

    return array(values, dtype, ctx)
