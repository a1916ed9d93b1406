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

    By default each device gets a stream of its own. Devices of one kind that are seeded one by one with the same
    number draw the same values. NumPy's and Python's generators are apart.
    """
    if not isinstance(seed_state, Integral):
        raise ValueError(f"seed_state must be an integer, got {seed_state!r}.")
    everywhere = isinstance(ctx, str) and ctx == "all"
    rng.seed(int(seed_state), None if everywhere else place(Context(ctx))[1])
