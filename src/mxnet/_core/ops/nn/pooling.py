"""Pooling over windows, in one to three dimensions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels import division
from mxnet._core.kernels import layout as layout_kernels
from mxnet._core.kernels.pooling import Kind, pool
from mxnet._core.kernels.precision import widened
from mxnet._core.ops.nn.convolution import LayoutName
from mxnet._core.ops.nn.windows import Layout, Window, fit_to_kernel, is_channels_last, pad_space, read_windows
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, float_type, require, show

_WINDOWS = """
data : NDArray or Symbol
    Of shape ``(batch, channels, *space)``, with one to three spatial axes.
kernel : tuple of int
    The size of the window along each spatial axis.
pool_type : {'max', 'avg', 'sum'}
    What to compute from each window.
global_pool : bool
    Make one window of all the space, so that each spatial axis gets length 1. The other sizes are not read.
pooling_convention : {'valid', 'full'}
    How the number of windows is rounded: ``valid`` drops a last, partial window, and ``full`` keeps it.
stride : tuple of int
    The distance between windows along each spatial axis. Left out, it is 1, whatever the kernel.
pad : tuple of int
    The margin on both sides of each spatial axis. Left out, it is 0.
"""


def _count(window: Window, length: int, convention: str) -> int:
    if convention == "valid":
        return window.count(length)
    if convention == "same":
        return -(-length // window.stride)
    return -(-window.slack(length) // window.stride) + 1


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    data, convention = shapes.inputs[0], attrs.pooling_convention
    if attrs.pool_type == "lp":
        require((attrs.p_value or 0) > 0, f"pool_type='lp' needs a p_value of at least 1, got {attrs.p_value}.")
    windows = [] if attrs.global_pool else read_windows(attrs)
    if windows and convention == "same":
        require(not any(attrs.pad), f"pooling_convention='same' does its own padding, so leave out pad={attrs.pad}.")
    if data is None:
        return
    require(3 <= len(data) <= 5, f"data must have 3, 4 or 5 dimensions, got shape {show(data)}.")
    layout = Layout(getattr(attrs, "layout", None), len(windows) or len(data) - 2)
    batch, channels, space = layout.split(data)
    require(0 not in space, f"there is nothing to pool in data of shape {show(data)}.")
    counts = [1] * len(space)
    for axis, window in enumerate(windows):
        counts[axis] = UNKNOWN if space[axis] == UNKNOWN else _count(window, space[axis], convention)
    shapes.output(0, layout.join(batch, channels, counts))
    if (output := shapes.outputs[0]) is not None:
        shapes.input(0, layout.join(*layout.split(output)[:2], space))


class _Grid:
    """Where the windows lie on two or three axes of given lengths."""

    def __init__(self, windows: Sequence[Window], space: Sequence[int], convention: str) -> None:
        self.kernel, self.stride, self.pad, _ = zip(*windows, strict=True)
        self.after = []  # how far the last window ends beyond the data
        self.no_pad = (0,) * len(windows)
        self.round_up = convention != "valid"
        # The kernels' own padding is at most half a window, and their last window starts inside the data.
        self.fits_kernel = convention != "same"
        for window, length in zip(windows, space, strict=True):
            last = (_count(window, length, convention) - 1) * window.stride - window.pad
            self.after.append(last + window.size - length)
            self.fits_kernel &= 2 * window.pad <= window.size <= length and last < length

    def maximum(self, data: Tensor) -> Tensor:
        return self._reduce(data, "maximum", torch.finfo(data.dtype).min)

    def total(self, data: Tensor) -> Tensor:
        return self._reduce(data, "sum")

    def mean(self, data: Tensor, count_padding: bool) -> Tensor:
        if self.fits_kernel:
            return self._reduce(data, "padded_mean" if count_padding else "mean")
        counted = pad_space(data.new_ones(1, 1, *data.shape[2:]), self.pad, self.pad, int(count_padding))
        beyond = [after - pad for after, pad in zip(self.after, self.pad, strict=True)]
        counts = pool(pad_space(counted, self.no_pad, beyond), "sum", self.kernel, self.stride, self.no_pad)
        return self.total(data) / counts.clamp(min=1)

    def _reduce(self, data: Tensor, kind: Kind, filler: float = 0) -> Tensor:
        if self.fits_kernel:
            return pool(data, kind, self.kernel, self.stride, self.pad, self.round_up)
        return pool(pad_space(data, self.pad, self.after, filler), kind, self.kernel, self.stride, self.no_pad)


def _root(total: Tensor, degree: int) -> Tensor:
    """The real root, with a gradient of 0 at 0, where a window of zeros would otherwise give NaN."""
    zero = total == 0
    return (total.abs().masked_fill(zero, 1) ** (1 / degree)).copysign(total.detach()).masked_fill(zero, 0)


def _pool(data: Tensor, windows: Sequence[Window], kind: str, convention: str, p: int, count_padding: bool) -> Tensor:
    if data.ndim == 3:
        return _pool(data.unsqueeze(2), [Window(1, 1, 0, 1), *windows], kind, convention, p, count_padding).squeeze(2)
    grid = _Grid(windows, data.shape[2:], convention)
    if kind == "max":
        return grid.maximum(data)
    wide = widened(data)
    if kind == "avg":
        return grid.mean(wide, count_padding).to(data.dtype)
    return (grid.total(wide) if p == 1 else _root(grid.total(wide**p), p)).to(data.dtype)


def _pool_globally(data: Tensor, kind: str, p: int) -> Tensor:
    axes = tuple(range(2, data.ndim))
    channels_last = data.ndim == 4 and not data.is_contiguous() and data.movedim(1, -1).is_contiguous()
    if channels_last and kind == "max":
        return data.movedim(1, -1).flatten(1, 2).max(1).values[:, :, None, None]
    if channels_last and kind != "lp" and layout_kernels.is_native(data, or_bfloat16=True):
        return pool(data, "mean" if kind == "avg" else "sum", data.shape[2:], (1, 1), (0, 0))
    if kind == "max":  # not amax, which shares the gradient among ties
        flat = data.reshape(*data.shape[:2], math.prod(data.shape[2:]))
        return flat.max(2).values.reshape(*data.shape[:2], *[1] * len(axes))
    wide = widened(data)
    if kind == "avg":
        return division.average(wide, axes, keepdim=True).to(data.dtype)
    return (wide.sum(axes, keepdim=True) if p == 1 else _root((wide**p).sum(axes, keepdim=True), p)).to(data.dtype)


@op("Pooling", shape=_shape, dtype=float_type, complete=fit_to_kernel)
@fill_doc(windows=_WINDOWS)
def pooling(
    data: Tensor,
    *,
    kernel: Ints = (),
    pool_type: Literal["max", "avg", "sum", "lp"] = "max",
    global_pool: bool = False,
    cudnn_off: bool = False,
    pooling_convention: Literal["valid", "full", "same"] = "valid",
    stride: Ints = (),
    pad: Ints = (),
    p_value: int | None = None,
    count_include_pad: bool | None = None,
    layout: LayoutName | None = None,
) -> Tensor:
    """The maximum, mean, sum or ``(sum of x ** p_value) ** (1 / p_value)`` of each window, channel by channel.

    An axis of length n has ``(n + 2 * pad - kernel) / stride + 1`` windows, rounded down (``valid``) or up (``full``).
    The convention ``same`` pads its end to give ``n / stride``, rounded up.

    Parameters
    ----------
    {windows}
    cudnn_off : bool
        Has no effect.
    p_value : int
        The exponent of ``lp`` pooling.
    count_include_pad : bool
        Whether a mean counts the padding. None means that it does.
    layout : str
        The order of the axes, such as ``NCHW`` or ``NHWC``. None puts the channels before the space.

    Examples
    --------
    >>> mx.nd.Pooling(mx.nd.array([[[1, 3, 8, 2]]]), kernel=(2,), stride=(2,), pool_type="max").asnumpy().tolist()
    [[[3.0, 8.0]]]
    """
    if is_channels_last(layout):
        data = data.movedim(-1, 1)
    p = p_value if pool_type == "lp" and p_value else 1
    if global_pool:
        result = _pool_globally(data, pool_type, p)
    else:
        ones = (1,) * len(kernel)
        windows = list(map(Window, kernel, stride or ones, pad or (0,) * len(kernel), ones))
        result = _pool(data, windows, pool_type, pooling_convention, p, count_include_pad is not False)
    return result.movedim(1, -1) if is_channels_last(layout) else result


@op("Pooling_v1", shape=_shape, dtype=float_type, complete=fit_to_kernel)
@fill_doc(windows=_WINDOWS)
def pooling_v1(
    data: Tensor,
    *,
    kernel: Ints = (),
    pool_type: Literal["max", "avg", "sum"] = "max",
    global_pool: bool = False,
    pooling_convention: Literal["valid", "full"] = "valid",
    stride: Ints = (),
    pad: Ints = (),
) -> Tensor:
    """The early form of ``Pooling``: the padding is zeros even for the maximum, and a mean is over the whole kernel.

    Parameters
    ----------
    {windows}
    """
    if global_pool:
        return _pool_globally(data, pool_type, 1)
    padded = pad_space(data, pad, pad)
    kind: Literal["max", "sum"] = "max" if pool_type == "max" else "sum"
    result = pooling(
        widened(padded), kernel=kernel, pool_type=kind, pooling_convention=pooling_convention, stride=stride
    )
    return (division.divide(result, math.prod(kernel)) if pool_type == "avg" else result).to(data.dtype)
