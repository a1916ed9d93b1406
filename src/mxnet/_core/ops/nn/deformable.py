"""Convolutions whose taps are moved by learned offsets."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.bags import bilinear_taps, pixel_table, weighted_rows
from mxnet._core.kernels.precision import widened
from mxnet._core.ops.nn.windows import FILTERS_DOC, WINDOW_DOC, Layout, Window, fit_to_kernel, read_windows
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes, float_type, known, require

LayoutName = Literal["NCW", "NCHW", "NCDHW"]
_VALUES_AT_ONCE = 1 << 24

_INPUTS = """
data : NDArray or Symbol
    Of shape ``(batch, channels, height, width)``. The result has the shape that ``Convolution`` would give.
offset : NDArray or Symbol
    In pixels, of shape ``(batch, 2 * num_deformable_group * taps, output height, output width)``, where ``taps`` is
    the kernel's area.
"""
_WEIGHTS = """
weight : NDArray or Symbol
    Of shape ``(num_filter, channels / num_group, *kernel)``.
bias : NDArray or Symbol
    One value for each output channel.
num_deformable_group : int
    Splits the input channels into this many groups, each with offsets of its own.
layout : str
    None or ``NCHW``.
"""


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    require(len(attrs.kernel) == 2, f"kernel must be a height and a width, got {attrs.kernel}.")
    windows, layout = read_windows(attrs), Layout(attrs.layout, 2)
    filters, groups, fields = attrs.num_filter, attrs.num_group, attrs.num_deformable_group
    require(
        min(filters, groups, fields) > 0 and filters % groups == 0,
        f"num_filter ({filters}), num_group ({groups}) and num_deformable_group ({fields}) must be positive, and "
        "num_group must divide num_filter.",
    )
    if not known(data := shapes.inputs[0]):
        return
    batch, channels, space = layout.split(data)
    require(0 not in data[1:], f"data must have channels and pixels, got shape {data}.")
    require(
        channels % groups == 0 and channels % fields == 0,
        f"num_group ({groups}) and num_deformable_group ({fields}) must divide the data's {channels} channels.",
    )
    counts = [window.count(length) for window, length in zip(windows, space, strict=True)]
    taps = fields * math.prod(attrs.kernel)
    expected = {
        "offset": (batch, 2 * taps, *counts),
        "mask": (batch, taps, *counts),
        "weight": (filters, channels // groups, *attrs.kernel),
        "bias": (filters,),
    }
    for index, name in enumerate(shapes.names[1:], 1):
        shapes.input(index, expected[name])
    shapes.output(0, (batch, filters, *counts))


def _sampled_windows(data: Tensor, offset: Tensor, mask: Tensor | None, windows: Sequence[Window]) -> Tensor:
    """What each tap reads, as ``(images * output pixels, taps, channels)``."""
    batch, _, height, width = data.shape
    kernel = [window.size for window in windows]
    # The axes are image, row and column of the output, row and column of the tap, and field of offsets.
    y, x = offset.unflatten(1, (-1, *kernel, 2)).permute(4, 0, 5, 6, 2, 3, 1)
    fields = y.shape[-1]

    def at_rest(window: Window, count: int) -> Tensor:
        outputs, taps = (torch.arange(length, device=data.device) for length in (count, window.size))
        return outputs[:, None] * window.stride - window.pad + taps * window.dilate

    y = y + at_rest(windows[0], y.shape[1])[:, None, :, None, None]
    x = x + at_rest(windows[1], x.shape[2])[:, None, :, None]
    planes = torch.arange(batch * fields, device=data.device).view(batch, 1, 1, 1, 1, fields)
    if mask is None:
        inside = (y >= 0) & (y < height) & (x >= 0) & (x < width)
        taps = bilinear_taps(planes, y, x, inside, (height, width), "repeat")
    else:
        scale = mask.unflatten(1, (fields, *kernel)).permute(0, 4, 5, 2, 3, 1) * ((y > -1) & (x > -1))
        taps = bilinear_taps(planes, y, x, scale, (height, width), "zeros")
    values = weighted_rows(pixel_table(data.unflatten(1, (fields, -1))), *taps)
    return values.flatten(5).flatten(3, 4).flatten(0, 2)


def _convolve(
    data: Tensor, offset: Tensor, mask: Tensor | None, weight: Tensor, bias: Tensor | None, geometry: Attrs, groups: int
) -> Tensor:
    windows, space = read_windows(geometry), offset.shape[2:]
    filters = widened(weight).flatten(2).unflatten(0, (groups, -1)).permute(0, 3, 2, 1).flatten(1, 2)
    step = max(1, _VALUES_AT_ONCE // (math.prod(space) * groups * filters.shape[1]))
    images, offsets = widened(data).split(step), widened(offset).split(step)
    masks = [None] * len(images) if mask is None else widened(mask).split(step)
    results = []
    for group in zip(images, offsets, masks, strict=True):
        columns = _sampled_windows(*group, windows).unflatten(2, (groups, -1)).permute(2, 0, 1, 3).flatten(2)
        results.append((columns @ filters).transpose(0, 1).flatten(1))
    result = torch.cat(results) if bias is None else torch.cat(results) + bias
    return result.view(len(data), *space, len(weight)).permute(0, 3, 1, 2).to(data.dtype)


@op(
    "_contrib_DeformableConvolution",
    shape=_shape,
    complete=fit_to_kernel,
    dtype=float_type,
    inputs=lambda attrs: ("data", "offset", "weight", "bias")[: 4 - attrs.no_bias],
)
@fill_doc(inputs=_INPUTS, weights=_WEIGHTS, window_doc=WINDOW_DOC, filters_doc=FILTERS_DOC)
def deformable_convolution(
    data: Tensor,
    offset: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    kernel: Ints,
    stride: Ints = (),
    dilate: Ints = (),
    pad: Ints = (),
    num_filter: int,
    num_group: int = 1,
    num_deformable_group: int = 1,
    workspace: int = 1024,
    no_bias: bool = False,
    layout: LayoutName | None = None,
) -> Tensor:
    """A 2-D convolution whose taps read the data bilinearly, at places moved by ``offset``.

    The channels of ``offset`` hold a y and an x for each deformable group and tap. A tap outside the data reads 0.

    Parameters
    ----------
    {inputs}
    {weights}
    {window_doc}
    {filters_doc}
    """
    geometry = Attrs(kernel=kernel, stride=stride, dilate=dilate, pad=pad)
    return _convolve(data, offset, None, weight, bias, geometry, num_group)


@op(
    "_contrib_ModulatedDeformableConvolution",
    shape=_shape,
    complete=fit_to_kernel,
    dtype=float_type,
    inputs=lambda attrs: ("data", "offset", "mask", "weight", "bias")[: 5 - attrs.no_bias],
)
@fill_doc(inputs=_INPUTS, weights=_WEIGHTS, window_doc=WINDOW_DOC, filters_doc=FILTERS_DOC)
def modulated_deformable_convolution(
    data: Tensor,
    offset: Tensor,
    mask: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    kernel: Ints,
    stride: Ints = (),
    dilate: Ints = (),
    pad: Ints = (),
    num_filter: int,
    num_group: int = 1,
    num_deformable_group: int = 1,
    workspace: int = 1024,
    no_bias: bool = False,
    im2col_step: int = 64,
    layout: LayoutName | None = None,
) -> Tensor:
    """``DeformableConvolution`` with each tap multiplied by ``mask``. Data fades to 0 over one pixel at its edge.

    Parameters
    ----------
    {inputs}
    mask : NDArray or Symbol
        A factor for each tap, in the shape of ``offset`` with half its channels.
    {weights}
    {window_doc}
    {filters_doc}
    im2col_step : int
        Has no effect.
    """
    geometry = Attrs(kernel=kernel, stride=stride, dilate=dilate, pad=pad)
    return _convolve(data, offset, mask, weight, bias, geometry, num_group)
