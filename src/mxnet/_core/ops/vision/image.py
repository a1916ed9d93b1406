"""Operators on the layout and geometry of images: (height, width, channels), or a batch of them."""

from __future__ import annotations

import functools

import numpy as np
import torch
from torch import Tensor

from mxnet._core import rng
from mxnet._core.dtypes import accumulator
from mxnet._core.images import opencv
from mxnet._core.kernels import division
from mxnet._core.registry.attributes import Attrs, Floats, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, Types, forward, require, show

_OPENCV_TYPES = (torch.uint8, torch.float32, torch.float64)


def check_image(shape: Shape, layout: str = "height, width, channels") -> None:
    require(len(shape) in (3, 4), f"data must have shape ({layout}), or be a batch of such, got {show(shape)}.")


def draw_uniform(low: float, high: float, device: torch.device) -> float:
    return low + (high - low) * torch.rand((), device=device, generator=rng.generator(device)).item()


def _same_image(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify()
    if (data := shapes.inputs[0]) is not None:
        check_image(data)


def _channels_first(attrs: Attrs, data: Shape) -> Shape:
    check_image(data)
    return *data[:-3], data[-1], *data[-3:-1]


def _to_float32(types: Types, attrs: Attrs) -> None:
    types.output(0, torch.float32)


@op("_image_to_tensor", shape=forward(_channels_first), dtype=_to_float32)
def to_tensor(data: Tensor) -> Tensor:
    """An image or a batch with its channels before its height and width, as float32 divided by 255.

    Parameters
    ----------
    data : NDArray or Symbol
        An image of shape ``(height, width, channels)``, or a batch of them.

    Examples
    --------
    >>> mx.nd.image.to_tensor(mx.nd.full((1, 2, 1), 255, dtype="uint8")).asnumpy().tolist()
    [[[1.0, 1.0]]]
    """
    planes = data.movedim(-1, -3).to(torch.float32, copy=True, memory_format=torch.contiguous_format)
    return division.divide_in_place(planes, 255)


def _normalized_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify()
    if (data := shapes.inputs[0]) is not None:
        check_image(data, "channels, height, width")
        for name in "mean", "std":
            count = len(getattr(attrs, name))
            require(
                count == 1 or data[-3] in (count, UNKNOWN),
                f"{name} must have one value, or one for each of the {data[-3]} channels, got {count}. "
                "The channels come before the height and width, as to_tensor leaves them.",
            )


@functools.lru_cache(maxsize=64)
def _per_channel(values: tuple[float, ...], dtype: torch.dtype, device: torch.device) -> Tensor:
    return torch.tensor(values, dtype=dtype).view(-1, 1, 1).to(device)


@op("_image_normalize", shape=_normalized_shape)
def normalize(data: Tensor, *, mean: Floats = (0.0,), std: Floats = (1.0,)) -> Tensor:
    """``(data - mean) / std``, channel by channel.

    Parameters
    ----------
    data : NDArray or Symbol
        An image of shape ``(channels, height, width)``, as ``to_tensor`` gives it, or a batch of them.
    mean, std : tuple of float
        Each is one number, or one for each channel.

    Examples
    --------
    >>> mx.nd.image.normalize(mx.nd.array([[[1, 5]]]), mean=3, std=2).asnumpy().tolist()
    [[[-1.0, 1.0]]]
    """
    dtype = accumulator(data.dtype) if data.is_floating_point() else torch.float32
    return (data - _per_channel(mean, dtype, data.device)).div_(_per_channel(std, dtype, data.device)).to(data.dtype)


def _new_size(height: int, width: int, size: Ints, keep_ratio: bool) -> tuple[int, int]:
    if len(size) == 1 and keep_ratio:
        return height * size[0] // min(height, width), width * size[0] // min(height, width)
    return size[-1], size[0]


def _resized_shape(attrs: Attrs, data: Shape) -> Shape:
    check_image(data)
    size = attrs.size
    require(len(size) in (1, 2) and min(size) > 0, f"size must be a positive number or (width, height), got {size}.")
    require(0 <= attrs.interp <= 4, f"interp must be between 0 and 4, got {attrs.interp}.")
    require(min(data) > 0, f"an empty image cannot be resized, got shape {data}.")
    return *data[:-3], *_new_size(data[-3], data[-2], size, attrs.keep_ratio), data[-1]


@op("_image_resize", shape=forward(_resized_shape))
def resize(data: Tensor, *, size: Ints = (), keep_ratio: bool = False, interp: int = 1) -> Tensor:
    """An image or a batch at another size. OpenCV computes it, without a gradient.

    Parameters
    ----------
    data : NDArray or Symbol
        An image of shape ``(height, width, channels)``, or a batch of them.
    size : tuple of int
        ``(width, height)``, or one number for both.
    keep_ratio : bool
        Take a single number as the shorter side, and scale the other to match.
    interp : int
        0 for nearest, 1 bilinear, 2 bicubic, 3 area and 4 Lanczos.
    """
    height, width = _new_size(data.shape[-3], data.shape[-2], size, keep_ratio)
    pixels = data.detach().cpu()
    values = (pixels if data.dtype in _OPENCV_TYPES else pixels.float()).contiguous().numpy()
    if data.dim() == 3:
        resized = opencv.resize(values, width, height, interp)
    else:
        resized = np.stack([opencv.resize(each, width, height, interp) for each in values])
    return torch.from_numpy(resized).to(data.dtype).to(data.device)


def _cropped_shape(attrs: Attrs, data: Shape) -> Shape:
    check_image(data)
    x, y, width, height = attrs.x, attrs.y, attrs.width, attrs.height
    require(
        0 <= x < x + width <= data[-2] and 0 <= y < y + height <= data[-3],
        f"the crop must lie within the image's {data[-2]} × {data[-3]} pixels, got {width} × {height} at ({x}, {y}).",
    )
    return *data[:-3], height, width, data[-1]


@op("_image_crop", shape=forward(_cropped_shape), may_alias=True)
def crop(data: Tensor, *, x: int, y: int, width: int, height: int) -> Tensor:
    """The ``width`` by ``height`` pixels from column ``x`` and row ``y``, of an image or a batch.

    Parameters
    ----------
    data : NDArray or Symbol
        An image of shape ``(height, width, channels)``, or a batch of them.
    x, y : int
        The column and the row of the top left corner.
    width, height : int
        The size of the window, which must lie within the image.
    """
    return data[..., y : y + height, x : x + width, :]


@op("_image_flip_left_right", shape=_same_image)
def flip_left_right(data: Tensor) -> Tensor:
    """The image with its columns reversed.

    Parameters
    ----------
    data : NDArray or Symbol
        An image of shape ``(height, width, channels)``, or a batch of them.
    """
    return data.flip(-2)


@op("_image_flip_top_bottom", shape=_same_image)
def flip_top_bottom(data: Tensor) -> Tensor:
    """The image with its rows reversed.

    Parameters
    ----------
    data : NDArray or Symbol
        An image of shape ``(height, width, channels)``, or a batch of them.
    """
    return data.flip(-3)


@op("_image_random_flip_left_right", shape=_same_image, random=True, may_alias=True)
def random_flip_left_right(data: Tensor) -> Tensor:
    """The image, half of the time with its columns reversed.

    One draw decides for a whole batch.

    Parameters
    ----------
    data : NDArray or Symbol
        An image of shape ``(height, width, channels)``, or a batch of them.
    """
    return flip_left_right(data) if draw_uniform(0, 1, data.device) < 0.5 else data


@op("_image_random_flip_top_bottom", shape=_same_image, random=True, may_alias=True)
def random_flip_top_bottom(data: Tensor) -> Tensor:
    """The image, half of the time with its rows reversed.

    One draw decides for a whole batch.

    Parameters
    ----------
    data : NDArray or Symbol
        An image of shape ``(height, width, channels)``, or a batch of them.
    """
    return flip_top_bottom(data) if draw_uniform(0, 1, data.device) < 0.5 else data
