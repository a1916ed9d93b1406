"""Pools regions of interest into grids of bins. A row of ``rois`` starts with the index of its image."""

from __future__ import annotations

import math
from typing import Literal, NamedTuple

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels import division
from mxnet._core.kernels.bags import Taps, bilinear_taps, pixel_table, pool_grids, weighted_rows
from mxnet._core.kernels.precision import widened
from mxnet._core.kernels.transfers import upload
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, ShapeRule, Shapes, float_type, known, require, show

_REGIONS = """
data : NDArray or Symbol
    Feature maps, of shape ``(batch, channels, height, width)``.
rois : NDArray or Symbol
    One row for each region: the number of its image, and then its box in the image's pixels.
spatial_scale : float
    Takes the image's pixels to those of ``data``: 1 / 16 for a stride of 16. At most 1.
"""
_GRID = """
pooled_size : tuple of int
    The number of bins down and across. The result has the shape ``(regions, channels, *pooled_size)``.
"""


class _Regions(NamedTuple):
    images: Tensor  # 0 for an ignored region
    used: Tensor
    fields: Tensor


def _read_regions(rois: Tensor, batch: int, *, strict: bool = True) -> _Regions:
    """A negative image marks a region to ignore. So does one past the batch, unless ``strict``."""
    rois = widened(rois.detach())
    images = rois[:, 0].trunc()
    if strict and not (images < batch).all():
        require(False, f"the first column of rois must name one of the {batch} images, got {images.max().item():g}.")
    used = (images >= 0) & (images < batch) & rois.isfinite().all(1)
    rois = torch.where(used[:, None], rois, 0)
    return _Regions(rois[:, 0].long(), used, rois[:, 1:])


def _rounded(values: Tensor) -> Tensor:
    """Halves go away from zero."""
    whole = values.trunc()
    return whole + (2 * (values - whole)).trunc()


def _per_bin(size: Ints, *values: Tensor) -> list[Tensor]:
    """Each value, which broadcasts to ``(regions, *size)``, as a vector over all bins."""
    return [each.expand(-1, *size).flatten() for each in values]


def _as_maps(bins: Tensor, size: Ints, like: Tensor) -> Tensor:
    return bins.unflatten(0, (len(bins) // math.prod(size), *size)).permute(0, 3, 1, 2).to(like.dtype)


def _sensitive_table(data: Tensor, parts: int, classes: int = 1) -> Tensor:
    """A table with a plane for each image, class and part, from channels in the order class, output, part."""
    return pixel_table(widened(data).unflatten(1, (classes, -1, parts)).transpose(2, 3))


def _parts(size: int, groups: int, device: torch.device) -> Tensor:
    """Which of ``groups`` by ``groups`` parts each bin lies in."""
    along = torch.arange(size, device=device) * groups // size
    return along[:, None] * groups + along


def _data_and_count(shapes: Shapes, attrs: Attrs, columns: int) -> tuple[Shape, int]:
    require(
        0 <= attrs.spatial_scale <= 1,
        f"spatial_scale must lie in [0, 1], got {attrs.spatial_scale:g}. For a stride of 16 pixels, pass 1 / 16.",
    )
    shapes.input(0, (UNKNOWN,) * 4)
    shapes.input(1, (UNKNOWN, columns))
    data, rois = shapes.inputs[0] or (), shapes.inputs[1] or ()
    require(0 not in data, f"data must not be empty, got shape {show(data)}.")
    return data, rois[0]


def _pooled_shape(columns: int) -> ShapeRule:
    def rule(shapes: Shapes, attrs: Attrs) -> None:
        size = attrs.pooled_size
        require(len(size) == 2 and min(size) > 0, f"pooled_size must be a positive height and width, got {size}.")
        (_, channels, _, _), count = _data_and_count(shapes, attrs, columns)
        if getattr(attrs, "position_sensitive", False) and channels != UNKNOWN:
            bins = math.prod(size)
            require(channels % bins == 0, f"the {bins} bins must divide the data's {channels} channels.")
            channels //= bins
        shapes.output(0, (count, channels, *size))

    return rule


def _aligned_bins(
    table: Tensor,
    space: tuple[int, int],
    planes: Tensor,
    used: Tensor,
    corner: Tensor,
    extent: Tensor,
    size: Ints,
    ratio: int,
    turn: Tensor | None = None,
) -> Tensor:
    """The mean of evenly spread bilinear samples in each bin.

    ``corner`` and ``extent`` hold ``(x, y)``. Rows of ``turn`` are a cosine, a sine and the centre to move to.
    """
    step = extent / upload(torch.tensor(size[::-1]).to(extent.dtype), extent.device)
    grid = (torch.full_like(step, ratio) if ratio > 0 else step.ceil().clamp(min=0)) * used[:, None]
    row, column = (torch.arange(length, device=table.device) for length in size)
    left = corner[:, 0, None, None] + column * step[:, 0, None, None]
    top = corner[:, 1, None, None] + row[:, None] * step[:, 1, None, None]
    per_region = torch.cat([step, grid], 1)[..., None, None].unbind(1)
    planes, *geometry = _per_bin(size, planes, left, top, *per_region)

    def taps(bins: Tensor, rows: Tensor, columns: Tensor) -> Taps:
        x, y, width, height, across, down = (each.index_select(0, bins) for each in geometry)
        x, y = x + (columns + 0.5) * width / across, y + (rows + 0.5) * height / down
        if turn is not None:
            cos, sin, centre_x, centre_y = turn.index_select(0, bins // math.prod(size)).unbind(1)
            x, y = x * cos + y * sin + centre_x, y * cos - x * sin + centre_y
        near = (y >= -1) & (y <= space[0]) & (x >= -1) & (x <= space[1])
        return bilinear_taps(planes.index_select(0, bins), y, x, near / (across * down), space, "repeat")

    return pool_grids(table, geometry[5], geometry[4], taps, "sum")


@op("_contrib_ROIAlign", shape=_pooled_shape(5), dtype=float_type)
@fill_doc(regions=_REGIONS, grid=_GRID)
def roi_align(
    data: Tensor,
    rois: Tensor,
    *,
    pooled_size: Ints,
    spatial_scale: float,
    sample_ratio: int = -1,
    position_sensitive: bool = False,
    aligned: bool = False,
) -> Tensor:
    """The mean of bilinear samples in each bin of each region ``(image, left, top, right, bottom)``.

    A region whose image is negative gives zeros.

    Parameters
    ----------
    {regions}
    {grid}
    sample_ratio : int
        The number of samples each way in a bin. Below 1, it is about one per pixel.
    position_sensitive : bool
        Let each bin read channels of its own, which divides the channels by the number of bins.
    aligned : bool
        Put the centres of pixels at halves, and allow regions smaller than a pixel.
    """
    images, used, boxes = _read_regions(rois, len(data))
    boxes = boxes * spatial_scale - (0.5 if aligned else 0)
    extent = boxes[:, 2:] - boxes[:, :2]
    parts = math.prod(pooled_size) if position_sensitive else 1
    planes = images[:, None, None] * parts
    if position_sensitive:
        planes = planes + torch.arange(parts, device=data.device).view(pooled_size)
    table, space = _sensitive_table(data, parts), (data.shape[2], data.shape[3])
    extent = extent if aligned else extent.clamp(min=1)
    bins = _aligned_bins(table, space, planes, used, boxes[:, :2], extent, pooled_size, sample_ratio)
    return _as_maps(bins, pooled_size, data)


@op("_contrib_RROIAlign", shape=_pooled_shape(6), dtype=float_type)
@fill_doc(regions=_REGIONS, grid=_GRID)
def rotated_roi_align(
    data: Tensor, rois: Tensor, *, pooled_size: Ints, spatial_scale: float, sampling_ratio: int = -1
) -> Tensor:
    """``ROIAlign`` for regions ``(image, x, y, width, height, degrees)``, turned anticlockwise about their centre.

    Parameters
    ----------
    {regions}
    {grid}
    sampling_ratio : int
        The number of samples each way in a bin. Below 1, it is about one per pixel.
    """
    images, used, fields = _read_regions(rois, len(data))
    extent, angle = (fields[:, 2:4] * spatial_scale).clamp(min=1), fields[:, 4:].deg2rad()
    turn = torch.cat([angle.cos(), angle.sin(), fields[:, :2] * spatial_scale], 1)
    table, space = pixel_table(widened(data)), (data.shape[2], data.shape[3])
    planes = images[:, None, None]
    bins = _aligned_bins(table, space, planes, used, -extent / 2, extent, pooled_size, sampling_ratio, turn)
    return _as_maps(bins, pooled_size, data)


def _edges(extent: Tensor, size: Ints) -> tuple[Tensor, Tensor]:
    """The distances from each region's corner to the edges of its bins: down, and across."""
    down, across = (torch.arange(length + 1, device=extent.device) for length in size)
    return down * division.divide(extent[:, 1:], size[0]), across * division.divide(extent[:, :1], size[1])


def _whole_pixel_bins(
    table: Tensor, space: Ints, planes: Tensor, used: Tensor, y: Tensor, x: Tensor, mode: Literal["mean", "max"]
) -> Tensor:
    """Pools every pixel that a bin touches. ``y`` and ``x`` are ``(regions, bins, 2)``: whole starts and ends."""
    top, bottom = (y.clamp(0, space[0]) * used[:, None, None]).long()[:, :, None].unbind(-1)
    left, right = x.clamp(0, space[1]).long()[:, None].unbind(-1)
    first = (planes * space[0] + top) * space[1] + left
    first, heights, widths = _per_bin(first.shape[1:], first, bottom - top, right - left)

    def taps(bins: Tensor, rows: Tensor, columns: Tensor) -> Taps:
        return (first.index_select(0, bins) + rows * space[1] + columns)[:, None], None

    return pool_grids(table, heights, widths, taps, mode)


def _covering(edges: Tensor) -> Tensor:
    return torch.stack([edges[:, :-1].floor(), edges[:, 1:].ceil()], -1)


@op("ROIPooling", shape=_pooled_shape(5), dtype=float_type)
@fill_doc(regions=_REGIONS, grid=_GRID)
def roi_pooling(data: Tensor, rois: Tensor, *, pooled_size: Ints, spatial_scale: float) -> Tensor:
    """The maximum in each bin of each region ``(image, left, top, right, bottom)``, rounded to whole pixels.

    A bin outside the data gives 0, and so does a region whose image is not in the batch.

    Parameters
    ----------
    {regions}
    {grid}
    """
    images, used, boxes = _read_regions(rois, len(data), strict=False)
    boxes = _rounded(boxes * spatial_scale)
    down, across = _edges((boxes[:, 2:] - boxes[:, :2] + 1).clamp(min=1), pooled_size)
    y, x = _covering(down) + boxes[:, 1, None, None], _covering(across) + boxes[:, 0, None, None]
    bins = _whole_pixel_bins(pixel_table(widened(data)), data.shape[2:], images[:, None, None], used, y, x, "max")
    return _as_maps(bins, pooled_size, data)


def _sensitive_shape(shapes: Shapes, attrs: Attrs) -> None:
    size, groups, outputs = attrs.pooled_size, attrs.group_size or attrs.pooled_size, attrs.output_dim
    require(
        min(size, groups, outputs) > 0,
        f"pooled_size, group_size and output_dim must be positive, got {size}, {groups} and {outputs}.",
    )
    (_, channels, _, _), count = _data_and_count(shapes, attrs, 5)
    require(
        channels == UNKNOWN or channels >= outputs * groups**2,
        f"data must have output_dim * group_size ** 2 = {outputs * groups**2} channels, got {channels}.",
    )
    shapes.output(0, (count, outputs, size, size))


def _rounded_outwards(boxes: Tensor, scale: float, shift: float = 0) -> tuple[Tensor, Tensor]:
    """The corner and the extent of boxes whose coordinates are first rounded to the image's pixels."""
    boxes = _rounded(boxes)
    corner = boxes[:, :2] * scale - shift
    return corner, ((boxes[:, 2:] + 1) * scale - shift - corner).clamp(min=0.1)


@op("_contrib_PSROIPooling", shape=_sensitive_shape, dtype=float_type)
@fill_doc(regions=_REGIONS)
def sensitive_roi_pooling(
    data: Tensor, rois: Tensor, *, spatial_scale: float, output_dim: int, pooled_size: int, group_size: int = 0
) -> Tensor:
    """The mean in each bin of each region, where each of ``group_size`` squared parts reads channels of its own.

    A row of ``rois`` is ``(image, left, top, right, bottom)``. The result has the shape
    ``(regions, output_dim, pooled_size, pooled_size)``.

    Parameters
    ----------
    {regions}
    output_dim : int
        The number of output channels. ``data`` needs ``output_dim * group_size ** 2``.
    pooled_size : int
        The number of bins each way.
    group_size : int
        The number of parts each way. 0 means ``pooled_size``.
    """
    groups, size = group_size or pooled_size, (pooled_size, pooled_size)
    images, used, boxes = _read_regions(rois, len(data))
    corner, extent = _rounded_outwards(boxes, spatial_scale)
    down, across = _edges(extent, size)
    table = _sensitive_table(data[:, : output_dim * groups**2], groups**2)
    planes = images[:, None, None] * groups**2 + _parts(pooled_size, groups, data.device)
    y, x = _covering(down + corner[:, 1:]), _covering(across + corner[:, :1])
    return _as_maps(_whole_pixel_bins(table, data.shape[2:], planes, used, y, x, "mean"), size, data)


def _deformable_shape(shapes: Shapes, attrs: Attrs) -> None:
    _sensitive_shape(shapes, attrs)
    require(attrs.sample_per_part > 0, f"sample_per_part must be at least 1, got {attrs.sample_per_part}.")
    require(attrs.part_size >= 0, f"part_size must not be negative, got {attrs.part_size}.")
    if not attrs.no_trans and known(trans := shapes.inputs[2]) and known(rois := shapes.inputs[1]):
        parts = attrs.part_size or attrs.pooled_size
        require(
            len(trans) == 4 and trans[0] >= rois[0] and trans[2:] == (parts, parts),
            f"trans must have the shape ({rois[0]}, 2 * classes, {parts}, {parts}), got {trans}.",
        )
        require(
            trans[1] > 0 and trans[1] % 2 == 0 and attrs.output_dim % (trans[1] // 2) == 0,
            f"trans must have two channels per class, and the classes must divide output_dim ({attrs.output_dim}), "
            f"got {trans[1]} channels.",
        )


@op(
    "_contrib_DeformablePSROIPooling",
    shape=_deformable_shape,
    dtype=float_type,
    inputs=lambda attrs: ("data", "rois") if attrs.no_trans else ("data", "rois", "trans"),
)
@fill_doc(regions=_REGIONS)
def deformable_sensitive_roi_pooling(
    data: Tensor,
    rois: Tensor,
    trans: Tensor | None = None,
    *,
    spatial_scale: float,
    output_dim: int,
    group_size: int,
    pooled_size: int,
    part_size: int = 0,
    sample_per_part: int = 1,
    trans_std: float = 0,
    no_trans: bool = False,
) -> Tensor:
    """``PSROIPooling`` on bilinear samples, with each bin shifted by ``trans * trans_std`` of its region's size.

    ``trans`` holds an x and a y for each region, class and part. Samples outside the data are left out of the mean.

    A row of ``rois`` is ``(image, left, top, right, bottom)``. The result has the shape
    ``(regions, output_dim, pooled_size, pooled_size)``.

    Parameters
    ----------
    {regions}
    trans : NDArray or Symbol
        The shifts, of shape ``(regions, 2 * classes, part_size, part_size)``.
    output_dim : int
        The number of output channels. ``data`` needs ``output_dim * group_size ** 2``.
    group_size : int
        The number of parts each way. 0 means ``pooled_size``.
    pooled_size : int
        The number of bins each way.
    part_size : int
        The number of shifts each way. 0 means ``pooled_size``.
    sample_per_part : int
        The number of samples each way in a bin.
    trans_std : float
        Multiplies the shifts.
    no_trans : bool
        Take no ``trans`` input, and shift nothing.
    """
    groups, device, (height, width) = group_size or pooled_size, data.device, data.shape[2:]
    images, used, boxes = _read_regions(rois, len(data))
    # The axes are region, class, row and column of the bin, and row and column of the sample.
    corner, extent = (each[:, None, :, None, None] for each in _rounded_outwards(boxes, spatial_scale, 0.5))
    along = torch.arange(pooled_size, device=device)
    bin_size = division.divide(extent, pooled_size)
    starts = torch.stack(torch.meshgrid(along, along, indexing="xy")) * bin_size + corner
    classes = 1
    if trans is not None:
        classes, parts = trans.shape[1] // 2, _parts(pooled_size, part_size or pooled_size, device)
        shifts = widened(trans[: len(rois)]).flatten(2)[:, :, parts].unflatten(1, (classes, 2))
        starts = starts + shifts * trans_std * extent
    spacing = division.divide(bin_size, sample_per_part)[..., None]
    places = starts[..., None] + torch.arange(sample_per_part, device=device) * spacing
    x, y = places[:, :, 0, :, :, None, :], places[:, :, 1, :, :, :, None]
    inside = (x >= -0.5) & (x <= width - 0.5) & (y >= -0.5) & (y <= height - 0.5) & used.view(-1, 1, 1, 1, 1, 1)
    shares = inside.to(x.dtype) / inside.sum((4, 5), keepdim=True).clamp(min=1)
    planes = (images[:, None] * classes + torch.arange(classes, device=device))[..., None, None] * groups**2
    planes = (planes + _parts(pooled_size, groups, device))[..., None, None]
    indices, weights = bilinear_taps(planes, y, x, shares, (height, width), "repeat")
    table = _sensitive_table(data[:, : output_dim * groups**2], groups**2, classes)
    return weighted_rows(table, indices.flatten(4), weights.flatten(4)).movedim(4, 2).flatten(1, 2).to(data.dtype)
