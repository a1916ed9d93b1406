"""Blocks that prepare and augment images.

They take (height, width, channels), except ``Normalize`` and the rotations, which follow ``ToTensor``. A size is one
number or (width, height), and an interpolation is OpenCV's: 0 nearest, 1 bilinear, 2 bicubic, 3 area, 4 Lanczos.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mxnet import image
from mxnet._core.docstrings import fill_doc
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.nn import HybridSequential, Sequential

Size = int | Sequence[int]

_INTERPOLATION = """
interpolation
    How to resize: 0 nearest, 1 bilinear, 2 bicubic, 3 area, 4 Lanczos.
"""

_ZOOM = """
zoom_in
    Whether to enlarge the image so that no corner is left empty.
zoom_out
    Whether to shrink it so that all of it stays in view. Only one of the two may be set.
"""


def _pair(size: Size) -> tuple[int, ...]:
    return tuple(size) if isinstance(size, Sequence | np.ndarray) else (size, size)


class Compose(Sequential):
    """Applies ``transforms``, blocks or functions, in order. Neighbouring hybrid ones form one ``HybridSequential``.

    Examples
    --------
    >>> from mxnet.gluon.data.vision import transforms
    >>> prepare = transforms.Compose([transforms.Resize(8), transforms.CenterCrop(6), transforms.ToTensor()])
    >>> prepare(mx.nd.zeros((20, 30, 3), dtype="uint8")).shape
    (3, 6, 6)
    """

    def __init__(self, transforms: Sequence[Callable[[Any], Any]]) -> None:
        super().__init__()
        for is_hybrid, neighbours in itertools.groupby(transforms, lambda block: isinstance(block, HybridBlock)):
            blocks: list[Any] = list(neighbours)
            if is_hybrid and len(blocks) > 1:
                chain = HybridSequential()
                chain.add(*blocks)
                blocks = [chain]
            self.add(*blocks)


class RandomApply(Sequential):
    """Applies ``transforms``, a block or a list of them, with probability ``p``."""

    def __init__(self, transforms: Any, p: float = 0.5) -> None:
        super().__init__()
        self.transforms = Compose(transforms) if isinstance(transforms, list | tuple) else transforms
        self.p = p

    def forward(self, x: Tensor) -> Tensor:
        return self.transforms(x) if random.random() < self.p else x


class Cast(HybridBlock):
    """Converts to ``dtype``, without scaling the values or moving the axes."""

    def __init__(self, dtype: Any = "float32") -> None:
        super().__init__()
        self._dtype = dtype

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.cast(x, self._dtype)


class ToTensor(HybridBlock):
    """Puts the channels of an image or a batch first, and turns 0 to 255 into float32 from 0 to 1.

    (height, width, channels) becomes (channels, height, width), behind the batch axis if there is one.

    Examples
    --------
    >>> mx.gluon.data.vision.transforms.ToTensor()(mx.nd.array([[[0, 255, 0]]], dtype="uint8")).asnumpy().tolist()
    [[[0.0]], [[1.0]], [[0.0]]]
    """

    def __init__(self) -> None:
        super().__init__()

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.image.to_tensor(x)


class Normalize(HybridBlock):
    """``(x - mean) / std`` on an image or a batch with its channels first, as ``ToTensor`` leaves them.

    Parameters
    ----------
    mean, std
        Each one number, or one for each channel.

    Examples
    --------
    >>> normalize = mx.gluon.data.vision.transforms.Normalize(mean=(0, 0.5, 1), std=0.5)
    >>> normalize(mx.nd.ones((3, 1, 1))).asnumpy().ravel().tolist()
    [2.0, 1.0, 0.0]
    """

    def __init__(self, mean: Any = 0.0, std: Any = 1.0) -> None:
        super().__init__()
        self._mean, self._std = mean, std

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.image.normalize(x, self._mean, self._std)


def _float32_only(block: Block, x: Tensor) -> Tensor:
    if x.dtype != np.float32:
        raise TypeError(f"{type(block).__name__} takes float32, got {np.dtype(x.dtype)}. Put it after ToTensor.")
    return x


@fill_doc(zoom=_ZOOM)
class Rotate(Block):
    """Turns a float32 image (channels, height, width), or a batch of them, about its centre. The shape stays.

    Parameters
    ----------
    rotation_degrees
        The angle, anticlockwise. For a batch it may be an array with one for each image.
    {zoom}
    """

    def __init__(self, rotation_degrees: Any, zoom_in: bool = False, zoom_out: bool = False) -> None:
        super().__init__()
        self._args = rotation_degrees, zoom_in, zoom_out

    def forward(self, x: Tensor) -> Tensor:
        return image.imrotate(_float32_only(self, x), *self._args)


@fill_doc(zoom=_ZOOM)
class RandomRotation(Block):
    """``Rotate`` by a random angle.

    Parameters
    ----------
    angle_limits
        The lowest and the highest angle, in degrees. It is drawn uniformly between them.
    {zoom}
    rotate_with_proba
        The probability of turning at all.
    """

    def __init__(
        self,
        angle_limits: Sequence[float],
        zoom_in: bool = False,
        zoom_out: bool = False,
        rotate_with_proba: float = 1.0,
    ) -> None:
        super().__init__()
        if len(angle_limits) != 2 or angle_limits[0] >= angle_limits[1]:
            raise ValueError(f"angle_limits must be a lower and a higher angle, got {angle_limits}.")
        if not 0 <= rotate_with_proba <= 1:
            raise ValueError(f"rotate_with_proba must be between 0 and 1, got {rotate_with_proba}.")
        self._args = angle_limits, zoom_in, zoom_out
        self._rotate_with_proba = rotate_with_proba

    def forward(self, x: Tensor) -> Tensor:
        if np.random.random() >= self._rotate_with_proba:
            return x
        return image.random_rotate(_float32_only(self, x), *self._args)


@fill_doc(interpolation=_INTERPOLATION)
class RandomResizedCrop(Block):
    """Cuts a random part from an image of shape (height, width, channels), and resizes it.

    Parameters
    ----------
    size
        The (width, height) of the result, or one number for both.
    scale
        The least and the greatest share of the image's area that the part covers.
    ratio
        The least and the greatest width of the part, divided by its height.
    {interpolation}

    Examples
    --------
    >>> mx.gluon.data.vision.transforms.RandomResizedCrop((8, 6))(mx.nd.zeros((20, 30, 3))).shape
    (6, 8, 3)
    """

    def __init__(
        self,
        size: Size,
        scale: Sequence[float] = (0.08, 1.0),
        ratio: Sequence[float] = (3 / 4, 4 / 3),
        interpolation: int = 1,
    ) -> None:
        super().__init__()
        self._args = _pair(size), scale, ratio, interpolation

    def forward(self, x: Tensor) -> Tensor:
        return image.random_size_crop(x, *self._args)[0]


class CropResize(HybridBlock):
    """Cuts a fixed part from an image of shape (height, width, channels) or a batch of them, and may resize it.

    Parameters
    ----------
    x, y
        The column and the row of the part's top left pixel.
    width, height
        The extent of the part, in pixels.
    size
        The (width, height) of the result, or one number for both. None keeps the part's own.
    interpolation
        As for ``Resize``. None is bilinear.

    Examples
    --------
    >>> crop = mx.gluon.data.vision.transforms.CropResize(x=1, y=0, width=2, height=1)
    >>> crop(mx.nd.arange(9).reshape(3, 3, 1)).asnumpy().tolist()
    [[[1.0], [2.0]]]
    """

    def __init__(
        self, x: int, y: int, width: int, height: int, size: Size | None = None, interpolation: int | None = None
    ) -> None:
        super().__init__()
        self._x, self._y, self._width, self._height = x, y, width, height
        self._size, self._interpolation = size, interpolation

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        part = F.image.crop(x, self._x, self._y, self._width, self._height)
        if self._size is None:
            return part
        return F.image.resize(part, self._size, interp=1 if self._interpolation is None else self._interpolation)


@fill_doc(interpolation=_INTERPOLATION)
class CenterCrop(Block):
    """Cuts the middle from an image of shape (height, width, channels).

    Parameters
    ----------
    size
        The (width, height) of the result, or one number for both. From an image that is too small, the largest part of
        these proportions is cut and enlarged.
    {interpolation}

    Examples
    --------
    >>> mx.gluon.data.vision.transforms.CenterCrop(1)(mx.nd.arange(9).reshape(3, 3, 1)).asnumpy().tolist()
    [[[4.0]]]
    """

    def __init__(self, size: Size, interpolation: int = 1) -> None:
        super().__init__()
        self._args = _pair(size), interpolation

    def forward(self, x: Tensor) -> Tensor:
        return image.center_crop(x, *self._args)[0]


@fill_doc(interpolation=_INTERPOLATION)
class Resize(HybridBlock):
    """Resizes an image of shape (height, width, channels), or a batch of them. It has no gradient.

    Parameters
    ----------
    size
        The (width, height) of the result, or one number for both.
    keep_ratio
        Whether a single number is the size of the shorter side only, so that the proportions stay.
    {interpolation}

    Examples
    --------
    >>> mx.gluon.data.vision.transforms.Resize(10, keep_ratio=True)(mx.nd.zeros((20, 30, 3))).shape
    (10, 15, 3)
    """

    def __init__(self, size: Size, keep_ratio: bool = False, interpolation: int = 1) -> None:
        super().__init__()
        self._size, self._keep, self._interpolation = size, keep_ratio, interpolation

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.image.resize(x, self._size, self._keep, self._interpolation)


class _Augmentation(HybridBlock):
    """One of the random image operators, with its attributes."""

    def __init__(self, operator: str, *args: float) -> None:
        super().__init__()
        self._operator, self._args = operator, args

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return getattr(F.image, self._operator)(x, *self._args)


def _around_one(spread: float) -> tuple[float, float]:
    return max(0, 1 - spread), 1 + spread


class RandomFlipLeftRight(_Augmentation):
    """Mirrors the left and right of an image of shape (height, width, channels), half of the time.

    Examples
    --------
    >>> flip = mx.gluon.data.vision.transforms.RandomFlipLeftRight()
    >>> row = mx.nd.array([[[1], [2]]])
    >>> sorted({tuple(flip(row).asnumpy().ravel().tolist()) for _ in range(64)})
    [(1.0, 2.0), (2.0, 1.0)]
    """

    def __init__(self) -> None:
        super().__init__("random_flip_left_right")


class RandomFlipTopBottom(_Augmentation):
    """Mirrors the top and bottom of an image of shape (height, width, channels), half of the time."""

    def __init__(self) -> None:
        super().__init__("random_flip_top_bottom")


class RandomBrightness(_Augmentation):
    """Scales the brightness by a factor within ``brightness`` of 1."""

    def __init__(self, brightness: float) -> None:
        super().__init__("random_brightness", *_around_one(brightness))


class RandomContrast(_Augmentation):
    """Scales the contrast by a factor within ``contrast`` of 1."""

    def __init__(self, contrast: float) -> None:
        super().__init__("random_contrast", *_around_one(contrast))


class RandomSaturation(_Augmentation):
    """Scales the saturation by a factor within ``saturation`` of 1."""

    def __init__(self, saturation: float) -> None:
        super().__init__("random_saturation", *_around_one(saturation))


class RandomHue(_Augmentation):
    """Shifts the hue either way, by up to ``hue`` of a turn of the colour wheel."""

    def __init__(self, hue: float) -> None:
        super().__init__("random_hue", *_around_one(hue))


class RandomColorJitter(_Augmentation):
    """``RandomBrightness``, ``RandomContrast``, ``RandomSaturation`` and ``RandomHue``, in a random order.

    It takes an RGB image of shape (height, width, 3), with values from 0 to 255.

    Parameters
    ----------
    brightness, contrast, saturation
        How far each factor may be from 1. 0 leaves that change out.
    hue
        The largest shift either way, in turns of the colour wheel. 0 leaves it out.

    Examples
    --------
    >>> jitter = mx.gluon.data.vision.transforms.RandomColorJitter(brightness=0.5)
    >>> bool(50 <= jitter(mx.nd.full((2, 2, 3), 100)).mean().asscalar() <= 150)
    True
    """

    def __init__(self, brightness: float = 0, contrast: float = 0, saturation: float = 0, hue: float = 0) -> None:
        super().__init__("random_color_jitter", brightness, contrast, saturation, hue)


class RandomLighting(_Augmentation):
    """Adds a colour along ImageNet's principal components, weighted by normal draws of deviation ``alpha``."""

    def __init__(self, alpha: float) -> None:
        super().__init__("random_lighting", alpha)
