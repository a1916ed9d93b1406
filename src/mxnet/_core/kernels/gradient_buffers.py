"""Lets a kernel write a variable's gradient straight into its ``.grad``, which saves a copy."""

from __future__ import annotations

import threading

from torch import Tensor


class _Offer(threading.local):
    def __init__(self) -> None:
        self.buffers: dict[int, Tensor] = {}


offer = _Offer()  # filled by this thread's running backward pass, which counts the buffers as written


def token(tensor: Tensor | None) -> int | None:
    """Taken in forward: what to ``claim`` the gradient buffer of ``tensor`` by, if it is a variable."""
    return id(tensor) if tensor is not None and tensor.requires_grad and tensor.is_leaf else None


def claim(token: int | None) -> Tensor | None:
    """The row-major buffer to fill and return from backward, or None. Only a variable's first consumer gets it."""
    return None if token is None else offer.buffers.pop(token, None)
