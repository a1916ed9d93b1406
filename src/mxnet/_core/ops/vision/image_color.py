"""Operators on the colours of one RGB or grey image, (height, width, 3 or 1), with values from 0 to 255."""

from __future__ import annotations

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mxnet._core import rng
from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels import division
from mxnet._core.ops.nn.windows import first_values
from mxnet._core.ops.vision.image import draw_uniform
from mxnet._core.registry.attributes import Attrs, Floats
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, require, show

_LUMA = (0.299, 0.587, 0.114)  # ITU-R BT.601
# The principal components of ImageNet's colours, one in each row, each times its standard deviation.
_LIGHTING = (
    (-31.473551, -32.211166, -32.366455),
    (3.4478447, -0.021573, -3.3308711),
    (0.46023321, -0.93447202, 0.4825044),
)

_IMAGE = """
data : NDArray or Symbol
    One RGB or grey image of shape ``(height, width, 3 or 1)``, with values from 0 to 255. The result has its type,
    and uint8 saturates.
"""
_FACTORS = """
min_factor : float
    The lower end of the uniform draw, at least 0. A factor of 1 changes nothing.
max_factor : float
    The upper end of the draw.
"""


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify()
    if (data := shapes.inputs[0]) is not None:
        is_image = len(data) == 3 and data[-1] in (1, 3, UNKNOWN)
        require(is_image, f"data must have shape (height, width, 1 or 3 channels), got {show(data)}.")
    for name, value in vars(attrs).items():
        if name == "alpha":
            require(len(value) == 3, f"alpha must have three values, got {value}.")
        else:
            require(value >= 0, f"{name} must be 0 or more, got {value:g}.")


def _changed(data: Tensor, change: Callable[..., Tensor], amount: float | Sequence[float]) -> Tensor:
    """``change`` in floating point, and the result in the image's own type. Bytes saturate."""
    values = change(data if data.dtype is torch.float64 else data.float(), amount)
    return (values.clamp(0, 255) if data.dtype is torch.uint8 else values).to(data.dtype)


def _grey(image: Tensor) -> Tensor:
    return image if image.shape[-1] == 1 else (image @ image.new_tensor(_LUMA)).unsqueeze(-1)


def _brightness(image: Tensor, factor: float) -> Tensor:
    return image * factor


def _contrast(image: Tensor, factor: float) -> Tensor:
    return image * factor + division.average(_grey(image).flatten(), (0,)) * (1 - factor)


def _saturation(image: Tensor, factor: float) -> Tensor:
    return image.clone() if image.shape[-1] == 1 else image * factor + _grey(image) * (1 - factor)


def _hue(image: Tensor, turns: float) -> Tensor:
    """A shift of hue keeps each pixel's highest and lowest value. The hue is counted in sixths of a turn from red."""
    if image.shape[-1] == 1:
        return image.clone()
    planes = image.movedim(-1, 0).contiguous()
    red, green, blue = planes
    highest = planes.amax(0)
    chroma = highest - planes.amin(0)
    scaled = torch.where(
        highest == red, green - blue, torch.where(highest == green, blue - red + 2 * chroma, red - green + 4 * chroma)
    )
    hue = scaled / torch.where(chroma == 0, 1, chroma) + 6 * (turns % 1)
    phase = (hue + image.new_tensor((5, 3, 1)).view(3, 1, 1)) % 6
    return (highest - chroma * torch.minimum(phase, 4 - phase).clamp(0, 1)).movedim(0, -1)


def _lighting(image: Tensor, alpha: Sequence[float]) -> Tensor:
    color = torch.tensor(alpha, dtype=torch.float64) @ torch.tensor(_LIGHTING, dtype=torch.float64)
    return image.clone() if image.shape[-1] == 1 else image + image.new_tensor(color.tolist())


@op("_image_random_brightness", shape=_shape, random=True)
@fill_doc(image=_IMAGE, factors=_FACTORS)
def random_brightness(data: Tensor, *, min_factor: float, max_factor: float) -> Tensor:
    """The image times a factor drawn between the two.

    Parameters
    ----------
    {image}
    {factors}
    """
    return _changed(data, _brightness, draw_uniform(min_factor, max_factor, data.device))


@op("_image_random_contrast", shape=_shape, random=True)
@fill_doc(image=_IMAGE, factors=_FACTORS)
def random_contrast(data: Tensor, *, min_factor: float, max_factor: float) -> Tensor:
    """The image with its distance from its mean grey scaled by a factor drawn between the two.

    Parameters
    ----------
    {image}
    {factors}
    """
    return _changed(data, _contrast, draw_uniform(min_factor, max_factor, data.device))


@op("_image_random_saturation", shape=_shape, random=True)
@fill_doc(image=_IMAGE, factors=_FACTORS)
def random_saturation(data: Tensor, *, min_factor: float, max_factor: float) -> Tensor:
    """The image with each pixel's distance from its own grey scaled by a factor drawn between the two.

    Parameters
    ----------
    {image}
    {factors}
    """
    return _changed(data, _saturation, draw_uniform(min_factor, max_factor, data.device))


@op("_image_random_hue", shape=_shape, random=True)
@fill_doc(image=_IMAGE, factors=_FACTORS)
def random_hue(data: Tensor, *, min_factor: float, max_factor: float) -> Tensor:
    """The image with its hue shifted by a number of turns of the colour wheel, drawn between the two.

    Parameters
    ----------
    {image}
    {factors}
    """
    return _changed(data, _hue, draw_uniform(min_factor, max_factor, data.device))


@op("_image_random_color_jitter", shape=_shape, random=True, may_alias=True)
@fill_doc(image=_IMAGE)
def random_color_jitter(data: Tensor, *, brightness: float, contrast: float, saturation: float, hue: float) -> Tensor:
    """The four random changes of colour in a random order, each by a factor within the given distance of 1.

    Parameters
    ----------
    {image}
    brightness, contrast, saturation : float
        How far from 1 that factor may lie. 0 leaves the change out.
    hue : float
        The largest shift either way, in turns of the colour wheel.
    """
    changes = [(_brightness, brightness), (_contrast, contrast), (_saturation, saturation), (_hue, hue)]
    for change, spread in sorted(changes, key=lambda _: draw_uniform(0, 1, data.device)):
        if spread > 0:
            data = _changed(data, change, draw_uniform(1 - spread, 1 + spread, data.device))
    return data


@op("_image_adjust_lighting", shape=_shape, complete=first_values(3, "alpha"))
@fill_doc(image=_IMAGE)
def adjust_lighting(data: Tensor, *, alpha: Floats) -> Tensor:
    """The image plus a colour: the principal components of ImageNet's colours, weighted by ``alpha``.

    Parameters
    ----------
    {image}
    alpha : tuple of float
        Three weights, in standard deviations of each component. A grey image stays as it is.
    """
    return _changed(data, _lighting, alpha)


@op("_image_random_lighting", shape=_shape, random=True)
@fill_doc(image=_IMAGE)
def random_lighting(data: Tensor, *, alpha_std: float = 0.05) -> Tensor:
    """``adjust_lighting`` with weights drawn from a normal distribution of deviation ``alpha_std``.

    Parameters
    ----------
    {image}
    alpha_std : float
        The standard deviation of each of the three weights.
    """
    draws = torch.randn(3, device=data.device, generator=rng.generator(data.device))
    return _changed(data, _lighting, (draws * alpha_std).tolist())
