"""Augmenters: callables from an image of shape (height, width, channels) to another."""

from __future__ import annotations

import json
import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.docstrings import fill_doc
from mxnet._core.images import colors
from mxnet._frontend import array_classes as _classes
from mxnet.image import _docs, geometry
from mxnet.image.geometry import Size
from mxnet.ndarray import NDArray


def _plain(value: Any) -> Any:
    value = value.asnumpy() if isinstance(value, NDArray) else value
    return value.tolist() if isinstance(value, np.ndarray | np.generic) else value


class Described:
    """Something that can list its class and the keywords that it was made with."""

    def __init__(self, **kwargs: Any) -> None:
        self._kwargs = {name: _plain(value) for name, value in kwargs.items()}

    def dumps(self) -> Any:
        """The name and the options, as JSON. One that holds others gives a list of its name and theirs."""
        return json.dumps([self._kind, self._kwargs])

    @property
    def _kind(self) -> str:
        return type(self).__name__.lower()

    def _keep(self, **options: Any) -> None:
        """Describe the options, and hold each as an attribute."""
        Described.__init__(self, **options)
        vars(self).update(options)


class Augmenter(Described):
    """The base of augmenters. A subclass defines ``__call__``.

    An augmenter is called with an NDArray of shape (height, width, channels), and returns one. Those that change
    colours take RGB, and return float32 for integers. Keywords of the constructor are kept for ``dumps``.
    """

    def __call__(self, src: NDArray) -> NDArray:
        raise NotImplementedError(f"{type(self).__name__} must define __call__.")


class _Group(Augmenter):
    def __init__(self, ts: list[Augmenter]) -> None:
        super().__init__()
        self.ts = ts

    def dumps(self) -> Any:
        return [self._kind, [each.dumps() for each in self.ts]]

    def __call__(self, src: NDArray) -> NDArray:
        for augmenter in self.ts:
            src = augmenter(src)
        return src


class SequentialAug(_Group):
    """Applies the list of augmenters ``ts``, in order.

    Examples
    --------
    >>> augment = mx.image.SequentialAug([mx.image.ResizeAug(4), mx.image.CenterCropAug((4, 4))])
    >>> augment(mx.nd.zeros((8, 12, 3))).shape
    (4, 4, 3)
    """


class RandomOrderAug(_Group):
    """Applies the list of augmenters ``ts``, which it shuffles in place each time."""

    def __call__(self, src: NDArray) -> NDArray:
        random.shuffle(self.ts)
        return super().__call__(src)


class _ToSize(Augmenter):
    size: Any
    interp: int

    def __init__(self, size: Any, interp: int = 2) -> None:
        self._keep(size=size, interp=interp)


@fill_doc(interp=_docs.INTERP)
class ResizeAug(_ToSize):
    """Resizes in proportion, so that the shorter side is ``size``.

    Parameters
    ----------
    size
        The new length of the shorter side, in pixels.
    {interp}
    """

    def __call__(self, src: NDArray) -> NDArray:
        return geometry.resize_short(src, self.size, self.interp)


@fill_doc(size=_docs.SIZE, interp=_docs.INTERP)
class ForceResizeAug(_ToSize):
    """Resizes to ``size`` (width, height), whatever the proportions.

    Parameters
    ----------
    {size}
    {interp}
    """

    def __call__(self, src: NDArray) -> NDArray:
        return geometry.resize_to(src, self.size, self.interp)


@fill_doc(size=_docs.SIZE, interp=_docs.INTERP)
class RandomCropAug(_ToSize):
    """Crops ``size`` (width, height) at a random place.

    Parameters
    ----------
    {size}
    {interp}
    """

    def __call__(self, src: NDArray) -> NDArray:
        return geometry.random_crop(src, self.size, self.interp)[0]


@fill_doc(size=_docs.SIZE, interp=_docs.INTERP)
class CenterCropAug(_ToSize):
    """Crops ``size`` (width, height) from the middle.

    Parameters
    ----------
    {size}
    {interp}
    """

    def __call__(self, src: NDArray) -> NDArray:
        return geometry.center_crop(src, self.size, self.interp)[0]


@fill_doc(size=_docs.SIZE, interp=_docs.INTERP, area=_docs.AREA)
class RandomSizedCropAug(_ToSize):
    """Crops a random area and aspect and resizes it, as ``random_size_crop`` does.

    Parameters
    ----------
    {size}
    {interp}
    {area}
    """

    area: Any
    ratio: Sequence[float]

    def __init__(self, size: Size, area: Any, ratio: Sequence[float], interp: int = 2, **kwargs: Any) -> None:
        self._keep(size=size, area=geometry.area_argument(area, kwargs), ratio=ratio, interp=interp)

    def __call__(self, src: NDArray) -> NDArray:
        return geometry.random_size_crop(src, self.size, self.area, self.ratio, self.interp)[0]


class HorizontalFlipAug(Augmenter):
    """Mirrors left and right, with probability ``p``.

    Examples
    --------
    >>> mx.image.HorizontalFlipAug(1)(mx.nd.array([[[1], [2]]])).asnumpy().tolist()
    [[[2.0], [1.0]]]
    """

    p: float

    def __init__(self, p: float) -> None:
        self._keep(p=p)

    def __call__(self, src: NDArray) -> NDArray:
        return geometry._mirrored(src) if random.random() < self.p else src


class CastAug(Augmenter):
    """Converts to the type ``typ``."""

    def __init__(self, typ: Any = "float32") -> None:
        super().__init__(type=typ)
        self.typ = typ

    def __call__(self, src: NDArray) -> NDArray:
        return src.astype(self.typ)


def _floating(src: NDArray) -> NDArray:
    return src if np.dtype(src.dtype).kind == "f" else src.astype(np.float32)


def _beside(src: NDArray, values: Any) -> NDArray:
    return _classes.in_class_of(src, nd.array(_classes.as_classic(values), src.context, src.dtype))


@_classes.keeps_class
def _mixed(src: NDArray, matrix: np.ndarray) -> NDArray:
    """Each pixel's colour, multiplied by a matrix from the left."""
    src = _floating(src)
    return nd.dot(src, _beside(src, matrix.T))


def _factor(spread: float) -> float:
    return 1 + random.uniform(-spread, spread)


class BrightnessJitterAug(Augmenter):
    """Multiplies by a factor within ``brightness`` of 1."""

    brightness: float

    def __init__(self, brightness: float) -> None:
        self._keep(brightness=brightness)

    def __call__(self, src: NDArray) -> NDArray:
        return _floating(src) * _factor(self.brightness)


class ContrastJitterAug(Augmenter):
    """Multiplies the distance from the image's mean grey by a factor within ``contrast`` of 1."""

    contrast: float

    def __init__(self, contrast: float) -> None:
        self._keep(contrast=contrast)

    def __call__(self, src: NDArray) -> NDArray:
        src, factor = _floating(src), _factor(self.contrast)
        return src * factor + _mixed(src, colors.LUMA[None]).mean() * (1 - factor)


class SaturationJitterAug(Augmenter):
    """Multiplies each pixel's distance from its own grey by a factor within ``saturation`` of 1."""

    saturation: float

    def __init__(self, saturation: float) -> None:
        self._keep(saturation=saturation)

    def __call__(self, src: NDArray) -> NDArray:
        factor = _factor(self.saturation)
        return _mixed(src, factor * np.eye(3) + (1 - factor) * colors.LUMA)


class HueJitterAug(Augmenter):
    """Turns the hue, in YIQ space, by up to ``hue`` half turns either way."""

    hue: float

    def __init__(self, hue: float) -> None:
        self._keep(hue=hue)

    def __call__(self, src: NDArray) -> NDArray:
        angle = math.pi * random.uniform(-self.hue, self.hue)
        turn = np.eye(3)
        turn[1:, 1:] = [[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]]
        return _mixed(src, colors.FROM_YIQ @ turn @ colors.TO_YIQ)


@fill_doc(jitter=_docs.JITTER)
class ColorJitterAug(RandomOrderAug):
    """Jitters brightness, contrast and saturation, in a random order.

    Parameters
    ----------
    {jitter}
    """

    def __init__(self, brightness: float, contrast: float, saturation: float) -> None:
        spreads = {BrightnessJitterAug: brightness, ContrastJitterAug: contrast, SaturationJitterAug: saturation}
        super().__init__([jitter(spread) for jitter, spread in spreads.items() if spread > 0])


class LightingAug(Augmenter):
    """Adds one random colour to all pixels: ``eigvec @ (alpha * eigval)``, for three normal draws ``alpha``.

    Parameters
    ----------
    alphastd
        The standard deviation of the draws.
    eigval
        The three eigenvalues of the data set's colours.
    eigvec
        Their eigenvectors, as the columns of a 3 × 3 matrix.
    """

    alphastd: float
    eigval: Any
    eigvec: Any

    def __init__(self, alphastd: float, eigval: Any, eigvec: Any) -> None:
        self._keep(alphastd=alphastd, eigval=eigval, eigvec=eigvec)

    def __call__(self, src: NDArray) -> NDArray:
        src, weights = _floating(src), np.random.normal(0, self.alphastd, 3) * _plain(self.eigval)
        return src + _beside(src, np.array(_plain(self.eigvec)) @ weights)


class RandomGrayAug(Augmenter):
    """Makes all three channels grey, with probability ``p``."""

    p: float

    def __init__(self, p: float) -> None:
        self._keep(p=p)

    def __call__(self, src: NDArray) -> NDArray:
        return _mixed(src, np.tile([0.21, 0.72, 0.07], (3, 1))) if random.random() < self.p else src


def color_normalize(src: NDArray, mean: Any, std: Any = None) -> NDArray:
    """Return ``(src - mean) / std``.

    Parameters
    ----------
    src
        An NDArray of shape (height, width, channels). A floating-point one is changed in place, and others are copied
        to float32.
    mean, std
        Numbers, or NDArrays with a value for each channel. None leaves that step out.

    Examples
    --------
    >>> pixel = mx.nd.array([[[10, 20, 30]]])
    >>> mx.image.color_normalize(pixel, mx.nd.array([10, 10, 10]), 5).asnumpy().tolist()
    [[[0.0, 2.0, 4.0]]]
    """
    src = _floating(src)
    if mean is not None:
        src -= mean
    if std is not None:
        src /= std
    return src


class ColorNormalizeAug(Augmenter):
    """Subtracts ``mean`` and divides by ``std``, channel by channel. Either may be None."""

    def __init__(self, mean: Any, std: Any) -> None:
        super().__init__(mean=mean, std=std)
        self.mean, self.std = (each if isinstance(each, NDArray | None) else nd.array(each) for each in (mean, std))

    def __call__(self, src: NDArray) -> NDArray:
        src = _floating(src).copy()
        return color_normalize(src, *(each if each is None else _beside(src, each) for each in (self.mean, self.std)))


def _statistic(name: str, value: Any, of_imagenet: np.ndarray) -> Any:
    if value is True:
        return of_imagenet.copy()
    if value is not None and not (isinstance(value, np.ndarray | NDArray) and value.shape[:1] in ((1,), (3,))):
        raise AssertionError(f"{name} must be True, None or an array of 1 or 3 values, got {value!r}.")
    return value


def color_augmenters(
    mean: Any, std: Any, jitter: tuple[float, float, float], hue: float, pca_noise: float, rand_gray: float
) -> list[Augmenter]:
    """The end of both standard lists: to float32, the random changes of colour that are asked for, normalisation.

    Parameters
    ----------
    mean, std, hue, pca_noise, rand_gray
        As in ``CreateAugmenter``.
    jitter
        Its ``brightness``, ``contrast`` and ``saturation``.
    """
    mean, std = _statistic("mean", mean, colors.IMAGENET_MEAN), _statistic("std", std, colors.IMAGENET_STD)
    candidates = [
        (True, CastAug()),
        (any(jitter), ColorJitterAug(*jitter)),
        (hue, HueJitterAug(hue)),
        (pca_noise > 0, LightingAug(pca_noise, colors.IMAGENET_EIGENVALUES, colors.IMAGENET_EIGENVECTORS)),
        (rand_gray > 0, RandomGrayAug(rand_gray)),
        (mean is not None or std is not None, ColorNormalizeAug(mean, std)),
    ]
    return [augmenter for wanted, augmenter in candidates if wanted]


@fill_doc(standard=_docs.STANDARD, jitter=_docs.JITTER)
def CreateAugmenter(
    data_shape: Sequence[int],
    resize: int = 0,
    rand_crop: bool = False,
    rand_resize: bool = False,
    rand_mirror: bool = False,
    mean: Any = None,
    std: Any = None,
    brightness: float = 0,
    contrast: float = 0,
    saturation: float = 0,
    hue: float = 0,
    pca_noise: float = 0,
    rand_gray: float = 0,
    inter_method: int = 2,
) -> list[Augmenter]:
    """The usual list for classification: resize, crop to ``data_shape``, mirror, change colours, normalise.

    The list takes RGB images and ends in float32.

    Parameters
    ----------
    {standard}
    rand_crop
        Crop at a random place, instead of from the middle.
    rand_resize
        With ``rand_crop``, crop 8% to 100% of the area at an aspect of 3/4 to 4/3, and resize that.
    {jitter}

    Examples
    --------
    >>> steps = mx.image.CreateAugmenter((3, 8, 8), resize=10, rand_mirror=True)
    >>> [type(step).__name__ for step in steps]
    ['ResizeAug', 'CenterCropAug', 'HorizontalFlipAug', 'CastAug']
    """
    if rand_resize and not rand_crop:
        raise AssertionError("rand_resize=True needs rand_crop=True.")
    size = data_shape[2], data_shape[1]
    crop: Augmenter = (RandomCropAug if rand_crop else CenterCropAug)(size, inter_method)
    return [
        *([ResizeAug(resize, inter_method)] if resize > 0 else []),
        RandomSizedCropAug(size, 0.08, (3 / 4, 4 / 3), inter_method) if rand_resize else crop,
        *([HorizontalFlipAug(0.5)] if rand_mirror else []),
        *color_augmenters(mean, std, (brightness, contrast, saturation), hue, pca_noise, rand_gray),
    ]
