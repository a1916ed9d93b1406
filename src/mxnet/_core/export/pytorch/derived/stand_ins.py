"""What exported code has in place of the parts that are ours alone. These functions are copied like any other."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core import errors, rng
from mxnet._core.kernels import casting, dense, layout, pooling, precision, torch_convolution
from mxnet._core.ops.nn import batch_norm, sharded_batch
from mxnet._core.ops.tensor import comparisons
from mxnet._core.registry import integer_gradients


def default_generator(device: torch.device) -> torch.Generator:
    """The generator that ``torch.manual_seed`` seeds."""
    if device.type != "cuda":
        return torch.default_generator
    return torch.cuda.default_generators[torch.cuda.current_device() if device.index is None else device.index]


def convolve(x: Tensor, weight: Tensor, bias: Tensor | None, steps: torch_convolution.Steps) -> Tensor:
    return torch.convolution(*torch_convolution._in_safe_layout(x, weight, steps), bias, *steps)


REPLACEMENTS: Mapping[Any, Any] = {
    errors.MXNetError: ValueError,
    errors.MXValueError: ValueError,
    errors.MXTypeError: TypeError,
    errors.MXIndexError: IndexError,
    rng.generator: default_generator,
    dense.dense: F.linear,
    torch_convolution.convolve: convolve,
}

# What a call becomes. The fields are its positional arguments.
CALLS: Mapping[Callable[..., Any], str] = {
    layout.is_native: "False",
    pooling._is_native: "False",
    precision.needs_wider_products: "False",
    sharded_batch.normalize: "None",
    errors.warn: "None",
    batch_norm._warn_of_one_value: "None",
    comparisons.mark_comparison: "{0}",
    integer_gradients.with_proxy: "{0}",
    integer_gradients.proxy_of: "{0}",
    layout.row_major: "{0}.contiguous()",
    casting.convert: "{0}.to({1})",
}
