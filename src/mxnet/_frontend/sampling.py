"""The functions of ``mx.nd.random`` and ``mx.sym.random``, written once for arrays and symbols."""

from __future__ import annotations

import math
from types import ModuleType
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.base import _Null, numeric_types

NAMES = [
    "uniform", "normal", "randn", "poisson", "exponential", "gamma", "negative_binomial",
    "generalized_negative_binomial", "multinomial", "shuffle", "randint",
]  # fmt: skip

_RESULT = """
shape
    The shape of the result: by default that of ``out``, or else ``(1,)``. If the distribution's parameters are
    arrays of one shape instead of numbers, the result has their shape followed by this one.
dtype
    A floating-point type: by default float32 or, for parameters that are numbers, that of ``out``.
ctx
    The device of the result. None is the current context. Parameters that are arrays bring their own.
out
    An NDArray to fill. Symbols take none.
**kwargs
    ``name`` and ``attr``, for a symbol.
"""


class Samplers:
    """Picks the operator for a draw from one front end, whose values are of the class ``kind``.

    A distribution's parameters are all numbers, or all arrays of one shape. For arrays, the result has a block of
    ``shape`` for each element, and is on their context.
    """

    def __init__(self, kind: type, operators: ModuleType) -> None:
        self._kind, self._operators = kind, operators

    def _call(self, operator: str, *inputs: Any, **options: Any) -> Any:
        given = {name: value for name, value in options.items() if value is not None and value is not _Null}
        return getattr(self._operators, operator)(*inputs, **given)

    def _draw(self, distribution: str, parameters: dict[str, Any], ctx: Any, **options: Any) -> Any:
        values = parameters.values()
        if all(isinstance(value, numeric_types) for value in values):
            return self._call(f"_random_{distribution}", **parameters, ctx=ctx, **options)
        if all(isinstance(value, self._kind) for value in values):
            return self._call(f"_sample_{distribution}", *values, **options)
        mixed = any(isinstance(value, (self._kind, *numeric_types)) for value in list(values)[:1])
        raise (AssertionError if mixed else ValueError)(
            f"The parameters of {distribution} must be all numbers or all {self._kind.__name__}s, got "
            f"{' and '.join(type(value).__name__ for value in values)}."
        )

    @fill_doc(result=_RESULT)
    def uniform(
        self,
        low: Any = 0,
        high: Any = 1,
        shape: Any = _Null,
        dtype: Any = _Null,
        ctx: Any = None,
        out: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Draw uniformly from ``[low, high)``.

        Parameters
        ----------
        low, high
            The ends of the interval.
        {result}

        Examples
        --------
        >>> mx.nd.random.uniform(-1, 1, shape=(2, 3)).shape
        (2, 3)
        >>> mx.nd.random.uniform(mx.nd.array([0, 10]), mx.nd.array([1, 20]), shape=5).shape
        (2, 5)
        """
        return self._draw("uniform", {"low": low, "high": high}, ctx, shape=shape, dtype=dtype, out=out, **kwargs)

    @fill_doc(result=_RESULT)
    def normal(
        self,
        loc: Any = 0,
        scale: Any = 1,
        shape: Any = _Null,
        dtype: Any = _Null,
        ctx: Any = None,
        out: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Draw from the normal distribution with mean ``loc`` and standard deviation ``scale``.

        Parameters
        ----------
        loc, scale
            The mean, and the standard deviation, which must be above 0.
        {result}

        Examples
        --------
        >>> mx.nd.random.normal(0, 0.1, shape=(2, 3)).shape
        (2, 3)
        """
        return self._draw("normal", {"loc": loc, "scale": scale}, ctx, shape=shape, dtype=dtype, out=out, **kwargs)

    @fill_doc(result=_RESULT)
    def poisson(
        self, lam: Any = 1, shape: Any = _Null, dtype: Any = _Null, ctx: Any = None, out: Any = None, **kwargs: Any
    ) -> Any:
        """Draw Poisson counts with mean ``lam``.

        Parameters
        ----------
        lam
            The mean count, at least 0.
        {result}

        Examples
        --------
        >>> mx.nd.random.poisson(0, shape=2).asnumpy().tolist()
        [0.0, 0.0]
        """
        return self._draw("poisson", {"lam": lam}, ctx, shape=shape, dtype=dtype, out=out, **kwargs)

    @fill_doc(result=_RESULT)
    def exponential(
        self, scale: Any = 1, shape: Any = _Null, dtype: Any = _Null, ctx: Any = None, out: Any = None, **kwargs: Any
    ) -> Any:
        """Draw from the exponential distribution with mean ``scale``.

        Parameters
        ----------
        scale
            The mean, above 0. It is the reciprocal of the rate.
        {result}
        """
        return self._draw("exponential", {"lam": 1.0 / scale}, ctx, shape=shape, dtype=dtype, out=out, **kwargs)

    @fill_doc(result=_RESULT)
    def gamma(
        self,
        alpha: Any = 1,
        beta: Any = 1,
        shape: Any = _Null,
        dtype: Any = _Null,
        ctx: Any = None,
        out: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Draw from the gamma distribution with shape ``alpha`` and scale ``beta``.

        Parameters
        ----------
        alpha, beta
            The shape parameter and the scale, both above 0. The mean is ``alpha * beta``.
        {result}
        """
        return self._draw("gamma", {"alpha": alpha, "beta": beta}, ctx, shape=shape, dtype=dtype, out=out, **kwargs)

    @fill_doc(result=_RESULT)
    def negative_binomial(
        self,
        k: Any = 1,
        p: Any = 1,
        shape: Any = _Null,
        dtype: Any = _Null,
        ctx: Any = None,
        out: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Draw counts of the failures before ``k`` successes of probability ``p``.

        Parameters
        ----------
        k
            The number of successes at which the trials stop.
        p
            The probability of a success, above 0 and at most 1.
        {result}
        """
        return self._draw("negative_binomial", {"k": k, "p": p}, ctx, shape=shape, dtype=dtype, out=out, **kwargs)

    @fill_doc(result=_RESULT)
    def generalized_negative_binomial(
        self,
        mu: Any = 1,
        alpha: Any = 1,
        shape: Any = _Null,
        dtype: Any = _Null,
        ctx: Any = None,
        out: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Draw counts with mean ``mu`` and variance ``mu + alpha * mu²``.

        Parameters
        ----------
        mu
            The mean count, at least 0.
        alpha
            The dispersion, at least 0. With 0 the counts are Poisson's.
        {result}
        """
        parameters = {"mu": mu, "alpha": alpha}
        return self._draw("generalized_negative_binomial", parameters, ctx, shape=shape, dtype=dtype, out=out, **kwargs)

    def randn(self, *shape: int, **kwargs: Any) -> Any:
        """Draw an array of these sizes from a normal distribution, by default the standard one.

        Parameters
        ----------
        *shape : int
            The size of each axis. With none, the shape is ``(1,)``.
        **kwargs
            ``loc``, ``scale``, ``dtype``, ``ctx`` and ``out``, as in ``normal``.

        Examples
        --------
        >>> mx.nd.random.randn(2, 3).shape
        (2, 3)
        """
        return self.normal(shape=shape or _Null, **kwargs)

    def randint(
        self,
        low: int,
        high: int,
        shape: Any = _Null,
        dtype: Any = _Null,
        ctx: Any = None,
        out: Any = None,
        **kwargs: Any,
    ) -> Any:
        """Draw equally likely integers from ``[low, high)``, as int32 or int64.

        Parameters
        ----------
        low, high : int
            The lowest value, and one more than the highest.
        shape
            The shape of the result: by default that of ``out``, or else ``(1,)``.
        dtype
            int32 or int64: by default the type of ``out``, or else int32.
        ctx
            The device of the result. None is the current context.
        out
            An NDArray to fill. Symbols take none.
        **kwargs
            ``name`` and ``attr``, for a symbol.

        Examples
        --------
        >>> mx.nd.random.randint(7, 8, shape=3).asnumpy().tolist()
        [7, 7, 7]
        """
        return self._call("_random_randint", low=low, high=high, shape=shape, dtype=dtype, ctx=ctx, out=out, **kwargs)

    def shuffle(self, data: Any, **kwargs: Any) -> Any:
        """Return the entries of the first axis in a random order.

        Parameters
        ----------
        data
            An array or symbol of at least one axis. It is not written.
        **kwargs
            ``out`` for an array, and ``name`` and ``attr`` for a symbol.
        """
        return self._call("_shuffle", data, **kwargs)

    def rand_zipfian(self, true_classes: Any, num_sampled: int, range_max: int, ctx: Any = None) -> tuple[Any, ...]:
        """Draw ``num_sampled`` log-uniform classes from ``[0, range_max)``, with replacement.

        Return them, and how often each of ``true_classes`` and each of them is expected among so many draws.

        Class ``c`` has the probability ``log((c + 2) / (c + 1)) / log(range_max + 1)``, which suits classes that are
        numbered from the most frequent down. The classes are int64, and the expected counts float64.

        Parameters
        ----------
        true_classes
            Class numbers, of any shape.
        num_sampled : int
            How many classes to draw.
        range_max : int
            The number of classes.
        ctx
            The device of the draws. None is the current context.
        """
        span = math.log1p(range_max)
        exponents = self.uniform(0, 1, shape=(num_sampled,), dtype="float64", ctx=ctx) * span
        classes = exponents.expm1().astype("int64") % range_max
        expected = [
            (1 / (each.astype("float64") + 1)).log1p() * (num_sampled / span) for each in (true_classes, classes)
        ]
        return classes, *expected
