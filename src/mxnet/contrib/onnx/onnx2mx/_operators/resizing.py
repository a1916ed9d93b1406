"""Resize, and its predecessor Upsample."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._nodes import Node, Result, Shaped, converts
from mxnet.contrib.onnx.onnx2mx._tensors import Dim, Size, Tensor, quotient, require
from mxnet.symbol import Symbol

_CENTRED = ("half_pixel", "pytorch_half_pixel")
_ROUNDINGS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "round_prefer_floor": lambda positions: np.ceil(positions - 0.5),
    "round_prefer_ceil": lambda positions: np.floor(positions + 0.5),
    "floor": np.floor,
    "ceil": np.ceil,
}


class _Change(NamedTuple):
    axis: int
    size: Dim | None
    scale: float | None  # None if it depends on dynamic sizes
    is_exact: bool  # the new size is the old one times the scale


def _changes(node: Node) -> list[_Change]:
    data, changes = node[0], []
    axes = map(data.axis, node.get("axes", range(data.rank)))
    if sizes := node.setting("sizes", 3, dynamic=True):
        for axis, size in zip(axes, sizes, strict=True):
            old = data.shape[axis]
            ratio = size / old if isinstance(old, int) and isinstance(size, int) else quotient(size, old)
            changes.append(_Change(axis, size, None if isinstance(ratio, Size) else ratio, True))
    else:
        for axis, scale in zip(axes, node.setting("scales", 2 if len(node.inputs) > 2 else 1), strict=True):
            if scale == int(scale):
                changes.append(_Change(axis, data.shape[axis] * int(scale), scale, True))
            else:
                exact = float(np.float32(data.length(axis)) * np.float32(scale))
                changes.append(_Change(axis, int(exact), scale, exact == int(exact)))
    return [change for change in changes if change.scale != 1]


def _positions(old: int, change: _Change, mapping: str) -> np.ndarray[Any, Any]:
    """Where each new element lies among the old ones."""
    assert isinstance(change.size, int) and change.scale is not None
    new, scale = np.arange(change.size, dtype=np.float32), np.float32(change.scale)
    if change.size == 1 and mapping in ("align_corners", "pytorch_half_pixel"):
        return new
    if mapping == "align_corners":
        return new * (old - 1) / (change.size - 1)
    return new / scale if mapping == "asymmetric" else (new + 0.5) / scale - 0.5


def _bilinear(make: Builder, data: Tensor, dims: Sequence[Any], align_corners: bool) -> Symbol:
    if all(isinstance(size, int) for size in dims[2:]):
        return make("_contrib_BilinearResize2D", data, height=dims[2], width=dims[3], align_corners=align_corners)
    like = make.zeros([1, 1, *dims[2:]], data.dtype)
    return make("_contrib_BilinearResize2D", data, like, mode="like", align_corners=align_corners)


@converts("Resize", "Upsample")
def resize(make: Builder, node: Node) -> Result:
    data, changes, is_old = node[0], _changes(node), node.kind == "Upsample" or node.opset < 11
    is_nearest = node.choice("mode", "nearest", "linear", "bilinear") == "nearest"
    mapping = node.choice("coordinate_transformation_mode", *_CENTRED, "asymmetric", "align_corners")
    rounding = node.choice("nearest_mode", *_ROUNDINGS)
    node.choice("antialias", 0), node.choice("keep_aspect_ratio_policy", "stretch")
    for key in "cubic_coeff_a", "exclude_outside", "extrapolation_value":  # they concern only modes that are refused
        node.get(key)
    mapping, rounding = ("asymmetric", "floor") if is_old else (mapping, rounding)
    dims: list[Dim | None] = list(data.shape)
    for change in changes:
        dims[change.axis] = change.size
    is_image = data.rank == 4 and all(each.axis > 1 and each.is_exact and each.size != 1 for each in changes)
    if not is_nearest and is_image and mapping != "asymmetric":
        return Shaped(_bilinear(make, data, dims, mapping == "align_corners"), dims)
    repeats = rounding == "floor" if mapping == "asymmetric" else mapping in _CENTRED and rounding.startswith("round")
    result = make.symbol(data)
    for change in changes:
        axis, scale = change.axis, change.scale
        if is_nearest and repeats and scale is not None and scale == int(scale):
            result = make("repeat", result, repeats=int(scale), axis=axis)
            continue
        old = data.length(axis)
        require(isinstance(change.size, int), "a dynamic size is not supported in this mode")
        positions = _positions(old, change, mapping).clip(0, old - 1)
        if is_nearest:
            rounded = _ROUNDINGS["ceil" if is_old and scale is not None and scale < 1 else rounding](positions)
            result = make("take", result, make.constant(rounded), axis=axis)
            continue
        low, high = (make("take", result, make.constant(each(positions)), axis=axis) for each in (np.floor, np.ceil))
        weight = make.constant((positions % 1).astype(data.dtype).reshape(-1, *[1] * (data.rank - axis - 1)))
        result = make("elemwise_add", low, make("broadcast_mul", make("elemwise_sub", high, low), weight))
    return Shaped(result, dims)
