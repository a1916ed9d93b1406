"""The functions that run OpenCV on arrays. They work on the CPU, outside graphs and autograd."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet._core.devices import Context, place
from mxnet._core.errors import MXNetError
from mxnet._core.formats.atomic import FilePath
from mxnet._core.images import decoding, opencv
from mxnet._core.imperative.array import tensor_from_numpy, tensor_to_numpy
from mxnet._frontend.array_classes import in_current_class, keeps_class
from mxnet.ndarray.ndarray import NDArray


def adopt(values: np.ndarray, out: NDArray | None = None) -> NDArray:
    """A CPU array on the memory of NumPy data that nothing else holds, or ``out`` with its values."""
    array = NDArray._wrap(tensor_from_numpy(values), place(Context("cpu"))[0])
    if out is None:
        return array
    if out.shape != array.shape:
        raise MXNetError(f"out must have the result's shape {array.shape}, got {out.shape}.")
    out.as_nd_ndarray()[:] = array
    return out


def _pixels(src: NDArray) -> np.ndarray:
    if not isinstance(src, NDArray):
        raise AssertionError(f"An image must be an NDArray, got {type(src).__name__}. Convert it with mx.nd.array.")
    if src.ndim != 3:
        raise MXNetError(f"An image must have the shape (height, width, channels), got {src.shape}.")
    return tensor_to_numpy(src._t)


def _cvimdecode(buf: Any, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None, name: Any = None) -> NDArray:
    """Decode the bytes of an image file to uint8 of shape (height, width, channels).

    EXIF data turns a JPEG upright, unless the file begins with a JFIF segment. A JPEG that has lost its last pixels
    is read with a warning.

    Parameters
    ----------
    buf
        The content of the file, as bytes or an array of them.
    flag
        0 for one grey channel, and 1 for three of colour. 129 is colour that is never turned.
    to_rgb
        Whether red comes first. If not, blue does, as in OpenCV.
    out
        An array to hold the result. It takes the result's shape and dtype.
    name
        Has no effect.

    Examples
    --------
    >>> record = mx.recordio.pack_img((0, 0, 0, 0), np.array([[[1, 2, 3]]], np.uint8), img_fmt=".png")
    >>> _, content = mx.recordio.unpack(record)  # a PNG file of one pixel, given blue first
    >>> mx.image.imdecode(content).asnumpy().tolist()
    [[[3, 2, 1]]]
    """
    return decoded(buf, "the image", flag, to_rgb, out)


def decoded(buf: Any, source: str, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None) -> NDArray:
    """``imdecode``, whose errors and warnings name ``source``."""
    if isinstance(buf, NDArray | np.ndarray):
        buf = (buf.asnumpy() if isinstance(buf, NDArray) else buf).astype(np.uint8, copy=False).tobytes()
    if not isinstance(buf, bytes | bytearray | memoryview):
        raise ValueError(f"buf must be bytes or an array of them, got {type(buf).__name__}. For a path use imread.")
    pixels = decoding.decode_channels_last(bytes(buf), flag, to_rgb, source)
    if out is not None and (out.shape, out.dtype) != (pixels.shape, pixels.dtype):
        out._t, out._entry = tensor_from_numpy(pixels).to(out._t.device), None  # a caller cannot know the size before
        return out
    return in_current_class(adopt(pixels)) if out is None else adopt(pixels, out)


def _cvimread(
    filename: FilePath, flag: int = 1, to_rgb: bool = True, out: NDArray | None = None, name: Any = None
) -> NDArray:
    """Read an image file to uint8 of shape (height, width, channels), as ``imdecode`` reads its content.

    Parameters
    ----------
    filename
        The path of the file.
    flag
        0 for one grey channel, and 1 for three of colour. 129 is colour that EXIF data never turns.
    to_rgb
        Whether red comes first. If not, blue does, as in OpenCV.
    out
        An array to hold the result. It takes the result's shape and dtype.
    name
        Has no effect.

    Examples
    --------
    >>> import cv2
    >>> cv2.imwrite("photo.png", np.zeros((4, 6, 3), np.uint8))
    True
    >>> mx.image.imread("photo.png").shape, mx.image.imread("photo.png", flag=0).shape
    ((4, 6, 3), (4, 6, 1))
    """
    return decoded(opencv.read_bytes(filename), repr(os.fspath(filename)), flag, to_rgb, out)


@keeps_class
def _cvimresize(src: NDArray, w: int, h: int, interp: int = 1, out: NDArray | None = None, name: Any = None) -> NDArray:
    """Resize an image to the shape (h, w, channels). The result has the same dtype, and is on the CPU.

    Parameters
    ----------
    src
        An NDArray of shape (height, width, channels).
    w, h
        The new width and height, in pixels.
    interp
        0 is nearest, 1 bilinear, 2 bicubic, 3 by area and 4 Lanczos.
    out
        An array of the result's shape, to hold it.
    name
        Has no effect.

    Examples
    --------
    >>> mx.image.imresize(mx.nd.zeros((4, 6, 3)), 3, 2).shape
    (2, 3, 3)
    """
    pixels = _pixels(src)
    if pixels.dtype == np.float16:
        return adopt(opencv.resize(pixels.astype(np.float32), int(w), int(h), int(interp)).astype(np.float16), out)
    return adopt(opencv.resize(pixels, int(w), int(h), int(interp)), out)


@keeps_class
def _cvcopyMakeBorder(
    src: NDArray,
    top: int,
    bot: int,
    left: int,
    right: int,
    type: int = 0,
    value: float = 0,
    values: Sequence[float] = (),
    out: NDArray | None = None,
    name: Any = None,
) -> NDArray:
    """Put a border around an image. The result has the same dtype, and is on the CPU.

    Parameters
    ----------
    src
        An NDArray of shape (height, width, channels).
    top, bot, left, right
        The border's width on each side, in pixels.
    type
        OpenCV's border type: 0 is constant, 1 repeats the edge, 2 mirrors, 3 wraps around, and 4 mirrors without
        repeating the edge.
    value
        The constant, for all channels.
    values
        A constant for each channel. It wins over ``value``.
    out
        An array of the result's shape, to hold it.
    name
        Has no effect.

    Examples
    --------
    >>> mx.image.copyMakeBorder(mx.nd.ones((1, 1, 1)), 0, 0, 1, 2, value=9)[:, :, 0].asnumpy().tolist()
    [[9.0, 1.0, 9.0, 9.0]]
    """
    color = [float(each) for each in np.ravel(values)] or [float(value)] * 4
    widths = int(top), int(bot), int(left), int(right)
    return adopt(opencv.apply("copyMakeBorder", _pixels(src), *widths, int(type), value=color), out)


def imdecode(
    str_img: bytes,
    clip_rect: Sequence[int] = (0, 0, 0, 0),
    out: NDArray | None = None,
    index: int = 0,
    channels: int = 3,
    mean: NDArray | None = None,
) -> NDArray:
    """Decode an image to float32 of shape (channels, height, width), blue first. New code uses ``mx.image.imdecode``.

    Parameters
    ----------
    str_img
        The bytes of an image file.
    clip_rect
        The part to keep, as (left, top, right, bottom) in pixels. All zeros keeps everything.
    out
        An array to hold the result: of its shape, or a batch of such.
    index
        The image's place in an ``out`` with four axes.
    channels
        1 for grey. Any other number gives three channels.
    mean
        An array to subtract, which broadcasts to the result's shape.
    """
    pixels = decoding.decode_channels_last(bytes(str_img), int(channels != 1), to_rgb=False)
    if any(clip_rect):
        left, top, right, bottom = clip_rect
        if not (0 <= left < right <= pixels.shape[1] and 0 <= top < bottom <= pixels.shape[0]):
            raise MXNetError(f"clip_rect {tuple(clip_rect)} does not lie in an image of shape {pixels.shape}.")
        pixels = pixels[top:bottom, left:right]
    planes = pixels.transpose(2, 0, 1).astype(np.float32) - (np.float32(0) if mean is None else mean.asnumpy())
    if out is None or out.ndim != 4:
        return adopt(planes, out)
    adopt(planes, out[index])
    return out
