"""Resizing, cropping and turning images. Images are (height, width, channels), and sizes are (width, height)."""

from __future__ import annotations

import math
import numbers
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.images import opencv
from mxnet._frontend import array_classes as _classes
from mxnet.image import _docs
from mxnet.ndarray import NDArray
from mxnet.ndarray._images import _cvimresize as imresize

Size = Sequence[int]
Box = tuple[int, int, int, int]  # left, top, width, height

_NEAREST, _LANCZOS, _BY_SIZE, _RANDOM = 0, 4, 9, 10


def _get_interp_method(interp: int, sizes: Sequence[int] = ()) -> int:
    """OpenCV's method for ``interp``: 0 to 4 as they are, 10 at random, and 9 by the old and new height and width."""
    if interp == _RANDOM:
        return random.randint(_NEAREST, _LANCZOS)
    if interp == _BY_SIZE:
        return opencv.interpolation_by_size(sizes[:2], sizes[2:])
    if interp not in range(_LANCZOS + 1):
        raise ValueError(f"Unknown interp method {interp!r}. Expected 0 to 4, 9 (by size) or 10 (at random).")
    return interp


@fill_doc(src=_docs.SRC, size=_docs.SIZE, interp=_docs.INTERP)
def resize_to(src: NDArray, size: Size, interp: int) -> NDArray:
    """Resize the image ``src`` to a width and height, whatever its proportions.

    Parameters
    ----------
    {src}
    {size}
    {interp}
    """
    width, height = size
    return imresize(src, width, height, _get_interp_method(interp, (*src.shape[:2], height, width)))


@_classes.keeps_class
def _mirrored(src: NDArray) -> NDArray:
    return src.flip(axis=1)


def scale_down(src_size: Size, size: Size) -> tuple[int, int]:
    """``size``, shrunk in proportion until it fits into ``src_size``. Both are (width, height).

    Examples
    --------
    >>> mx.image.scale_down((100, 50), (200, 200))
    (50, 50)
    """
    fitted: list[float] = list(size)
    for axis in 1, 0:
        if fitted[axis] > src_size[axis]:
            fitted[1 - axis] = fitted[1 - axis] * src_size[axis] / fitted[axis]
            fitted[axis] = src_size[axis]
    return int(fitted[0]), int(fitted[1])


@fill_doc(src=_docs.SRC, interp=_docs.INTERP)
def resize_short(src: NDArray, size: int, interp: int = 2) -> NDArray:
    """Resize in proportion so that the shorter side is ``size``.

    Parameters
    ----------
    {src}
    size
        The new length of the shorter side, in pixels. The longer one is rounded down.
    {interp}

    Examples
    --------
    >>> mx.image.resize_short(mx.nd.zeros((4, 6, 3)), 2).shape
    (2, 3, 3)
    """
    height, width, _ = src.shape
    shorter = min(height, width)
    return resize_to(src, (size * width // shorter, size * height // shorter), interp)


@fill_doc(src=_docs.SRC, interp=_docs.INTERP)
def fixed_crop(src: NDArray, x0: int, y0: int, w: int, h: int, size: Size | None = None, interp: int = 2) -> NDArray:
    """Cut a rectangle out of an image, and resize it if asked to.

    Parameters
    ----------
    {src}
    x0, y0
        The column and the row of the top left corner.
    w, h
        The rectangle's width and height.
    size
        The (width, height) to resize it to, or None.
    {interp}

    Examples
    --------
    >>> image = mx.nd.arange(6).reshape(2, 3, 1)
    >>> mx.image.fixed_crop(image, 1, 0, 2, 2)[:, :, 0].asnumpy().tolist()
    [[1.0, 2.0], [4.0, 5.0]]
    """
    part = src[y0 : y0 + h, x0 : x0 + w]
    return part if size is None or tuple(size) == (w, h) else resize_to(part, size, interp)


def _cropped(src: NDArray, box: Box, size: Size, interp: int) -> tuple[NDArray, Box]:
    return fixed_crop(src, *box, size, interp), box


def _anywhere(src: NDArray, width: int, height: int) -> Box:
    return random.randint(0, src.shape[1] - width), random.randint(0, src.shape[0] - height), width, height


@fill_doc(src=_docs.SRC, size=_docs.SIZE, interp=_docs.INTERP, crop_result=_docs.CROP_RESULT)
def random_crop(src: NDArray, size: Size, interp: int = 2) -> tuple[NDArray, Box]:
    """Crop at a place that Python's ``random`` draws. From too small an image, a smaller crop is enlarged.

    Parameters
    ----------
    {src}
    {size}
    {interp}

    Returns
    -------
    {crop_result}

    Examples
    --------
    >>> image, box = mx.image.random_crop(mx.nd.zeros((6, 8, 3)), (4, 2))
    >>> image.shape, box[2:]
    ((2, 4, 3), (4, 2))
    """
    return _cropped(src, _anywhere(src, *scale_down(src.shape[1::-1], size)), size, interp)


@fill_doc(src=_docs.SRC, size=_docs.SIZE, interp=_docs.INTERP, crop_result=_docs.CROP_RESULT)
def center_crop(src: NDArray, size: Size, interp: int = 2) -> tuple[NDArray, Box]:
    """Crop from the middle. From too small an image, a smaller crop is enlarged.

    Parameters
    ----------
    {src}
    {size}
    {interp}

    Returns
    -------
    {crop_result}

    Examples
    --------
    >>> image, box = mx.image.center_crop(mx.nd.zeros((6, 8, 3)), (4, 2))
    >>> image.shape, box
    ((2, 4, 3), (2, 2, 4, 2))
    """
    width, height = scale_down(src.shape[1::-1], size)
    return _cropped(src, ((src.shape[1] - width) // 2, (src.shape[0] - height) // 2, width, height), size, interp)


@fill_doc(src=_docs.SRC, size=_docs.SIZE, interp=_docs.INTERP, area=_docs.AREA, crop_result=_docs.CROP_RESULT)
def random_size_crop(
    src: NDArray, size: Size, area: Any, ratio: Sequence[float], interp: int = 2, **kwargs: Any
) -> tuple[NDArray, Box]:
    """Crop a random area and aspect, and resize it. After ten draws that do not fit, it is ``center_crop``.

    Parameters
    ----------
    {src}
    {size}
    {interp}
    {area}

    Returns
    -------
    {crop_result}

    Examples
    --------
    >>> image, box = mx.image.random_size_crop(mx.nd.zeros((20, 30, 3)), (8, 8), (0.5, 1), (0.75, 1.33))
    >>> image.shape
    (8, 8, 3)
    """
    area = area_argument(area, kwargs)
    shares = (area, 1.0) if isinstance(area, numbers.Real) else area
    rows, columns, _ = src.shape
    for _ in range(10):
        pixels = random.uniform(*shares) * (rows * columns)
        aspect = math.exp(random.uniform(math.log(ratio[0]), math.log(ratio[1])))
        width, height = round(math.sqrt(pixels * aspect)), round(math.sqrt(pixels / aspect))
        if 0 < width <= columns and 0 < height <= rows:
            return _cropped(src, _anywhere(src, width, height), size, interp)
    return center_crop(src, size, interp)


def area_argument(area: Any, others: dict[str, Any]) -> Any:
    """``area``, or the value that the keywords ``others`` hold under its old name."""
    if unknown := others.keys() - {"min_area"}:
        raise AssertionError(f"A crop of random size has no argument {', '.join(sorted(unknown))}.")
    if others:
        warn("min_area is the old name of area.", DeprecationWarning)
    return others.get("min_area", area)


@_classes.keeps_class
@fill_doc(zoom=_docs.ZOOM)
def imrotate(src: NDArray, rotation_degrees: Any, zoom_in: bool = False, zoom_out: bool = False) -> NDArray:
    """Turn an image or a batch anticlockwise about its centre, with bilinear interpolation. The shape stays.

    Parameters
    ----------
    src
        A float32 NDArray with channels first: (C, H, W) or (N, C, H, W).
    rotation_degrees
        The angle. A batch may have an array of them, one for each image.
    {zoom}

    Examples
    --------
    >>> turned = mx.image.imrotate(mx.nd.array([[[1, 2], [3, 4]]]), 90)
    >>> turned.round().asnumpy().tolist()
    [[[2.0, 4.0], [1.0, 3.0]]]
    """
    if zoom_in and zoom_out:
        raise ValueError("Choose zoom_in or zoom_out, not both.")
    if src.dtype != np.float32:
        raise TypeError(f"imrotate takes float32 images, got {np.dtype(src.dtype)}. Convert them with astype.")
    if src.ndim not in (3, 4):
        raise ValueError(f"imrotate takes the shapes (C, H, W) and (N, C, H, W), got {src.shape}.")
    one_angle = isinstance(rotation_degrees, numbers.Number)
    if src.ndim == 3 and not one_angle:
        raise TypeError(f"One image is turned by one number, got {type(rotation_degrees).__name__}.")
    batch = src if src.ndim == 4 else src.expand_dims(0)
    count, _, height, width = batch.shape
    degrees = np.full(count, rotation_degrees) if one_angle else nd.array(rotation_degrees).asnumpy().ravel()
    if len(degrees) != count:
        raise ValueError(f"Expected an angle for each of the {count} images, got {len(degrees)}.")

    angles = np.radians(degrees, dtype=np.float64)[:, None, None]
    cos, sin = np.cos(angles), np.sin(angles)
    # How much larger the upright box around the turned image is than the image.
    growth = abs(cos) + abs(sin) * max(height / width, width / height)
    zoom = growth if zoom_out else 1 / growth if zoom_in else 1
    half_height, half_width = (height - 1) / 2, (width - 1) / 2
    y, x = np.arange(height)[:, None] - half_height, np.arange(width) - half_width
    sources = (x * cos - y * sin) * zoom / (half_width or 1), (x * sin + y * cos) * zoom / (half_height or 1)
    turned = nd.BilinearSampler(batch, nd.array(np.stack(sources, axis=1), src.context))
    return turned if src.ndim == 4 else turned[0]


@fill_doc(zoom=_docs.ZOOM)
def random_rotate(
    src: NDArray, angle_limits: Sequence[float], zoom_in: bool = False, zoom_out: bool = False
) -> NDArray:
    """``imrotate`` by an angle that NumPy's global generator draws for each image.

    Parameters
    ----------
    src
        A float32 NDArray with channels first: (C, H, W) or (N, C, H, W).
    angle_limits
        The least and the greatest angle, in degrees.
    {zoom}
    """
    low, high = angle_limits
    return imrotate(src, np.random.uniform(low, high, len(src) if src.ndim == 4 else None), zoom_in, zoom_out)
