"""Pooling. The conventions are written as wider padding at the end, since runtimes disagree about ``ceil_mode``."""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch

from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.rules.layers import channels_first, in_own_layout, spatial_axes
from mxnet._core.export.onnx.terms import Dim, Term
from mxnet._core.ops.nn.windows import Window, read_windows


def _end_padding(window: Window, length: Dim, convention: str) -> int:
    """With this, rounding down gives the convention's number of windows."""
    if convention == "valid":
        return window.pad
    most = window.size - 1 if convention == "same" else window.pad + window.stride - 1
    if isinstance(length, Term):
        return most
    return max(most - (length + window.pad + most - window.size) % window.stride, window.pad)


def _padded(data: Term, before: Sequence[int], after: Sequence[int], value: float = 0) -> Term:
    return data.pad([0, 0, *before], [0, 0, *after], value)


class _Windows:
    def __init__(self, windows: Sequence[Window], space: Sequence[Dim], convention: str) -> None:
        self.kernel, self.strides, self.before, _ = map(list, zip(*windows, strict=True))
        self.after = [_end_padding(*each, convention) for each in zip(windows, space, strict=True)]
        self.space, self.area = space, math.prod(self.kernel)
        # ONNX Runtime refuses a window that could lie wholly in the padding.
        self.fits = all(pad < size for pad, size in zip(self.after, self.kernel, strict=True))

    def _pool(self, op: str, data: Term, *, pads: bool = True, **attrs: int) -> Term:
        padding = self.before + self.after if pads else None
        return data.op(op, kernel_shape=self.kernel, strides=self.strides, pads=padding, **attrs)

    def maximum(self, data: Term) -> Term:
        if self.fits:
            return self._pool("MaxPool", data)
        lowest = max(torch.finfo(data.dtype).min, torch.finfo(torch.float32).min)
        result = self._pool("MaxPool", _padded(data, self.before, self.after, lowest), pads=False)
        return (
            result.where(~result.equals(lowest), torch.finfo(data.dtype).min) if data.dtype is torch.float64 else result
        )

    def mean_with_zeros(self, data: Term) -> Term:
        """Every window counts as full."""
        if self.fits:
            return self._pool("AveragePool", data, count_include_pad=1)
        return self._pool("AveragePool", _padded(data, self.before, self.after), pads=False)

    def mean(self, c: Context, data: Term, *, count_padding: bool) -> Term:
        if count_padding and self.before == self.after:
            return self.mean_with_zeros(data)
        if self.fits and not (count_padding and any(self.before)):
            return self._pool("AveragePool", data, count_include_pad=0)
        # The padding may count, but never what the last window reaches beyond it.
        counted = _padded(c.full([1, 1, *self.space], 1, data.dtype), self.before, self.before, int(count_padding))
        beyond = [after - before for after, before in zip(self.after, self.before, strict=True)]
        counted = _padded(counted, [0] * len(beyond), beyond) * self.area
        counts = self._pool("AveragePool", counted, pads=False).op("Max", 1)
        return self.mean_with_zeros(data) * self.area / counts


def _power(data: Term, degree: int) -> Term:
    return data.widened() if degree == 1 else data.widened().op("Pow", degree)


def _root(total: Term, degree: int) -> Term:
    return total if degree == 1 else total.op("Abs").op("Pow", 1 / degree) * total.op("Sign")


@rule("Pooling", "Pooling_v1")
def pooling(c: Context) -> Term:
    data, kind = channels_first(c, c.data), c.attrs.pool_type
    degree = c.attrs.p_value if kind == "lp" else 1
    if c.attrs.global_pool:
        if kind in ("max", "avg"):
            return in_own_layout(c, data.op("GlobalMaxPool" if kind == "max" else "GlobalAveragePool"))
        return in_own_layout(c, _root(_power(data, degree).reduce("ReduceSum", *range(2, c.rank)), degree))
    windows = _Windows(read_windows(c.attrs), c.sizes()[spatial_axes(c)], c.attrs.pooling_convention)
    is_old = c.node.op_name == "Pooling_v1"
    data = data.widened() if is_old else data
    if kind == "max" and is_old and any(windows.before):
        # The old operator's padding holds zeros, which can win.
        space = [size + 2 * pad for size, pad in zip(windows.space, windows.before, strict=True)]
        inner = _Windows([each._replace(pad=0) for each in read_windows(c.attrs)], space, c.attrs.pooling_convention)
        result = inner.maximum(_padded(data, windows.before, windows.before))
    elif kind == "max":
        result = windows.maximum(data)
    elif kind == "avg" and is_old:
        result = windows.mean_with_zeros(data)
    elif kind == "avg":
        result = windows.mean(c, data, count_padding=c.attrs.count_include_pad is not False)
    else:
        result = _root(windows.mean_with_zeros(_power(data, degree)) * windows.area, degree)
    return in_own_layout(c, result)
