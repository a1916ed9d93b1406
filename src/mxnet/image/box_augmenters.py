"""Augmenters for detection: callables from an image and its objects to new ones.

The objects are a NumPy array. Each row is a class, then xmin, ymin, xmax and ymax from 0 to 1, then any extras.
"""

from __future__ import annotations

import math
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.images import boxes
from mxnet.image._docs import BOX_CROP, JITTER, STANDARD
from mxnet.image.augmenters import Augmenter, Described, ForceResizeAug, ResizeAug, color_augmenters
from mxnet.image.geometry import _mirrored, fixed_crop
from mxnet.ndarray import NDArray
from mxnet.ndarray._images import _cvcopyMakeBorder

Example = tuple[NDArray, np.ndarray]


class DetAugmenter(Described):
    """The base of augmenters for detection. A subclass defines ``__call__``.

    One is called with an NDArray of shape (height, width, channels) and a NumPy array of objects, and returns both. An
    object is a row: a class, then xmin, ymin, xmax and ymax from 0 to 1, then any extras. Keywords of the constructor
    are kept for ``dumps``.
    """

    def __call__(self, src: NDArray, label: np.ndarray) -> Example:
        raise NotImplementedError(f"{type(self).__name__} must define __call__.")


class DetBorrowAug(DetAugmenter):
    """Applies ``augmenter``, an ordinary one, to the image alone. It must move no object within the frame."""

    def __init__(self, augmenter: Augmenter) -> None:
        if not isinstance(augmenter, Augmenter):
            raise TypeError(f"DetBorrowAug takes an Augmenter, got {type(augmenter).__name__}.")
        super().__init__(augmenter=augmenter.dumps())
        self.augmenter = augmenter

    def dumps(self) -> Any:
        return [self._kind, self.augmenter.dumps()]

    def __call__(self, src: NDArray, label: np.ndarray) -> Example:
        return self.augmenter(src), label


class DetRandomSelectAug(DetAugmenter):
    """Applies one of the ``DetAugmenter`` objects in ``aug_list`` at random, or with probability ``skip_prob`` none."""

    def __init__(self, aug_list: Any, skip_prob: float = 0) -> None:
        self.aug_list = list(aug_list) if isinstance(aug_list, list | tuple) else [aug_list]
        if strangers := [type(each).__name__ for each in self.aug_list if not isinstance(each, DetAugmenter)]:
            raise ValueError(f"aug_list must hold DetAugmenters, got {strangers[0]}. DetBorrowAug wraps others.")
        self.skip_prob = skip_prob if self.aug_list else 1
        super().__init__(aug_list=[each.dumps() for each in self.aug_list], skip_prob=skip_prob)

    def dumps(self) -> Any:
        return [self._kind, [each.dumps() for each in self.aug_list]]

    def __call__(self, src: NDArray, label: np.ndarray) -> Example:
        return (src, label) if random.random() < self.skip_prob else random.choice(self.aug_list)(src, label)


class DetHorizontalFlipAug(DetAugmenter):
    """Mirrors the image and its boxes left and right, with probability ``p``.

    Examples
    --------
    >>> objects = np.array([[3, 0, 0, 0.25, 1]])
    >>> mx.image.DetHorizontalFlipAug(1)(mx.nd.zeros((4, 4, 3)), objects)[1].tolist()
    [[3.0, 0.75, 0.0, 1.0, 1.0]]
    """

    p: float

    def __init__(self, p: float) -> None:
        self._keep(p=p)

    def __call__(self, src: NDArray, label: np.ndarray) -> Example:
        return (_mirrored(src), boxes.mirrored(label)) if random.random() < self.p else (src, label)


def _as_range(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


class _Reframing(DetAugmenter):
    """Draws a new frame for the image: its aspect uniformly, and then its height among those that fit."""

    aspect_ratio_range: Sequence[float]
    area_range: Sequence[float]
    max_attempts: int

    def _enable(self, least_area: float) -> None:
        (narrowest, widest), (smallest, largest) = self.aspect_ratio_range, self.area_range
        self.enabled = 0 < narrowest <= widest and smallest <= largest and largest > least_area
        if not self.enabled:
            warn(
                f"{type(self).__name__} does nothing with aspect_ratio_range={self.aspect_ratio_range} and "
                f"area_range={self.area_range}. Each must rise, and the area must reach above {least_area}."
            )

    def _draw_size(self, area: int, least: Sequence[float], most: Sequence[float]) -> tuple[int, int] | None:
        """A width and height between ``least`` and ``most``, or None if the aspect that is drawn allows none."""
        ratio = random.uniform(*self.aspect_ratio_range)
        smallest, largest = (share * area for share in self.area_range)
        heights = np.arange(1, math.sqrt(largest / ratio) + 2)
        sizes = np.column_stack([(heights * ratio).round(), heights])
        fits = ((least <= sizes) & (sizes <= most)).all(1) & (smallest <= sizes.prod(1)) & (sizes.prod(1) <= largest)
        if not fits.any():
            return None
        width, height = random.choice(sizes[fits].astype(int).tolist())
        return width, height


@fill_doc(box_crop=BOX_CROP)
class DetRandomCropAug(_Reframing):
    """Crops at random so that at least one object stays, and gives the boxes within the crop.

    Parameters
    ----------
    {box_crop}
    """

    min_object_covered: float
    min_eject_coverage: float

    def __init__(
        self,
        min_object_covered: float = 0.1,
        aspect_ratio_range: Any = (0.75, 1.33),
        area_range: Any = (0.05, 1.0),
        min_eject_coverage: float = 0.3,
        max_attempts: int = 50,
    ) -> None:
        self._keep(
            min_object_covered=min_object_covered,
            aspect_ratio_range=_as_range(aspect_ratio_range),
            area_range=_as_range(area_range),
            min_eject_coverage=min_eject_coverage,
            max_attempts=max_attempts,
        )
        self._enable(least_area=0)

    def __call__(self, src: NDArray, label: np.ndarray) -> Example:
        rows, columns, _ = src.shape
        for _ in range(self.max_attempts if self.enabled else 0):
            if size := self._draw_size(rows * columns, (1, 1), (columns, rows)):
                left, top = random.randint(0, columns - size[0]), random.randint(0, rows - size[1])
                window = left / columns, top / rows, (left + size[0]) / columns, (top + size[1]) / rows
                shares = boxes.shares_inside(label, window)
                kept = label[shares > max(self.min_eject_coverage, 0)]
                if len(kept) and shares[shares > 0].min() > self.min_object_covered:
                    return fixed_crop(src, left, top, *size), boxes.seen_through(kept, window)
        return src, label


class DetRandomPadAug(_Reframing):
    """Puts the image at a random place on a larger one, which makes its objects smaller.

    Parameters
    ----------
    aspect_ratio_range
        The range of the new image's width over its height.
    area_range
        The range of the new image's area over the old one's. It must reach above 1.
    max_attempts
        How many sizes are drawn before the image is left as it is.
    pad_val
        The colour around the image: a value for each channel, or one for all.
    """

    pad_val: Sequence[float]

    def __init__(
        self,
        aspect_ratio_range: Any = (0.75, 1.33),
        area_range: Any = (1.0, 3.0),
        max_attempts: int = 50,
        pad_val: Any = (128, 128, 128),
    ) -> None:
        self._keep(
            aspect_ratio_range=_as_range(aspect_ratio_range),
            area_range=_as_range(area_range),
            max_attempts=max_attempts,
            pad_val=pad_val if np.ndim(pad_val) else (pad_val,) * 3,
        )
        self._enable(least_area=1)

    def __call__(self, src: NDArray, label: np.ndarray) -> Example:
        rows, columns, _ = src.shape
        for _ in range(self.max_attempts if self.enabled else 0):
            if size := self._draw_size(rows * columns, (columns + 2, rows + 2), (math.inf, math.inf)):
                left, top = random.randint(0, size[0] - columns), random.randint(0, size[1] - rows)
                right, bottom = size[0] - columns - left, size[1] - rows - top
                window = -left / columns, -top / rows, 1 + right / columns, 1 + bottom / rows
                padded = _cvcopyMakeBorder(src, top, bottom, left, right, values=self.pad_val)
                return padded, boxes.seen_through(label, window)
        return src, label


@fill_doc(box_crop=BOX_CROP)
def CreateMultiRandCropAugmenter(
    min_object_covered: Any = 0.1,
    aspect_ratio_range: Any = (0.75, 1.33),
    area_range: Any = (0.05, 1.0),
    min_eject_coverage: Any = 0.3,
    max_attempts: Any = 50,
    skip_prob: float = 0,
) -> DetRandomSelectAug:
    """A random choice among several ``DetRandomCropAug`` objects.

    An option that is a list has a value for each of them, and any other is shared. So write a range as a tuple.

    Parameters
    ----------
    {box_crop}
    skip_prob
        The probability of not cropping.
    """
    options = min_object_covered, aspect_ratio_range, area_range, min_eject_coverage, max_attempts
    lists = [each if isinstance(each, list) else [each] for each in options]
    count = max(map(len, lists))
    if any(len(each) not in (1, count) for each in lists):
        raise AssertionError(f"The lists of options must be equally long, got the lengths {list(map(len, lists))}.")
    crops = [DetRandomCropAug(*(each[position % len(each)] for each in lists)) for position in range(count)]
    return DetRandomSelectAug(crops, skip_prob)


@fill_doc(standard=STANDARD, jitter=JITTER, box_crop=BOX_CROP)
def CreateDetAugmenter(
    data_shape: Sequence[int],
    resize: int = 0,
    rand_crop: float = 0,
    rand_pad: float = 0,
    rand_gray: float = 0,
    rand_mirror: bool = False,
    mean: Any = None,
    std: Any = None,
    brightness: float = 0,
    contrast: float = 0,
    saturation: float = 0,
    pca_noise: float = 0,
    hue: float = 0,
    inter_method: int = 2,
    min_object_covered: Any = 0.1,
    aspect_ratio_range: Any = (0.75, 1.33),
    area_range: Any = (0.05, 3.0),
    min_eject_coverage: Any = 0.3,
    max_attempts: Any = 50,
    pad_val: Any = (127, 127, 127),
) -> list[DetAugmenter]:
    """The usual list for detection: resize, crop, mirror, pad, stretch to ``data_shape``, change colours, normalise.

    ``area_range`` covers both crops and padding: padding uses its part above 1.

    Parameters
    ----------
    {standard}
    rand_crop, rand_pad
        The probabilities of cropping and of padding.
    {jitter}
    {box_crop}
    pad_val
        The colour of the padding: a value for each channel, or one for all.
    """
    steps: list[Any] = [ResizeAug(resize, inter_method)] if resize > 0 else []
    if rand_crop > 0:
        limits = min_object_covered, aspect_ratio_range, area_range, min_eject_coverage, max_attempts
        steps.append(CreateMultiRandCropAugmenter(*limits, skip_prob=1 - rand_crop))
    if rand_mirror:
        steps.append(DetHorizontalFlipAug(0.5))
    if rand_pad > 0:
        padding = DetRandomPadAug(aspect_ratio_range, (1.0, area_range[1]), max_attempts, pad_val)
        steps.append(DetRandomSelectAug(padding, 1 - rand_pad))
    steps.append(ForceResizeAug((data_shape[2], data_shape[1]), inter_method))
    steps += color_augmenters(mean, std, (brightness, contrast, saturation), hue, pca_noise, rand_gray)
    return [DetBorrowAug(each) if isinstance(each, Augmenter) else each for each in steps]
