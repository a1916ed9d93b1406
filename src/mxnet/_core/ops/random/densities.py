"""Probability densities and masses. The last axis of ``sample`` lists the points at which to evaluate each one."""

from __future__ import annotations

import math
from typing import Any

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels import clamping
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes, float_type, require, show

_SAMPLE = """
sample : NDArray or Symbol
    The points, of shape ``(..., points)``. Each parameter has the shape ``(...)``, with one distribution for each
    row. The result has the shape of ``sample``.
"""
_IS_LOG = """
is_log : bool
    Give the natural logarithm of the result.
"""


def _density_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify(inputs=[0])
    shapes.unify(range(1, len(shapes.inputs)), outputs=())
    sample, parameter = shapes.inputs[:2]
    if sample is not None:
        require(sample, "sample must have at least one axis.")
        if len(sample) > 1:
            shapes.input(1, sample[:-1])
        elif parameter != (1,):
            shapes.input(1, sample)


def _density(name: str, shape: Any = _density_shape) -> Any:
    return op(f"_random_pdf_{name}", f"random_pdf_{name}", shape=shape, dtype=float_type)


def _per_row(sample: Tensor, *parameters: Tensor) -> list[Tensor]:
    return [each.unsqueeze(-1) if sample.ndim > 1 else each for each in parameters]


def _finish(logarithm: Tensor, is_log: bool, impossible: Tensor | None = None) -> Tensor:
    if impossible is not None:
        logarithm = torch.where(impossible, -math.inf, logarithm)
    return logarithm if is_log else logarithm.exp()


@_density("uniform")
@fill_doc(sample=_SAMPLE, is_log=_IS_LOG)
def pdf_uniform(sample: Tensor, low: Tensor, high: Tensor, *, is_log: bool = False) -> Tensor:
    """The uniform density on ``[low, high]``.

    Parameters
    ----------
    {sample}
    low, high : NDArray or Symbol
        The ends of the interval.
    {is_log}
    """
    low, high = _per_row(sample, low, high)
    return _finish(-(high - low).log(), is_log, (sample < low) | (sample > high))


@_density("normal")
@fill_doc(sample=_SAMPLE, is_log=_IS_LOG)
def pdf_normal(sample: Tensor, mu: Tensor, sigma: Tensor, *, is_log: bool = False) -> Tensor:
    """The normal density with mean ``mu`` and standard deviation ``sigma``.

    Parameters
    ----------
    {sample}
    mu, sigma : NDArray or Symbol
        The means and the standard deviations.
    {is_log}
    """
    mu, sigma = _per_row(sample, mu, sigma)
    return _finish(-(((sample - mu) / sigma).square() + math.log(math.tau)) / 2 - sigma.log(), is_log)


@_density("gamma")
@fill_doc(sample=_SAMPLE, is_log=_IS_LOG)
def pdf_gamma(sample: Tensor, alpha: Tensor, beta: Tensor, *, is_log: bool = False) -> Tensor:
    """The gamma density with shape ``alpha`` and rate ``beta``. In the samplers, ``beta`` is the scale.

    Parameters
    ----------
    {sample}
    alpha, beta : NDArray or Symbol
        The shape parameters and the rates. The mean is ``alpha / beta``.
    {is_log}
    """
    alpha, beta = _per_row(sample, alpha, beta)
    logarithm = alpha * beta.log() + torch.xlogy(alpha - 1, sample.abs()) - beta * sample - alpha.lgamma()
    return _finish(logarithm, is_log, sample < 0)


@_density("exponential")
@fill_doc(sample=_SAMPLE, is_log=_IS_LOG)
def pdf_exponential(sample: Tensor, lam: Tensor, *, is_log: bool = False) -> Tensor:
    """The exponential density with rate ``lam``.

    Parameters
    ----------
    {sample}
    lam : NDArray or Symbol
        The rates. The mean is ``1 / lam``.
    {is_log}
    """
    (lam,) = _per_row(sample, lam)
    return _finish(lam.log() - lam * sample, is_log, sample < 0)


@_density("poisson")
@fill_doc(sample=_SAMPLE, is_log=_IS_LOG)
def pdf_poisson(sample: Tensor, lam: Tensor, *, is_log: bool = False) -> Tensor:
    """The probability of each count, for Poisson's distribution with mean ``lam``.

    Parameters
    ----------
    {sample}
    lam : NDArray or Symbol
        The mean counts.
    {is_log}
    """
    (lam,) = _per_row(sample, lam)
    return _finish(torch.xlogy(sample, lam) - lam - (clamping.clamp(sample, 0) + 1).lgamma(), is_log, sample < 0)


@_density("negative_binomial")
@fill_doc(sample=_SAMPLE, is_log=_IS_LOG)
def pdf_negative_binomial(sample: Tensor, k: Tensor, p: Tensor, *, is_log: bool = False) -> Tensor:
    """The probability of each count of failures before ``k`` successes of probability ``p``.

    Parameters
    ----------
    {sample}
    k, p : NDArray or Symbol
        The numbers of successes, and the probabilities of a success.
    {is_log}
    """
    k, p = _per_row(sample, k, p)
    count = clamping.clamp(sample, 0)
    orders = (count + k).lgamma() - (count + 1).lgamma() - k.lgamma()
    return _finish(orders + k * p.log() + torch.special.xlog1py(count, -p), is_log, sample < 0)


@_density("generalized_negative_binomial")
@fill_doc(sample=_SAMPLE, is_log=_IS_LOG)
def pdf_generalized_negative_binomial(sample: Tensor, mu: Tensor, alpha: Tensor, *, is_log: bool = False) -> Tensor:
    """The probability of each count, for the negative binomial with mean ``mu`` and variance ``mu + alpha * mu²``.

    Parameters
    ----------
    {sample}
    mu, alpha : NDArray or Symbol
        The mean counts, and the dispersions, which must be above 0.
    {is_log}
    """
    return pdf_negative_binomial(sample, 1 / alpha, 1 / (1 + alpha * mu), is_log=is_log)


def _dirichlet_shape(shapes: Shapes, attrs: Attrs) -> None:
    sample = shapes.inputs[0]
    if sample is not None:
        require(len(sample) > 1, f"sample must have shape (..., points, classes), got {show(sample)}.")
        shapes.input(1, sample[:-2] + sample[-1:])
        shapes.output(0, sample[:-1])


@_density("dirichlet", _dirichlet_shape)
@fill_doc(is_log=_IS_LOG)
def pdf_dirichlet(sample: Tensor, alpha: Tensor, *, is_log: bool = False) -> Tensor:
    """The Dirichlet density, for ``sample`` of shape (..., points, classes) and ``alpha`` of shape (..., classes).

    Parameters
    ----------
    sample : NDArray or Symbol
        Points whose last axis sums to 1. The result lacks that axis.
    alpha : NDArray or Symbol
        The concentration of each class.
    {is_log}
    """
    alpha = alpha.unsqueeze(-2)
    return _finish((torch.xlogy(alpha - 1, sample) - alpha.lgamma()).sum(-1) + alpha.sum(-1).lgamma(), is_log)
