"""``broadcast_arrays``, under the path that MXNet has for it."""

from __future__ import annotations

from typing import Any

import numpy as onp

from mxnet.numpy._functions import broadcast_arrays

__all__ = ["broadcast_arrays"]


def _broadcast_shape(*args: Any) -> tuple[int, ...]:
    return onp.broadcast_shapes(*map(onp.shape, args))
