"""Spatial transformers and optical flow: sampling grids, bilinear sampling, and the correlation of two images."""

from __future__ import annotations

import itertools
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.kernels.precision import widened
from mxnet._core.kernels.transfers import upload
from mxnet._core.ops.nn.windows import first_values, pad_space
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, float_type, known, require, show


def _images(shapes: Shapes) -> tuple[int, int]:
    """The batch size and the channels of the first input."""
    shapes.input(0, (UNKNOWN,) * 4)
    data = shapes.inputs[0] or ()
    require(0 not in data[2:], f"{shapes.names[0]} must have at least one pixel, got shape {show(data)}.")
    return data[0], data[1]


def _target(attrs: Attrs) -> Ints:
    size: Ints = attrs.target_shape
    require(len(size) == 2 and min(size) > 0, f"target_shape must be a positive height and width, got {size}.")
    return size


def _sampler_shape(shapes: Shapes, attrs: Attrs) -> None:
    batch, channels = _images(shapes)
    shapes.input(1, (batch, 2, UNKNOWN, UNKNOWN))
    grid = shapes.inputs[1] or ()
    shapes.output(0, (grid[0], channels, *grid[2:]))


@op("BilinearSampler", shape=_sampler_shape, dtype=float_type)
def bilinear_sampler(data: Tensor, grid: Tensor, *, cudnn_off: bool | None = None) -> Tensor:
    """Reads ``data`` at the places in ``grid``, whose two channels are x and y.

    -1 and 1 are the centres of the first and the last pixel. Around the data there are zeros.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, height, width)``.
    grid : NDArray or Symbol
        Of shape ``(batch, 2, rows, columns)``. The result has the shape ``(batch, channels, rows, columns)``.
    cudnn_off : bool
        Has no effect.
    """
    return F.grid_sample(widened(data), widened(grid).permute(0, 2, 3, 1), align_corners=True).to(data.dtype)


def _grid_shape(shapes: Shapes, attrs: Attrs) -> None:
    if attrs.transform_type == "warp":
        shapes.input(0, (UNKNOWN, 2, UNKNOWN, UNKNOWN))
        shapes.unify()
    else:
        shapes.input(0, (UNKNOWN, 6))
        shapes.output(0, ((shapes.inputs[0] or ())[0], 2, *_target(attrs)))


@op("GridGenerator", shape=_grid_shape, dtype=float_type, complete=first_values(2, "target_shape"))
def grid_generator(data: Tensor, *, transform_type: Literal["affine", "warp"], target_shape: Ints = (0, 0)) -> Tensor:
    """A grid for ``BilinearSampler``.

    For ``affine``, each row of ``data`` is a 2 by 3 matrix that maps the target's ``(x, y, 1)`` to the source. For
    ``warp``, ``data`` is a flow in pixels, x and then y.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, 6)`` for ``affine``, and ``(batch, 2, height, width)`` for ``warp``.
    transform_type : {'affine', 'warp'}
        What ``data`` holds.
    target_shape : tuple of int
        For ``affine``, the height and the width of the grid, which has the shape ``(batch, 2, height, width)``.
    """
    wide = widened(data)
    height, width = target_shape if transform_type == "affine" else data.shape[2:]
    y, x = (torch.arange(length, dtype=wide.dtype) for length in (height, width))
    pixels = upload(torch.stack(torch.meshgrid(x, y, indexing="xy")), data.device)
    radii = torch.tensor([max(width - 1, 1) / 2, max(height - 1, 1) / 2]).to(wide.dtype)
    radii = upload(radii, data.device).view(2, 1, 1)
    if transform_type == "warp":
        return ((wide + pixels) / radii - 1).to(data.dtype)
    matrices = wide.unflatten(1, (2, 3))
    places = matrices[..., :2] @ (pixels / radii - 1).flatten(1) + matrices[..., 2:]
    return places.unflatten(2, (height, width)).to(data.dtype)


def _transformer_shape(shapes: Shapes, attrs: Attrs) -> None:
    batch, channels = _images(shapes)
    shapes.input(1, (batch, 6))
    shapes.output(0, (batch, channels, *_target(attrs)))


@op("SpatialTransformer", shape=_transformer_shape, dtype=float_type, complete=first_values(2, "target_shape"))
def spatial_transformer(
    data: Tensor,
    loc: Tensor,
    *,
    target_shape: Ints = (0, 0),
    transform_type: Literal["affine"],
    sampler_type: Literal["bilinear"],
    cudnn_off: bool | None = None,
) -> Tensor:
    """``BilinearSampler`` on the grid that ``GridGenerator`` makes from the affine matrices in ``loc``.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, height, width)``.
    loc : NDArray or Symbol
        Of shape ``(batch, 6)``: a 2 by 3 matrix that maps the target's ``(x, y, 1)`` to the source, both from -1 to 1.
    target_shape : tuple of int
        The height and the width of the result.
    transform_type, sampler_type
        Must be ``affine`` and ``bilinear``.
    cudnn_off : bool
        Has no effect.
    """
    grid = grid_generator(widened(loc), transform_type=transform_type, target_shape=target_shape)
    return bilinear_sampler(data, grid)


def _correlation_shape(shapes: Shapes, attrs: Attrs) -> None:
    size, reach = attrs.kernel_size, attrs.max_displacement
    require(size > 0 and size % 2, f"kernel_size must be odd and positive, got {size}.")
    for name, least in (("max_displacement", 0), ("pad_size", 0), ("stride1", 1), ("stride2", 1)):
        require(getattr(attrs, name) >= least, f"{name} must be at least {least}, got {getattr(attrs, name)}.")
    _images(shapes)
    shapes.unify(outputs=())
    if known(data := shapes.inputs[0]):
        room = [length + 2 * (attrs.pad_size - reach) - size for length in data[2:]]
        require(
            min(room) >= 0,
            f"the kernel and its displacements span {size + 2 * reach} pixels, but the data has shape {data}, with "
            f"{attrs.pad_size} of padding on each side. Raise pad_size or lower max_displacement.",
        )
        shifts = 2 * (reach // attrs.stride2) + 1
        shapes.output(0, (data[0], shifts**2, *(each // attrs.stride1 + 1 for each in room)))


def _distance(first: Tensor, second: Tensor) -> Tensor:
    # Unlike abs(), this has MXNet's gradient at 0, and keeps one byte per element for it.
    difference = first - second
    return torch.where(difference >= 0, difference, -difference)


@op("Correlation", shape=_correlation_shape, dtype=float_type)
def correlation(
    data1: Tensor,
    data2: Tensor,
    *,
    kernel_size: int = 1,
    max_displacement: int = 1,
    stride1: int = 1,
    stride2: int = 1,
    pad_size: int = 0,
    is_multiply: bool = True,
) -> Tensor:
    """Compares patches of ``data1`` with displaced patches of ``data2``, with one output channel per displacement.

    The result has ``(2 * (max_displacement // stride2) + 1) ** 2`` channels.

    Parameters
    ----------
    data1, data2 : NDArray or Symbol
        Of one shape, ``(batch, channels, height, width)``.
    kernel_size : int
        The side of a patch, an odd number of pixels.
    max_displacement : int
        The largest displacement along each axis, in pixels.
    stride1 : int
        The distance between patches.
    stride2 : int
        The distance between displacements.
    pad_size : int
        The margin of zeros around both inputs.
    is_multiply : bool
        Give the mean product, or else the mean absolute difference.
    """
    margins = (pad_size - max_displacement,) * 2
    first = pad_space(widened(data1), margins, margins)
    second = pad_space(widened(data2), (pad_size,) * 2, (pad_size,) * 2)
    height, width = first.shape[2:]
    starts = range(max_displacement % stride2, 2 * max_displacement + 1, stride2)
    compare = torch.mul if is_multiply else _distance
    maps = [
        compare(first, second[:, :, top : top + height, left : left + width]).mean(1)
        for top, left in itertools.product(starts, starts)
    ]
    return F.avg_pool2d(torch.stack(maps, 1), kernel_size, stride1).to(data1.dtype)
