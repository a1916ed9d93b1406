"""``mx.np.random``: draws from NumPy's distributions, on any device. ``seed`` makes them repeatable.

A distribution's parameters are numbers or arrays, which broadcast against each other and to ``size``.
"""

from __future__ import annotations

import math
import operator
from typing import Any

import numpy as onp

from mxnet._core import dtypes
from mxnet._core.devices import Context
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXValueError
from mxnet._core.imperative.array import Array
from mxnet.numpy import _elementwise, _multivariate
from mxnet.numpy._dispatch import Tensor, call, is_number, is_symbol
from mxnet.numpy._docs import OUT, PLACEMENT
from mxnet.numpy._drawing import SIZE, Size, draw, on_context, placed
from mxnet.random import seed as seed

__all__ = [
    "beta", "chisquare", "choice", "exponential", "gamma", "gumbel", "logistic", "lognormal", "multinomial",
    "multivariate_normal", "normal", "pareto", "power", "rand", "randint", "randn", "rayleigh", "shuffle", "uniform",
    "weibull",
]  # fmt: skip

_CTX = """
ctx
    The context of the result, which is float32. None is that of the parameters, or else the current one.
"""


@fill_doc(size=SIZE, placement=PLACEMENT, out=OUT)
def uniform(
    low: Any = 0.0, high: Any = 1.0, size: Size = None, dtype: Any = None, ctx: Context | None = None, out: Any = None
) -> Tensor:
    """Uniform draws from ``[low, high)``. No gradient reaches the ends.

    Parameters
    ----------
    low, high
        The ends of the interval.
    {size}
    {placement}
    {out}
    """
    return draw("uniform", {"low": low, "high": high}, size, ctx, out, dtype=dtype)


@fill_doc(size=SIZE, placement=PLACEMENT, out=OUT)
def normal(
    loc: Any = 0.0, scale: Any = 1.0, size: Size = None, dtype: Any = None, ctx: Context | None = None, out: Any = None
) -> Tensor:
    """Normal draws, ``loc + scale * noise``, which pass a gradient to both parameters.

    Parameters
    ----------
    loc, scale
        The mean, and the standard deviation, which must not be negative.
    {size}
    {placement}
    {out}
    """
    return draw("normal", {"loc": loc, "scale": scale}, size, ctx, out, dtype=dtype)


@fill_doc(size=SIZE, placement=PLACEMENT, out=OUT)
def lognormal(
    mean: Any = 0.0, sigma: Any = 1.0, size: Size = None, dtype: Any = None, ctx: Context | None = None, out: Any = None
) -> Tensor:
    """Draws whose logarithm is normal. They pass a gradient to both parameters.

    Parameters
    ----------
    mean, sigma
        The mean and the standard deviation of the logarithm.
    {size}
    {placement}
    {out}
    """
    return _elementwise.exp(normal(mean, sigma, size, dtype, ctx), out=out)


def rand(*size: int, **kwargs: Any) -> Tensor:
    """Uniform draws from ``[0, 1)`` in the shape ``size``. ``kwargs`` are ``uniform``'s dtype, ctx and out."""
    return uniform(0, 1, size, **kwargs)


def randn(*size: int, **kwargs: Any) -> Tensor:
    """Standard normal draws in the shape ``size``. ``kwargs`` are ``normal``'s dtype, ctx and out."""
    return normal(0, 1, size, **kwargs)


@fill_doc(size=SIZE, ctx=_CTX, out=OUT)
def logistic(
    loc: Any = 0.0, scale: Any = 1.0, size: Size = None, ctx: Context | None = None, out: Any = None
) -> Tensor:
    """Logistic draws, with mean ``loc`` and variance ``(pi * scale)² / 3``.

    Parameters
    ----------
    loc, scale
        The centre, and the spread, which must not be negative. Both get a gradient.
    {size}
    {ctx}
    {out}
    """
    return draw("logistic", {"loc": loc, "scale": scale}, size, ctx, out)


@fill_doc(size=SIZE, ctx=_CTX, out=OUT)
def gumbel(loc: Any = 0.0, scale: Any = 1.0, size: Size = None, ctx: Context | None = None, out: Any = None) -> Tensor:
    """Gumbel's draws for maxima, with mean ``loc + 0.5772 * scale``.

    Parameters
    ----------
    loc, scale
        The mode, and the spread, which must not be negative. Both get a gradient.
    {size}
    {ctx}
    {out}
    """
    return draw("gumbel", {"loc": loc, "scale": scale}, size, ctx, out)


@fill_doc(size=SIZE, ctx=_CTX, out=OUT)
def exponential(scale: Any = 1.0, size: Size = None, ctx: Context | None = None, out: Any = None) -> Tensor:
    """Exponential draws: the waiting times between independent events.

    Parameters
    ----------
    scale
        The mean, which must not be negative. It gets a gradient.
    {size}
    {ctx}
    {out}
    """
    return draw("exponential", {"scale": scale}, size, ctx, out)


@fill_doc(size=SIZE, ctx=_CTX, out=OUT)
def rayleigh(scale: Any = 1.0, size: Size = None, ctx: Context | None = None, out: Any = None) -> Tensor:
    """Rayleigh's draws: the lengths of vectors with two independent normal components.

    Parameters
    ----------
    scale
        Each component's standard deviation, which must not be negative. It gets a gradient.
    {size}
    {ctx}
    {out}
    """
    return draw("rayleigh", {"scale": scale}, size, ctx, out)


@fill_doc(size=SIZE, ctx=_CTX, out=OUT)
def weibull(a: Any, size: Size = None, ctx: Context | None = None, out: Any = None) -> Tensor:
    """Weibull's draws, which exceed ``x`` with probability ``exp(-x ** a)``.

    Parameters
    ----------
    a
        The exponent, above 0. It gets a gradient.
    {size}
    {ctx}
    {out}
    """
    return draw("weibull", {"a": a}, size, ctx, out)


@fill_doc(size=SIZE, ctx=_CTX, out=OUT)
def pareto(a: Any, size: Size = None, ctx: Context | None = None, out: Any = None) -> Tensor:
    """Pareto's draws of the second kind, which exceed ``x`` with probability ``(1 + x) ** -a``.

    Parameters
    ----------
    a
        The exponent, above 0. It gets a gradient.
    {size}
    {ctx}
    {out}
    """
    return draw("pareto", {"a": a}, size, ctx, out)


@fill_doc(size=SIZE)
def power(a: Any, size: Size = None) -> Tensor:
    """Draws from ``[0, 1]`` that stay below ``x`` with probability ``x ** a``.

    Parameters
    ----------
    a
        The exponent, above 0. It gets no gradient.
    {size}
    """
    return draw("powerd", {"a": a}, size)


@fill_doc(size=SIZE, placement=PLACEMENT, out=OUT)
def gamma(
    shape: Any, scale: Any = 1.0, size: Size = None, dtype: Any = None, ctx: Context | None = None, out: Any = None
) -> Tensor:
    """Gamma draws, with mean ``shape * scale``. No gradient reaches the parameters.

    Parameters
    ----------
    shape, scale
        The shape parameter, above 0, and the scale, which must not be negative.
    {size}
    {placement}
    {out}
    """
    return draw("gamma", {"shape": shape, "scale": scale}, size, ctx, out, dtype=dtype)


@fill_doc(size=SIZE, placement=PLACEMENT)
def chisquare(df: Any, size: Size = None, dtype: Any = None, ctx: Context | None = None) -> Tensor:
    """Chi-square draws: sums of ``df`` squared standard normal draws.

    Parameters
    ----------
    df
        The degrees of freedom, above 0. They need not be whole, and get no gradient.
    {size}
    {placement}
    """
    return gamma(on_context(df, ctx) / 2, 2, size, dtype, ctx)


@fill_doc(size=SIZE, placement=PLACEMENT)
def beta(a: Any, b: Any, size: Size = None, dtype: Any = None, ctx: Context | None = None) -> Tensor:
    """Beta draws from ``[0, 1]``, with mean ``a / (a + b)``.

    Parameters
    ----------
    a, b
        The two concentrations, above 0. They get no gradient.
    {size}
    {placement}
    """
    a, b = on_context(a, ctx), on_context(b, ctx)
    if any(is_number(each) and not each > 0 for each in (a, b)):
        raise MXValueError(f"beta: expected a > 0 and b > 0, got {a} and {b}.")
    wide = "float64" if dtypes.name(dtype or "float32") == "float64" else "float32"

    def log_gamma(alpha: Any, other: Any) -> Tensor:
        # Small shapes give draws that underflow, but Gamma(alpha) is Gamma(alpha + 1) * exp(-Gamma(1) / alpha).
        alpha = alpha * 1.0 + other * 0.0  # each element of the result needs a draw of its own
        return _elementwise.log(gamma(alpha + 1, 1, size, wide, ctx)) - gamma(1, 1 / alpha, size, wide, ctx)

    return (1 / (1 + _elementwise.exp(log_gamma(b, a) - log_gamma(a, b)))).astype(dtype or "float32", copy=False)


@fill_doc(out=OUT)
def randint(
    low: int, high: int | None = None, size: Size = None, dtype: Any = None, ctx: Context | None = None, out: Any = None
) -> Tensor:
    """Equally likely integers from ``[low, high)``.

    Parameters
    ----------
    low, high
        The lowest value, and one more than the highest. Without ``high``, the range is ``[0, low)``.
    size
        The shape of the result. None gives an array without axes.
    dtype
        An integer type, or bool. None is int64.
    ctx
        The context of the result. None is the current one.
    {out}
    """
    low, high = (0, low) if high is None else (low, high)
    attrs = {"low": operator.index(low), "high": operator.index(high), "dtype": "int64" if dtype is None else dtype}
    return call("_npi_random_randint", shape=() if size is None else size, out=out, **attrs, **placed(ctx))


@fill_doc(out=OUT)
def choice(
    a: Any, size: Size = None, replace: bool = True, p: Any = None, ctx: Context | None = None, out: Any = None
) -> Tensor:
    """Entries chosen at random.

    Parameters
    ----------
    a
        An array, whose first axis is chosen from, or an integer, which stands for ``arange(a)`` in int64.
    size
        The shape in which the chosen entries are arranged. None chooses one.
    replace
        Whether an entry may be chosen more than once.
    p
        A vector with a weight for each entry, which need not sum to 1. None makes all equally likely.
    ctx
        The context of the result. None is that of the arrays, or else the current one.
    {out}
    """
    a, weights = on_context(a, ctx), [] if p is None else [on_context(p, ctx)]
    attrs = {"size": size, "replace": replace, "weighted": p is not None, **placed(ctx)}
    if is_number(a):
        return call("_npi_choice", *weights, a=a, out=out, **attrs)
    return call("_npi_take", a, call("_npi_choice", a, *weights, a=None, **attrs), axis=0, out=out)


def multinomial(n: int, pvals: Any, size: Size = None, **kwargs: Any) -> Tensor:
    """How often each outcome comes up in ``n`` trials, as int64.

    Parameters
    ----------
    n
        The number of trials.
    pvals
        The probability of each outcome. The last is taken to be what the others leave of 1.
    size
        How many experiments to run, as a shape that comes before the axis of outcomes. None runs one.
    **kwargs
        ``out``, an array to write the result into.

    Examples
    --------
    >>> mx.np.random.multinomial(5, [0, 1, 0]).tolist()
    [0, 5, 0]
    """
    if isinstance(pvals, Array) or is_symbol(pvals):
        return call("_npi_multinomial", pvals, n=n, size=size, **kwargs)
    if onp.ndim(pvals) != 1:
        raise MXValueError(f"multinomial: pvals must be a vector, got shape {onp.shape(pvals)}.")
    return call("_npi_multinomial", n=n, pvals=tuple(map(float, pvals)), size=size, **kwargs)


def multivariate_normal(
    mean: Any, cov: Any, size: Size = None, check_valid: str | None = None, tol: float | None = None
) -> Tensor:
    """Normal vectors with correlated components. No gradient reaches the parameters.

    Parameters
    ----------
    mean, cov
        The means ``(..., n)`` and the covariances ``(..., n, n)``, of which the lower triangle is read.
    size
        How many vectors to draw for each mean, as a shape that comes before the parameters'. None draws one.
    check_valid
        None or 'raise' refuses a covariance with a negative eigenvalue. 'ignore' takes such eigenvalues as 0.
    tol
        How far below 0 an eigenvalue may be. None allows for float32's rounding.
    """
    if check_valid not in (None, "raise", "ignore"):
        raise MXValueError(f"multivariate_normal: check_valid must be 'raise' or 'ignore', got {check_valid!r}.")
    tol = math.inf if check_valid == "ignore" else tol
    if is_symbol(mean):
        return _multivariate.node(mean, cov, size, tol)
    return call("_multivariate_normal", mean, cov, size=size, tol=tol)


def shuffle(x: Any) -> None:
    """Put the entries along the first axis of the array ``x`` into a random order, in place."""
    if not isinstance(x, Array):
        raise TypeError(f"shuffle writes to an mx.np array, got {type(x).__name__}. Use choice with replace=False.")
    call("_npi_shuffle", x, out=x)
