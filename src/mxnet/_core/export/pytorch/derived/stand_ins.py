"""What exported code has in place of the parts that are ours alone. These functions are copied like any other."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core import errors, rng
from mxnet._core.kernels import casting, dense, layout, pooling, precision, torch_convolution, transfers
from mxnet._core.kernels.int8 import codes
from mxnet._core.ops.nn import batch_norm, sharded_batch
from mxnet._core.ops.random import samplers
from mxnet._core.ops.tensor import comparisons, traced
from mxnet._core.registry import integer_gradients


def default_generator(device: torch.device) -> torch.Generator:
    """The generator that ``torch.manual_seed`` seeds."""
    if device.type != "cuda":
        return torch.default_generator
    return torch.cuda.default_generators[torch.cuda.current_device() if device.index is None else device.index]


def safe_convolution(x: Tensor, weight: Tensor, bias: Tensor | None, steps: torch_convolution.Steps) -> Tensor:
    x, weight = torch_convolution._in_safe_layout(x, weight, steps)
    return torch.convolution(x, weight, bias, *steps)


def standard_gamma(source: torch.Generator, alphas: Tensor, shape: Sequence[int]) -> Tensor:
    alphas = alphas.to(source.device, torch.float64).expand(shape)
    return torch.distributions.Gamma(alphas, 1.0, validate_args=False).sample()


def choose(source: torch.Generator, count: int, shape: Sequence[int], replace: bool, odds: Tensor | None) -> Tensor:
    if odds is None and replace:
        return torch.randint(count, tuple(shape), generator=source, device=source.device)
    odds = torch.ones(count) if odds is None else odds
    draws = math.prod(shape)
    if len(odds) != count or (not replace and draws > odds.count_nonzero()):
        raise ValueError(f"{int(odds.count_nonzero())} of {len(odds)} probabilities are above 0.")
    return torch.multinomial(odds.to(source.device), max(draws, 1), replace, generator=source)[:draws].view(shape)


def count_outcomes(source: torch.Generator, trials: int, odds: Tensor, shape: Sequence[int]) -> Tensor:
    """How often each outcome comes up. The last one has whatever odds the others leave."""
    counts, left, rest = [], torch.full(shape, trials, dtype=torch.float64, device=source.device), 1.0
    for share in odds[:-1].tolist():
        counts.append(torch.binomial(left, torch.full_like(left, share / rest if share < rest else 1), source))
        left, rest = left - counts[-1], rest - share
    return torch.stack([*counts, left], -1).long()


REPLACEMENTS: Mapping[Any, Any] = {
    errors.MXNetError: ValueError,
    errors.MXValueError: ValueError,
    errors.MXTypeError: TypeError,
    errors.MXIndexError: IndexError,
    rng.generator: default_generator,
    dense.dense: F.linear,
    torch_convolution.convolve: safe_convolution,
    samplers.standard_gamma: standard_gamma,
    samplers.choice: choose,
    samplers.multinomial: count_outcomes,
}

# What a call becomes. The fields are its positional arguments.
CALLS: Mapping[Callable[..., Any], str] = {
    traced.is_traced: "False",
    codes.is_native: "False",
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
    transfers.upload: "{0}.to({1})",
}
