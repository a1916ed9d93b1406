"""The ranges that are known before a graph runs, for the compiler and the exporters."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from mxnet._core.ops.quantized.arithmetic import LEVELS, scale_of, step_of
from mxnet._core.registry.attributes import Attrs, DType

Range = tuple[float, float]

_KEEP_THEIR_RANGE = ("_contrib_quantized_act", "_contrib_quantized_flatten", "_contrib_quantized_pooling")
_STATE_THEIR_CALIBRATION = (
    "_sg_mkldnn_conv",
    "_sg_mkldnn_fully_connected",
    "_sg_mkldnn_selfatt_qk",
    "_sg_mkldnn_selfatt_valatt",
    "_contrib_quantized_batch_norm",
    "_contrib_quantized_elemwise_add",
    "_contrib_quantized_elemwise_mul",
)


def _bound(ends: Range) -> Tensor:
    return torch.tensor(max(map(abs, ends)), dtype=torch.float32, device="cpu")


def step_of_range(ends: Range, dtype: DType) -> float:
    return float(step_of(_bound(ends), LEVELS[dtype]))


def scale_of_range(ends: Range, dtype: DType) -> float:
    return float(scale_of(_bound(ends), LEVELS[dtype]))


def output_range(name: str, attrs: Attrs, inputs: Sequence[float | None], dtype: DType | None) -> Range | None:
    """The range that an operator gives with its codes of type ``dtype``. ``inputs`` has those that are constants."""
    if dtype not in (torch.int8, torch.uint8):
        return None
    if name in _KEEP_THEIR_RANGE:
        low, high = inputs[1:]
        return None if low is None or high is None else (low, high)
    if name == "_contrib_quantized_concat":
        ends = [end for end in inputs[attrs.num_args :] if end is not None]
        return (min(0, *ends[::2]), max(0, *ends[1::2])) if len(ends) == 2 * attrs.num_args else None
    low, high = getattr(attrs, "min_calib_range", None), getattr(attrs, "max_calib_range", None)
    if low is None or high is None:
        return None
    bound = max(abs(low), abs(high))
    if name == "_contrib_requantize":
        return -bound if dtype is torch.int8 else 0.0, bound
    if name == "_contrib_quantize_v2":
        return (-bound, bound) if dtype is torch.int8 else (low, high)
    return (low, high) if name in _STATE_THEIR_CALIBRATION else None
