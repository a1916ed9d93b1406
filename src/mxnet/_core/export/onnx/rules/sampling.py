"""Operators that read feature maps between or across their pixels: resizing, regions and deformable convolution."""

from __future__ import annotations

import functools
import math

import torch

from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Dim, Term, concat, stack
from mxnet._core.ops.nn.windows import Window, read_windows
from mxnet._core.registry.rules import UNKNOWN


def _resized(c: Context, index: int, height: Dim, width: Dim, **attrs: str) -> Term:
    return c.inputs[index].op("Resize", None, None, c.ints(*c.sizes(index)[:2], height, width), **attrs)


@rule("UpSampling")
def upsampling(c: Context) -> Term:
    scale, (_, channels, height, width) = c.attrs.scale, c.sizes()
    if c.attrs.sample_type == "bilinear":
        geometry = {"kernel_shape": [2 * scale - scale % 2] * 2, "strides": [scale] * 2, "pads": [scale // 2] * 4}
        return c.data.op("ConvTranspose", c.inputs[1], group=channels, **geometry)
    scales = c.constant([1, 1, scale, scale], torch.float32)
    larger = [c.data.op("Resize", None, scales, coordinate_transformation_mode="asymmetric", nearest_mode="floor")]
    larger += [_resized(c, index, height * scale, width * scale) for index in range(1, len(c.inputs))]
    return concat(larger, 1) if c.attrs.multi_input_mode == "concat" else functools.reduce(Term.__add__, larger)


def _resized_length(c: Context, length: Dim, size: int, scale: float | None) -> Dim:
    mode = c.attrs.mode
    if mode == "size" and scale is None:
        return size
    if mode.startswith("to_"):
        misfit = (length + int("odd" in mode)) % 2
        return length + misfit if mode.endswith("up") else length - misfit
    assert scale is not None
    kept = length % 2 if mode == "odd_scale" else 0
    return (c.number(length - kept, torch.float32) * scale).cast(torch.int64) + kept


@rule("_contrib_BilinearResize2D")
def bilinear_resize(c: Context) -> Term:
    attrs = c.attrs
    if attrs.mode == "like":
        height, width = c.sizes(1)[2:]
    elif UNKNOWN not in c.shape()[2:]:
        height, width = c.result_shape[2:]
    else:
        height = _resized_length(c, c.sizes()[2], attrs.height, attrs.scale_height)
        width = _resized_length(c, c.sizes()[3], attrs.width, attrs.scale_width)
    corners = "align_corners" if attrs.align_corners else "half_pixel"
    return _resized(c, 0, height, width, mode="linear", coordinate_transformation_mode=corners)


def _averaging_matrix(c: Context, length: Dim, bins: int, dtype: torch.dtype) -> Term:
    """Of shape (bins, length)."""
    pixels, places = c.arange(length), c.arange(bins).unsqueeze(1)
    starts, ends = places * length // bins, ((places + 1) * length + (bins - 1)) // bins
    return ((pixels >= starts) & (pixels < ends)).cast(dtype) / (ends - starts).cast(dtype)


@rule("_contrib_AdaptiveAvgPooling2D")
def adaptive_average_pooling(c: Context) -> Term:
    bins, space = c.result_shape[2:], c.shape()[2:]
    if bins == (1, 1):
        return c.data.op("GlobalAveragePool")
    if UNKNOWN not in space and not any(length % count for length, count in zip(space, bins, strict=True)):
        kernel = [length // count for length, count in zip(space, bins, strict=True)]
        return c.data.op("AveragePool", kernel_shape=kernel, strides=kernel)
    data = c.data.widened()
    down, across = (_averaging_matrix(c, *each, data.dtype) for each in zip(c.sizes()[2:], bins, strict=True))
    return down.op("MatMul", data.op("MatMul", across.transpose(1, 0)))


def _usable(c: Context, rois: Term) -> Term:
    """Of shape (regions, 1). A region that names no image, or is not finite, gives zeros, where ONNX would fail."""
    images = rois.cut(1, 0, 1)
    is_finite = (rois - rois).reduce("ReduceSum", 1).equals(0)
    return is_finite & (images > -1) & (images < c.number(c.sizes()[0], rois.dtype))


@rule("_contrib_ROIAlign")
def roi_align(c: Context) -> Term:
    attrs, (data, rois) = c.attrs, (each.widened() for each in c.inputs)
    used = _usable(c, rois)
    if attrs.aligned and attrs.sample_ratio <= 0:  # An inverted region then has no samples.
        used = used & ((rois.cut(1, 3) - rois.cut(1, 1, 3)).reduce("ReduceMin", 1) > 0)
    rois = rois.where(used, 0)
    height, width = attrs.pooled_size
    bins = data.op(
        "RoiAlign",
        rois.cut(1, 1),
        rois.field(0).cast(torch.int64),
        output_height=height,
        output_width=width,
        sampling_ratio=max(attrs.sample_ratio, 0),
        spatial_scale=float(attrs.spatial_scale),
        coordinate_transformation_mode="half_pixel" if attrs.aligned else "output_half_pixel",
    )
    if attrs.position_sensitive:  # Each bin has channels of its own.
        parts, channels = height * width, c.arange(c.sizes()[1])
        own = (channels * parts + channels % parts).reshape(-1, height, width)
        bins = bins.op("Flatten", axis=1).op("Gather", own, axis=1)
    return bins.where(used.unsqueeze(2, 3), 0)


@rule("ROIPooling")
def roi_pooling(c: Context) -> Term:
    data, rois = (each.widened() for each in c.inputs)
    used, grid = _usable(c, rois), list(c.attrs.pooled_size)
    bins = data.op("MaxRoiPool", rois.where(used, 0), pooled_shape=grid, spatial_scale=float(c.attrs.spatial_scale))
    return bins.where(used.unsqueeze(2, 3), 0)


@rule("_contrib_DeformableConvolution", "_contrib_ModulatedDeformableConvolution")
def deformable_convolution(c: Context) -> Term:
    """By GridSample, since ONNX's own DeformConv has another border than the first version, and few runtimes."""
    inputs = dict(zip(c.node.input_names, (each.widened() for each in c.inputs), strict=True))
    (batch, channels, height, width), (rows, columns) = c.sizes(), c.sizes(1)[2:]
    windows, fields, dtype = read_windows(c.attrs), c.attrs.num_deformable_group, inputs["data"].dtype
    planes, taps = batch * fields, math.prod(c.attrs.kernel)

    def at_rest(window: Window, count: Dim) -> Term:
        tap = c.arange(window.size).unsqueeze(1) * window.dilate
        return (tap + c.arange(count) * window.stride - window.pad).cast(dtype)

    offsets = inputs["offset"].reshape(planes, *c.attrs.kernel, 2, rows, columns)
    y = offsets.cut(3, 0, 1) + at_rest(windows[0], rows).unsqueeze(1, 2, 4)
    x = offsets.cut(3, 1, 2) + at_rest(windows[1], columns).unsqueeze(1, 2)
    y, x = (each.reshape(planes, taps, rows * columns) for each in (y, x))
    bottom, right = c.number(height, dtype), c.number(width, dtype)
    images = inputs["data"].reshape(planes, channels // fields, height, width)
    grid = stack([(x * 2 + 1) / right - 1, (y * 2 + 1) / bottom - 1], 3)
    if "mask" in inputs:
        values = images.op("GridSample", grid) * inputs["mask"].reshape(planes, 1, taps, rows * columns)
    else:
        inside = (y >= 0) & (y < bottom) & (x >= 0) & (x < right)
        values = images.op("GridSample", grid, padding_mode="border").where(inside.unsqueeze(1), 0)
    weight, bias = inputs["weight"].reshape(c.attrs.num_filter, -1, 1, 1), inputs.get("bias")
    return values.reshape(batch, channels * taps, rows, columns).op("Conv", weight, bias, group=c.attrs.num_group)
