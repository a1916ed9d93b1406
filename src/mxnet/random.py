"""Seeds, and the samplers of ``mx.nd.random``."""

from __future__ import annotations

from numbers import Integral

from mxnet._core import rng
from mxnet._core.devices import Context, place
from mxnet.ndarray.random import (
    exponential,
    gamma,
    generalized_negative_binomial,
    multinomial,
    negative_binomial,
    normal,
    poisson,
    randint,
    randn,
    shuffle,
    uniform,
)

__all__ = [
    "seed", "uniform", "normal", "randn", "randint", "gamma", "exponential", "poisson", "negative_binomial",
    "generalized_negative_binomial", "multinomial", "shuffle",
]  # fmt: skip


def seed(seed_state: int, ctx: Context | str = "all") -> None:
    """Make the draws that follow repeatable, dropout's and the initializers' included.

    NumPy's and Python's generators are apart: seed those too for shuffling and for image augmenters.

    Parameters
    ----------
    seed_state
        An integer.
    ctx
        "all" gives each device a stream of its own. A context seeds that device alone; devices of one kind that are
        seeded so with the same number draw the same values.

    Examples
    --------
    >>> mx.random.seed(7)
    >>> first = mx.random.uniform(shape=3).asnumpy().tolist()
    >>> mx.random.seed(7)
    >>> mx.random.uniform(shape=3).asnumpy().tolist() == first
    True
    """
    if not isinstance(seed_state, Integral):
        raise ValueError(f"seed_state must be an integer, got {seed_state!r}.")
    everywhere = isinstance(ctx, str) and ctx == "all"
    rng.seed(int(seed_state), None if everywhere else place(Context(ctx))[1])
