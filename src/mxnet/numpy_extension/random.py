"""``mx.npx.random``: the draws that NumPy lacks, and the seed."""

from __future__ import annotations

from typing import Any

from mxnet import random as _random
from mxnet._core.devices import Context
from mxnet._core.docstrings import fill_doc
from mxnet.numpy._dispatch import Tensor
from mxnet.numpy._docs import OUT, PLACEMENT
from mxnet.numpy._drawing import SIZE, Size, draw

__all__ = ["bernoulli", "normal_n", "seed", "uniform_n"]

_BATCH = """
batch_shape
    The draws for each distribution. The result has this shape, followed by the parameters'.
"""


def seed(seed: int, ctx: Context | str = "all") -> None:
    """Start the generator of ``ctx``, or of every context, from the integer ``seed``, as ``mx.random.seed`` does."""
    _random.seed(seed, ctx)


@fill_doc(size=SIZE, placement=PLACEMENT, out=OUT)
def bernoulli(
    prob: Any = None,
    logit: Any = None,
    size: Size = None,
    dtype: Any = None,
    ctx: Context | None = None,
    out: Any = None,
) -> Tensor:
    """Draws that are 1 with a given probability, and else 0.

    Parameters
    ----------
    prob, logit
        The probability, or the logarithm of its odds, as a number or an array. Give exactly one.
    {size}
    {placement}
    {out}
    """
    if (prob is None) == (logit is None):
        raise ValueError("bernoulli takes exactly one of prob and logit.")
    given, unused = ({"logit": logit}, {"prob": None}) if prob is None else ({"prob": prob}, {"logit": None})
    return draw("bernoulli", given, size, ctx, out, dtype=dtype, is_logit=prob is None, **unused)


@fill_doc(batch=_BATCH, placement=PLACEMENT)
def uniform_n(
    low: Any = 0.0, high: Any = 1.0, batch_shape: Size = None, dtype: Any = None, ctx: Context | None = None
) -> Tensor:
    """A batch of uniform draws from each interval ``[low, high)``.

    Parameters
    ----------
    low, high
        The ends, as numbers or arrays that broadcast together. They get no gradient.
    {batch}
    {placement}
    """
    return draw("uniform_n", {"low": low, "high": high}, batch_shape, ctx, dtype=dtype)


@fill_doc(batch=_BATCH, placement=PLACEMENT)
def normal_n(
    loc: Any = 0.0, scale: Any = 1.0, batch_shape: Size = None, dtype: Any = None, ctx: Context | None = None
) -> Tensor:
    """A batch of draws from each normal distribution.

    Parameters
    ----------
    loc, scale
        The means and standard deviations, as numbers or arrays that broadcast together. Both get a gradient.
    {batch}
    {placement}
    """
    return draw("normal_n", {"loc": loc, "scale": scale}, batch_shape, ctx, dtype=dtype)
