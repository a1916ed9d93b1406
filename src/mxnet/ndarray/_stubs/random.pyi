# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.ndarray.ndarray import NDArray

__all__ = ['exponential_like', 'gamma_like', 'generalized_negative_binomial_like', 'negative_binomial_like', 'normal_like', 'poisson_like', 'uniform_like']

def exponential_like(data: NDArray | None = None, lam: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Exponential draws with rate ``lam``, in the shape and type of ``data``."""
def gamma_like(data: NDArray | None = None, alpha: float = ..., beta: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Gamma draws with shape ``alpha`` and scale ``beta``, in the shape and type of ``data``."""
def generalized_negative_binomial_like(data: NDArray | None = None, mu: float = ..., alpha: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Counts with mean ``mu`` and variance ``mu + alpha * mu²``, in the shape and type of ``data``."""
def negative_binomial_like(data: NDArray | None = None, k: int = 1, p: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Counts of the failures before ``k`` successes of probability ``p``, in the shape and type of ``data``."""
def normal_like(data: NDArray | None = None, loc: float = ..., scale: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Normal draws with mean ``loc`` and standard deviation ``scale``, in the shape and type of ``data``."""
def poisson_like(data: NDArray | None = None, lam: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Poisson counts with mean ``lam``, in the shape and type of ``data``."""
def uniform_like(data: NDArray | None = None, low: float = ..., high: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
    """Uniform draws from ``[low, high)``, in the shape and type of ``data``."""
