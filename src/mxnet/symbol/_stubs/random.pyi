# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.symbol.symbol import Symbol

__all__ = ['exponential_like', 'gamma_like', 'generalized_negative_binomial_like', 'negative_binomial_like', 'normal_like', 'poisson_like', 'uniform_like']

def exponential_like(data: Symbol | None = None, lam: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Exponential draws with rate ``lam``, in the shape and type of ``data``."""
def gamma_like(data: Symbol | None = None, alpha: float = ..., beta: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Gamma draws with shape ``alpha`` and scale ``beta``, in the shape and type of ``data``."""
def generalized_negative_binomial_like(data: Symbol | None = None, mu: float = ..., alpha: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Counts with mean ``mu`` and variance ``mu + alpha * mu²``, in the shape and type of ``data``."""
def negative_binomial_like(data: Symbol | None = None, k: int = 1, p: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Counts of the failures before ``k`` successes of probability ``p``, in the shape and type of ``data``."""
def normal_like(data: Symbol | None = None, loc: float = ..., scale: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Normal draws with mean ``loc`` and standard deviation ``scale``, in the shape and type of ``data``."""
def poisson_like(data: Symbol | None = None, lam: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Poisson counts with mean ``lam``, in the shape and type of ``data``."""
def uniform_like(data: Symbol | None = None, low: float = ..., high: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """Uniform draws from ``[low, high)``, in the shape and type of ``data``."""
