"""The distributions that the classic and the NumPy operators draw from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mxnet._core import dtypes, rng
from mxnet._core.registry.attributes import DType, Ints
from mxnet._core.registry.rules import require

# A sampler fills its first argument. Its parameters are numbers, or tensors that broadcast to that argument.
Sampler = Callable[..., Tensor]


def uniform(out: Tensor, source: torch.Generator, low: Any, high: Any) -> Tensor:
    return out.uniform_(generator=source).mul_(high - low).add_(low)


def normal(out: Tensor, source: torch.Generator, mean: Any, deviation: Any) -> Tensor:
    return out.normal_(generator=source).mul_(deviation).add_(mean)


def exponential(out: Tensor, source: torch.Generator, rate: Any) -> Tensor:
    return out.exponential_(generator=source).div_(rate)


def numpy_generator(source: torch.Generator) -> np.random.Generator:
    return np.random.default_rng(int(torch.randint(2**62, (), generator=source, device=source.device)))


def standard_gamma(source: torch.Generator, alphas: Tensor, shape: Sequence[int]) -> Tensor:
    # PyTorch has no public gamma sampler that takes a generator.
    return torch.as_tensor(numpy_generator(source).standard_gamma(alphas.cpu().numpy(), size=shape))


def choice(source: torch.Generator, count: int, shape: Sequence[int], replace: bool, odds: Tensor | None) -> Tensor:
    return torch.as_tensor(
        numpy_generator(source).choice(count, shape, replace, odds if odds is None else odds.numpy())
    )


def multinomial(source: torch.Generator, trials: int, odds: Tensor, shape: Sequence[int]) -> Tensor:
    """How often each outcome comes up. The last one has whatever odds the others leave."""
    return torch.as_tensor(numpy_generator(source).multinomial(trials, odds.numpy(), shape))


def gamma(out: Tensor, source: torch.Generator, alpha: Any, scale: Any) -> Tensor:
    alphas = torch.as_tensor(alpha)
    require(not (alphas < 0).any(), "the shape parameter of a gamma distribution must not be negative.")
    draws = standard_gamma(source, alphas, out.shape)
    return out.copy_(draws).clamp_(min=torch.finfo(out.dtype).tiny).mul_(scale)


def poisson(out: Tensor, source: torch.Generator, rate: Any) -> Tensor:
    rates = out.copy_(torch.as_tensor(rate, dtype=out.dtype))
    require(((rates >= 0) & (rates < 2.0**62)).all(), "the parameters must give a mean count between 0 and 2**62.")
    return torch.poisson(rates, generator=source)


def negative_binomial(out: Tensor, source: torch.Generator, k: Any, p: Any) -> Tensor:
    return poisson(out, source, gamma(out, source, k, (1 - p) / p))


def generalized_negative_binomial(out: Tensor, source: torch.Generator, mu: Any, alpha: Any) -> Tensor:
    # Without dispersion it is Poisson's distribution.
    alpha = torch.as_tensor(alpha, dtype=out.dtype, device=out.device)
    plain = alpha == 0
    factor = gamma(out, source, 1 / (alpha + plain), alpha).masked_fill_(plain, 1)
    return poisson(out, source, factor * mu)


def draw(sampler: Sampler, shape: Ints | None, dtype: DType | None, device: torch.device, *parameters: Any) -> Tensor:
    source, dtype = rng.generator(device), dtype or torch.float32
    out = torch.empty((1,) if shape is None else shape, dtype=dtypes.accumulator(dtype), device=source.device)
    parameters = tuple(each.detach().to(out) if isinstance(each, Tensor) else each for each in parameters)
    return sampler(out, source, *parameters).to(device, dtype)
