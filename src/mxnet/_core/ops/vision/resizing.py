"""Operators that give feature maps another height and width."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.kernels.precision import widened
from mxnet._core.ops.nn.convolution import deconvolution
from mxnet._core.ops.nn.windows import Layout
from mxnet._core.registry.attributes import Attrs, Ints, as_float32
from mxnet._core.registry.operators import op, require_plausible
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, float_type, require, show

_NCHW = Layout(None, 2)


def _feature_map(shapes: Shapes, index: int) -> tuple[int, int, Shape]:
    shape = shapes.inputs[index] or (UNKNOWN,) * 4
    batch, channels, space = _NCHW.split(shape, shapes.names[index])
    require(0 not in space, f"{shapes.names[index]} has no pixels: its shape is {show(shape)}.")
    return batch, channels, space


def _upsampling_inputs(attrs: Attrs) -> Sequence[str]:
    if attrs.sample_type == "bilinear":
        return "data", "weight"
    require_plausible(attrs.num_args, "num_args")
    return [f"arg{index}" for index in range(max(attrs.num_args, 1))]


def _bilinear_kernel(scale: int) -> Ints:
    return (2 * scale - scale % 2,) * 2


def _upsampling_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.scale >= 1, f"scale must be at least 1, got {attrs.scale}.")
    if shapes.inputs[0] is None:
        return
    batch, channels, space = _feature_map(shapes, 0)
    target = [max(length * attrs.scale, UNKNOWN) for length in space]
    if attrs.sample_type == "bilinear":
        require(
            channels == UNKNOWN or attrs.num_filter in (0, channels),
            f"num_filter must be the data's {channels} channels, got {attrs.num_filter}.",
        )
        shapes.input(1, (channels, 1, *_bilinear_kernel(attrs.scale)))
    else:
        for index in range(1, len(shapes.inputs)):
            shapes.input(index, (batch, channels if attrs.multi_input_mode == "sum" else UNKNOWN, UNKNOWN, UNKNOWN))
            _, more, space = _feature_map(shapes, index)
            require(
                all(UNKNOWN in (whole, part) or whole % part == 0 for whole, part in zip(target, space, strict=True)),
                f"the size {show(space)} of input {index} must divide the output's {show(target)}.",
            )
            if attrs.multi_input_mode == "concat":
                channels = UNKNOWN if UNKNOWN in (channels, more) else channels + more
    shapes.output(0, (batch, channels, *target))


@op(
    "UpSampling",
    shape=_upsampling_shape,
    dtype=float_type,
    inputs=_upsampling_inputs,
    input_init={"weight": '["bilinear", {}]'},
)
def upsampling(
    *data: Tensor,
    scale: int,
    num_filter: int = 0,
    sample_type: Literal["nearest", "bilinear"],
    multi_input_mode: Literal["concat", "sum"] = "concat",
    num_args: int = 1,
    workspace: int = 512,
) -> Tensor:
    """Makes NCHW data ``scale`` times as high and wide.

    ``nearest`` repeats pixels. It brings any further inputs to the same size, and joins them by ``multi_input_mode``.
    ``bilinear`` takes the data and a weight, and is a transposed convolution of each channel on its own; it
    interpolates when the weight comes from ``mx.init.Bilinear``.

    Parameters
    ----------
    *data : NDArray or Symbol
        Arrays of shape ``(batch, channels, height, width)``. For ``bilinear``, one such and a weight of shape
        ``(channels, 1, k, k)``, with ``k = 2 * scale - scale % 2``.
    scale : int
        The whole factor by which the first input grows.
    num_filter : int
        For ``bilinear``, the number of channels, or 0.
    sample_type : {'nearest', 'bilinear'}
        How the new pixels are made.
    multi_input_mode : {'concat', 'sum'}
        Whether several inputs are joined along the channels or added.
    num_args : int
        How many inputs there are. The call fills it in.
    workspace : int
        Has no effect.

    Examples
    --------
    >>> mx.nd.UpSampling(mx.nd.array([[[[1, 2]]]]), scale=2, sample_type="nearest").asnumpy().tolist()
    [[[[1.0, 1.0, 2.0, 2.0], [1.0, 1.0, 2.0, 2.0]]]]
    """
    _, channels, height, width = data[0].shape
    if sample_type == "bilinear":
        kernel, stride, pad = _bilinear_kernel(scale), (scale,) * 2, (scale // 2,) * 2
        return deconvolution(*data, kernel=kernel, stride=stride, pad=pad, num_filter=channels, num_group=channels)
    # "nearest-exact" samples pixel centres, where rounding cannot reach the neighbour.
    larger = [F.interpolate(widened(each), (height * scale, width * scale), mode="nearest-exact") for each in data]
    joined = torch.cat(larger, 1) if multi_input_mode == "concat" and data[1:] else functools.reduce(torch.add, larger)
    return joined.to(data[0].dtype)


def _adaptive_size(output_size: Ints) -> tuple[int, int]:
    return (output_size[0], output_size[-1]) if output_size else (1, 1)


def _adaptive_shape(shapes: Shapes, attrs: Attrs) -> None:
    size = attrs.output_size
    require(
        len(size) <= 2 and min(size, default=1) > 0, f"output_size must be one or two positive numbers, got {size}."
    )
    if shapes.inputs[0] is not None:
        shapes.output(0, (*_feature_map(shapes, 0)[:2], *_adaptive_size(size)))


@op("_contrib_AdaptiveAvgPooling2D", shape=_adaptive_shape, dtype=float_type)
def adaptive_average_pooling(data: Tensor, *, output_size: Ints = ()) -> Tensor:
    """Means of NCHW data over a grid of ``output_size`` cells. One number means a square, and none a single cell.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, height, width)``.
    output_size : tuple of int
        The height and the width of the result.
    """
    return F.adaptive_avg_pool2d(widened(data), _adaptive_size(output_size)).to(data.dtype)


def _resized_length(length: int, size: int, scale: float | None, mode: str) -> int:
    if mode == "size" and scale is None:
        return size
    if length == UNKNOWN:
        return UNKNOWN
    if mode.startswith("to_"):
        has_parity = length % 2 == ("odd" in mode)
        return length if has_parity else length + (1 if mode.endswith("up") else -1)
    kept = length % 2 if mode == "odd_scale" else 0
    scaled = as_float32(as_float32(length - kept) * as_float32(scale or 0))  # in float32, 10 * 0.7 is 7, not 6.99
    return int(scaled) + kept


def _resize_shape(shapes: Shapes, attrs: Attrs) -> None:
    sizes, scales = (attrs.height, attrs.width), (attrs.scale_height, attrs.scale_width)
    require(min(sizes) >= 1, f"height and width must be at least 1, got {sizes}.")
    require(all(each is None or 0 < each < math.inf for each in scales), f"the scales must be positive, got {scales}.")
    require(attrs.mode != "odd_scale" or None not in scales, "mode='odd_scale' needs scale_height and scale_width.")
    if shapes.inputs[0] is None:
        return
    batch, channels, space = _feature_map(shapes, 0)
    if attrs.mode == "like":
        target = _feature_map(shapes, 1)[2]
    else:
        target = tuple(map(_resized_length, space, sizes, scales, [attrs.mode] * 2))
    require(0 not in target, f"the output would have no pixels: its size is {show(target)}.")
    shapes.output(0, (batch, channels, *target))


@op(
    "_contrib_BilinearResize2D",
    shape=_resize_shape,
    dtype=float_type,
    inputs=lambda attrs: ("data", "like") if attrs.mode == "like" else ("data",),
)
def bilinear_resize(
    data: Tensor,
    like: Tensor | None = None,
    *,
    height: int = 1,
    width: int = 1,
    scale_height: float | None = None,
    scale_width: float | None = None,
    mode: Literal["size", "odd_scale", "like", "to_even_down", "to_even_up", "to_odd_down", "to_odd_up"] = "size",
    align_corners: bool = True,
) -> Tensor:
    """Resizes NCHW data by bilinear interpolation.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, height, width)``.
    like : NDArray or Symbol
        For ``mode='like'``, an array of four axes that has the wanted height and width.
    height, width : int
        The size of the result, for ``mode='size'``.
    scale_height, scale_width : float
        Factors on the old lengths, rounded down. Where given, they replace ``height`` and ``width``.
    mode : {'size', 'odd_scale', 'like', 'to_even_down', 'to_even_up', 'to_odd_down', 'to_odd_up'}
        How the size is found. ``odd_scale`` takes an odd length n to ``(n - 1) * scale + 1``, and an even one to
        ``n * scale``. The ``to_`` modes move each length by at most one, to make it even or odd.
    align_corners : bool
        Line up the centres of the corner pixels, and not their outer edges.

    Examples
    --------
    >>> mx.nd.contrib.BilinearResize2D(mx.nd.array([[[[0, 4]]]]), height=1, width=3).asnumpy().tolist()
    [[[[0.0, 2.0, 4.0]]]]
    """
    target = (
        tuple(map(_resized_length, data.shape[2:], (height, width), (scale_height, scale_width), [mode] * 2))
        if like is None
        else like.shape[2:]
    )
    return F.interpolate(widened(data), target, mode="bilinear", align_corners=align_corners).to(data.dtype)
