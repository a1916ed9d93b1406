"""Statistical tests of a generator, which is a function from a count to as many independent samples."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.special_functions import chi_square_tail
from mxnet.test_utils._docs import BUCKETS, GENERATOR

__all__ = ["chi_square_check", "gen_buckets_probs_with_ppf", "mean_check", "var_check", "verify_generator"]

Generator = Callable[[int], Any]

_STANDARD_ERRORS = 3


def _draw(generator: Generator, count: int) -> np.ndarray:
    return np.asarray(generator(count), np.float64).ravel()


def gen_buckets_probs_with_ppf(ppf: Callable[[float], Any], nbuckets: int) -> tuple[list[tuple[Any, Any]], list[float]]:
    """``nbuckets`` equally likely intervals for the quantile function ``ppf``, and a list of their probabilities."""
    if nbuckets < 1:
        raise AssertionError(f"nbuckets must be positive, got {nbuckets}.")
    edges = [ppf(index / nbuckets) for index in range(nbuckets + 1)]
    return list(itertools.pairwise(edges)), [1 / nbuckets] * nbuckets


@fill_doc(generator=GENERATOR)
def mean_check(generator: Generator, mu: float, sigma: float, nsamples: int = 1000000) -> bool:
    """Whether the samples' mean is within three standard errors of ``mu``.

    Parameters
    ----------
    {generator}
    mu, sigma
        The mean and the standard deviation of the intended distribution.
    """
    return bool(abs(_draw(generator, nsamples).mean() - mu) < _STANDARD_ERRORS * sigma / math.sqrt(nsamples))


@fill_doc(generator=GENERATOR)
def var_check(generator: Generator, sigma: float, nsamples: int = 1000000) -> bool:
    """Whether the samples' variance is within three standard errors (of a normal one) of ``sigma`` squared.

    Parameters
    ----------
    {generator}
    sigma
        The standard deviation of the intended distribution.
    """
    error = sigma**2 * math.sqrt(2 / (nsamples - 1))
    return bool(abs(_draw(generator, nsamples).var() - sigma**2) < _STANDARD_ERRORS * error)


@fill_doc(generator=GENERATOR, buckets=BUCKETS)
def chi_square_check(
    generator: Generator, buckets: Sequence[Any], probs: Sequence[float], nsamples: int = 1000000
) -> tuple[float, np.ndarray, np.ndarray]:
    """The p-value of Pearson's test, with the observed and the expected count of each bucket.

    Parameters
    ----------
    {generator}
    {buckets}
    """
    if len(buckets) != len(probs):
        raise AssertionError(f"Each bucket needs a probability: got {len(buckets)} and {len(probs)}.")
    samples = _draw(generator, nsamples)
    inside = (
        (bucket[0] <= samples) & (samples < bucket[1]) if np.ndim(bucket) else samples == bucket for bucket in buckets
    )
    observed = np.array([np.count_nonzero(each) for each in inside])
    expected = (np.asarray(probs, np.float32) * nsamples).astype(np.int32)
    with np.errstate(divide="ignore", invalid="ignore"):
        terms = np.where(observed == expected, 0, (observed - expected) ** 2 / expected)
    return chi_square_tail(float(terms.sum()), len(buckets) - 1), observed, expected


@fill_doc(generator=GENERATOR, buckets=BUCKETS)
def verify_generator(
    generator: Generator,
    buckets: Sequence[Any],
    probs: Sequence[float],
    nsamples: int = 1000000,
    nrepeat: int = 5,
    success_rate: float = 0.2,
    alpha: float = 0.05,
) -> list[float]:
    """Return the p-values of several chi-square tests, or raise AssertionError if too few of them pass.

    Parameters
    ----------
    {generator}
    {buckets}
    nrepeat
        The number of tests.
    success_rate
        The share of them that must pass.
    alpha
        A test passes if its p-value exceeds this.
    """
    runs = [chi_square_check(generator, buckets, probs, nsamples) for _ in range(nrepeat)]
    p_values = [p for p, _, _ in runs]
    if sum(p > alpha for p in p_values) < success_rate * nrepeat:
        raise AssertionError(
            f"The samples do not fit the distribution: the p-values are {p_values}. The buckets {list(buckets)} should "
            f"hold {runs[0][2].tolist()}, and held {[observed.tolist() for _, observed, _ in runs]}."
        )
    return p_values
