"""``image.resize``, which OpenCV computes, so that it cannot be derived."""

from __future__ import annotations

import torch

from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Dim, Term, product
from mxnet._core.registry.rules import UNKNOWN

_NEAREST = 0
_MODES = {1: "linear", 2: "cubic"}


def _new_sizes(c: Context) -> list[Dim]:
    # One side may look fixed with keep_ratio, because it was the shorter in every probe.
    if not (c.attrs.keep_ratio and len(c.attrs.size) == 1 and UNKNOWN in c.shape()[-3:-1]):
        return list(c.result_shape[-3:-1])
    height, width = (c.number(size, torch.int64) for size in c.sizes()[-3:-1])
    return [side * c.attrs.size[0] // height.op("Min", width) for side in (height, width)]


def _nearest(c: Context, old: Dim, new: Dim) -> Term:
    """Positions with OpenCV's rounding in float64, which Resize lacks."""
    step = 1 / (c.number(new, torch.float64) / c.number(old, torch.float64))
    return (c.arange(new).cast(torch.float64) * step).cast(torch.int64).op("Min", c.number(old, torch.int64) - 1)


@rule("_image_resize")
def resize(c: Context) -> Term:
    (*batch, height, width, channels), new = c.sizes(), _new_sizes(c)
    if c.attrs.interp == _NEAREST:
        rows = c.data.op("Gather", _nearest(c, height, new[0]), axis=-3)
        return rows.op("Gather", _nearest(c, width, new[1]), axis=-2)
    if c.attrs.interp not in _MODES:
        raise Unsupported("ONNX has neither area nor Lanczos interpolation")
    if not c.data.dtype.is_floating_point:
        raise Unsupported("ONNX would round whole pixels otherwise than OpenCV, so cast the image to float32 first")
    # The reshapes keep ONNX Runtime from moving the channels last again, where it has no cubic kernel.
    count = product([*batch, channels])
    planes = c.data.move_axis(c.rank - 1, c.rank - 3, c.rank).reshape(count, 1, height, width)
    resized = planes.op("Resize", None, None, c.ints(count, 1, *new), mode=_MODES[c.attrs.interp])
    return resized.reshape(*batch, channels, *new).move_axis(c.rank - 3, c.rank - 1, c.rank)
