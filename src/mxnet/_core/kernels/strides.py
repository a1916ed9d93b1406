"""Strides that PyTorch's kernels cannot misread.

An axis of length 1 may have any stride, so one tensor can pass for row-major and for channels-last. PyTorch's kernels
decide between the two in several ways, and where those disagree they read a tensor in the wrong order.
"""

from __future__ import annotations

from torch import Tensor


def has_channels_last(x: Tensor) -> bool:
    """Whether ``x``, of shape (batch, channels, *space), is dense with its channels last, and not row-major too."""
    return not x.is_contiguous() and x.movedim(1, -1).is_contiguous()


def with_plain_strides(x: Tensor, *, channels_last: bool) -> Tensor:
    """``x`` with exactly the strides of a new tensor in that layout. It is copied only if its order differs."""
    stored = x.movedim(1, -1) if channels_last else x
    expected = 1
    for length, stride in zip(reversed(stored.shape), reversed(stored.stride()), strict=True):
        if stride != expected:
            stored = stored.contiguous().view(-1).view(stored.shape)
            return stored.movedim(-1, 1) if channels_last else stored
        expected *= length
    return x


def request_plain_gradient(y: Tensor, *, channels_last: bool) -> None:
    """Let the kernel that computed ``y`` get its gradient ``with_plain_strides``."""
    if y.requires_grad:
        y.register_hook(lambda dy: dy if dy is None else with_plain_strides(dy, channels_last=channels_last))
