"""Random draws. A distribution has three operators: for numbers, ``_like`` an array, and for arrays of parameters."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mxnet._core import dtypes, rng
from mxnet._core.docstrings import fill_doc
from mxnet._core.modes import thread
from mxnet._core.ops.random import samplers
from mxnet._core.registry.attributes import Attrs, DType, Ints
from mxnet._core.registry.operators import numbered, op
from mxnet._core.registry.rules import UNKNOWN, Shapes, Types, float_type, require, same_shape, show

_RESULT = """
shape : tuple of int
    The shape of the result. None gives that of ``out``, or else ``(1,)``.
ctx : Context
    The device of the result. None is the current context.
dtype : str or numpy.dtype
    A floating-point type. None gives that of ``out``, or else float32.
"""
_BLOCKS = """
shape : tuple of int
    The draws for each distribution. The result has the parameters' shape, followed by this one.
dtype : str or numpy.dtype
    A floating-point type. None is float32.
"""
_LIKE = """
data : NDArray or Symbol
    A floating-point array. Its values are not read.
"""


def _draw_like(sampler: samplers.Sampler, data: Tensor, *parameters: float) -> Tensor:
    return samplers.draw(sampler, tuple(data.shape), data.dtype, data.device, *parameters)


def _draw_for_each(sampler: samplers.Sampler, shape: Ints, dtype: DType | None, *parameters: Tensor) -> Tensor:
    first = parameters[0]
    columns = [each.reshape(*first.shape, *[1] * len(shape)) if shape else each for each in parameters]
    return samplers.draw(sampler, (*first.shape, *shape), dtype, first.device, *columns)


# What the parameters of each distribution must satisfy, when they are numbers.
_CONDITIONS: dict[str, tuple[str, Callable[[Attrs], bool]]] = {
    "uniform": ("low <= high", lambda attrs: attrs.low <= attrs.high),
    "normal": ("scale > 0", lambda attrs: attrs.scale > 0),
    "gamma": ("alpha > 0 and beta > 0", lambda attrs: attrs.alpha > 0 and attrs.beta > 0),
    "exponential": ("lam > 0", lambda attrs: attrs.lam > 0),
    "poisson": ("lam >= 0", lambda attrs: attrs.lam >= 0),
    "negative_binomial": ("k >= 0 and 0 < p <= 1", lambda attrs: attrs.k >= 0 and 0 < attrs.p <= 1),
    "generalized_negative_binomial": ("mu >= 0 and alpha >= 0", lambda attrs: attrs.mu >= 0 and attrs.alpha >= 0),
    "randint": ("low < high", lambda attrs: attrs.low < attrs.high),
}


def _require_sizes(shape: Ints) -> None:
    require(min(shape, default=0) >= 0, f"shape must have no negative size, got {shape}.")


def _drawn_shape(distribution: str) -> Callable[[Shapes, Attrs], None]:
    condition, holds = _CONDITIONS[distribution]

    def rule(shapes: Shapes, attrs: Attrs) -> None:
        given = (f"{name}={value:g}" for name, value in vars(attrs).items() if isinstance(value, int | float))
        require(holds(attrs), f"the parameters must satisfy {condition}, got {', '.join(given)}.")
        if shapes.inputs:
            shapes.unify()
        elif attrs.shape or (attrs.shape == () and thread.modes.numpy_shapes):
            _require_sizes(attrs.shape)
            shapes.output(0, tuple(size or UNKNOWN for size in attrs.shape))

    return rule


def _for_each_shape(shapes: Shapes, attrs: Attrs) -> None:
    _require_sizes(attrs.shape)
    shapes.unify(outputs=())
    if shapes.inputs[0] is not None:
        shapes.output(0, shapes.inputs[0] + attrs.shape)


def _drawn_type(types: Types, attrs: Attrs) -> None:
    dtype = attrs.dtype or torch.float32
    require(dtype.is_floating_point, f"dtype must be floating-point, got {dtypes.name(dtype)}. Try randint.")
    types.unify(outputs=())
    types.output(0, dtype)


def _from_numbers(name: str, *aliases: str) -> Any:
    rules = {"shape": _drawn_shape(name), "dtype": _drawn_type}
    return op(f"_random_{name}", f"random_{name}", *aliases, random=True, open_shape=True, **rules)


def _like(name: str) -> Any:
    return op(f"_random_{name}_like", shape=_drawn_shape(name), dtype=float_type, random=True)


def _from_arrays(name: str) -> Any:
    return op(f"_sample_{name}", f"sample_{name}", shape=_for_each_shape, dtype=_drawn_type, random=True)


@_from_numbers("uniform", "uniform")
@fill_doc(result=_RESULT)
def random_uniform(
    *, low: float = 0, high: float = 1, shape: Ints | None = None, device: torch.device, dtype: DType | None = None
) -> Tensor:
    """Uniform draws from ``[low, high)``.

    Parameters
    ----------
    low : float
        The lowest value that can be drawn.
    high : float
        The upper end of the interval.
    {result}
    """
    return samplers.draw(samplers.uniform, shape, dtype, device, low, high)


@_like("uniform")
@fill_doc(like=_LIKE)
def uniform_like(data: Tensor, *, low: float = 0, high: float = 1) -> Tensor:
    """Uniform draws from ``[low, high)``, in the shape and type of ``data``.

    Parameters
    ----------
    {like}
    low : float
        The lowest value that can be drawn.
    high : float
        The upper end of the interval.

    Examples
    --------
    >>> mx.nd.random.uniform_like(mx.nd.zeros((2, 3)), low=-1, high=1).shape
    (2, 3)
    """
    return _draw_like(samplers.uniform, data, low, high)


@_from_arrays("uniform")
@fill_doc(blocks=_BLOCKS)
def sample_uniform(low: Tensor, high: Tensor, *, shape: Ints = (), dtype: DType | None = None) -> Tensor:
    """Uniform draws from ``[low, high)``: a block of ``shape`` for each element.

    Parameters
    ----------
    low : NDArray or Symbol
        The lowest value that can be drawn.
    high : NDArray or Symbol
        The upper end of the interval.
    {blocks}
    """
    return _draw_for_each(samplers.uniform, shape, dtype, low, high)


@_from_numbers("normal", "normal")
@fill_doc(result=_RESULT)
def random_normal(
    *, loc: float = 0, scale: float = 1, shape: Ints | None = None, device: torch.device, dtype: DType | None = None
) -> Tensor:
    """Normal draws with mean ``loc`` and standard deviation ``scale``.

    Parameters
    ----------
    loc : float
        The mean.
    scale : float
        The standard deviation, above 0.
    {result}
    """
    return samplers.draw(samplers.normal, shape, dtype, device, loc, scale)


@_like("normal")
@fill_doc(like=_LIKE)
def normal_like(data: Tensor, *, loc: float = 0, scale: float = 1) -> Tensor:
    """Normal draws with mean ``loc`` and standard deviation ``scale``, in the shape and type of ``data``.

    Parameters
    ----------
    {like}
    loc : float
        The mean.
    scale : float
        The standard deviation, above 0.
    """
    return _draw_like(samplers.normal, data, loc, scale)


@_from_arrays("normal")
@fill_doc(blocks=_BLOCKS)
def sample_normal(mu: Tensor, sigma: Tensor, *, shape: Ints = (), dtype: DType | None = None) -> Tensor:
    """Normal draws with mean ``mu`` and standard deviation ``sigma``: a block of ``shape`` for each element.

    Parameters
    ----------
    mu : NDArray or Symbol
        The mean.
    sigma : NDArray or Symbol
        The standard deviations, in the shape of ``mu``.
    {blocks}
    """
    return _draw_for_each(samplers.normal, shape, dtype, mu, sigma)


@_from_numbers("gamma")
@fill_doc(result=_RESULT)
def random_gamma(
    *, alpha: float = 1, beta: float = 1, shape: Ints | None = None, device: torch.device, dtype: DType | None = None
) -> Tensor:
    """Gamma draws with shape ``alpha`` and scale ``beta``.

    Parameters
    ----------
    alpha, beta : float
        The shape parameter and the scale, both above 0. The mean is ``alpha * beta``.
    {result}
    """
    return samplers.draw(samplers.gamma, shape, dtype, device, alpha, beta)


@_like("gamma")
@fill_doc(like=_LIKE)
def gamma_like(data: Tensor, *, alpha: float = 1, beta: float = 1) -> Tensor:
    """Gamma draws with shape ``alpha`` and scale ``beta``, in the shape and type of ``data``.

    Parameters
    ----------
    {like}
    alpha, beta : float
        The shape parameter and the scale, both above 0. The mean is ``alpha * beta``.
    """
    return _draw_like(samplers.gamma, data, alpha, beta)


@_from_arrays("gamma")
@fill_doc(blocks=_BLOCKS)
def sample_gamma(alpha: Tensor, beta: Tensor, *, shape: Ints = (), dtype: DType | None = None) -> Tensor:
    """Gamma draws with shape ``alpha`` and scale ``beta``: a block of ``shape`` for each element.

    Parameters
    ----------
    alpha, beta : NDArray or Symbol
        The shape parameter and the scale, both above 0. The mean is ``alpha * beta``.
    {blocks}
    """
    return _draw_for_each(samplers.gamma, shape, dtype, alpha, beta)


@_from_numbers("exponential")
@fill_doc(result=_RESULT)
def random_exponential(
    *, lam: float = 1, shape: Ints | None = None, device: torch.device, dtype: DType | None = None
) -> Tensor:
    """Exponential draws with rate ``lam``.

    Parameters
    ----------
    lam : float
        The rate, above 0. The mean is ``1 / lam``.
    {result}
    """
    return samplers.draw(samplers.exponential, shape, dtype, device, lam)


@_like("exponential")
@fill_doc(like=_LIKE)
def exponential_like(data: Tensor, *, lam: float = 1) -> Tensor:
    """Exponential draws with rate ``lam``, in the shape and type of ``data``.

    Parameters
    ----------
    {like}
    lam : float
        The rate, above 0. The mean is ``1 / lam``.
    """
    return _draw_like(samplers.exponential, data, lam)


@_from_arrays("exponential")
@fill_doc(blocks=_BLOCKS)
def sample_exponential(lam: Tensor, *, shape: Ints = (), dtype: DType | None = None) -> Tensor:
    """Exponential draws with rate ``lam``: a block of ``shape`` for each element.

    Parameters
    ----------
    lam : NDArray or Symbol
        The rate, above 0. The mean is ``1 / lam``.
    {blocks}
    """
    return _draw_for_each(samplers.exponential, shape, dtype, lam)


@_from_numbers("poisson")
@fill_doc(result=_RESULT)
def random_poisson(
    *, lam: float = 1, shape: Ints | None = None, device: torch.device, dtype: DType | None = None
) -> Tensor:
    """Poisson counts with mean ``lam``.

    Parameters
    ----------
    lam : float
        The mean count, at least 0.
    {result}
    """
    return samplers.draw(samplers.poisson, shape, dtype, device, lam)


@_like("poisson")
@fill_doc(like=_LIKE)
def poisson_like(data: Tensor, *, lam: float = 1) -> Tensor:
    """Poisson counts with mean ``lam``, in the shape and type of ``data``.

    Parameters
    ----------
    {like}
    lam : float
        The mean count, at least 0.
    """
    return _draw_like(samplers.poisson, data, lam)


@_from_arrays("poisson")
@fill_doc(blocks=_BLOCKS)
def sample_poisson(lam: Tensor, *, shape: Ints = (), dtype: DType | None = None) -> Tensor:
    """Poisson counts with mean ``lam``: a block of ``shape`` for each element.

    Parameters
    ----------
    lam : NDArray or Symbol
        The mean count, at least 0.
    {blocks}
    """
    return _draw_for_each(samplers.poisson, shape, dtype, lam)


@_from_numbers("negative_binomial")
@fill_doc(result=_RESULT)
def random_negative_binomial(
    *, k: int = 1, p: float = 1, shape: Ints | None = None, device: torch.device, dtype: DType | None = None
) -> Tensor:
    """Counts of the failures before ``k`` successes of probability ``p``.

    Parameters
    ----------
    k : int
        The number of successes at which the trials stop.
    p : float
        The probability of a success, above 0 and at most 1.
    {result}
    """
    return samplers.draw(samplers.negative_binomial, shape, dtype, device, k, p)


@_like("negative_binomial")
@fill_doc(like=_LIKE)
def negative_binomial_like(data: Tensor, *, k: int = 1, p: float = 1) -> Tensor:
    """Counts of the failures before ``k`` successes of probability ``p``, in the shape and type of ``data``.

    Parameters
    ----------
    {like}
    k : int
        The number of successes at which the trials stop.
    p : float
        The probability of a success, above 0 and at most 1.
    """
    return _draw_like(samplers.negative_binomial, data, k, p)


@_from_arrays("negative_binomial")
@fill_doc(blocks=_BLOCKS)
def sample_negative_binomial(k: Tensor, p: Tensor, *, shape: Ints = (), dtype: DType | None = None) -> Tensor:
    """Counts of the failures before ``k`` successes of probability ``p``: a block of ``shape`` for each element.

    Parameters
    ----------
    k : NDArray or Symbol
        The number of successes at which the trials stop.
    p : NDArray or Symbol
        The probability of a success, above 0 and at most 1.
    {blocks}
    """
    return _draw_for_each(samplers.negative_binomial, shape, dtype, k, p)


@_from_numbers("generalized_negative_binomial")
@fill_doc(result=_RESULT)
def random_generalized_negative_binomial(
    *, mu: float = 1, alpha: float = 1, shape: Ints | None = None, device: torch.device, dtype: DType | None = None
) -> Tensor:
    """Counts with mean ``mu`` and variance ``mu + alpha * mu²``.

    Parameters
    ----------
    mu : float
        The mean.
    alpha : float
        The dispersion, at least 0. With 0 the counts are Poisson's.
    {result}
    """
    return samplers.draw(samplers.generalized_negative_binomial, shape, dtype, device, mu, alpha)


@_like("generalized_negative_binomial")
@fill_doc(like=_LIKE)
def generalized_negative_binomial_like(data: Tensor, *, mu: float = 1, alpha: float = 1) -> Tensor:
    """Counts with mean ``mu`` and variance ``mu + alpha * mu²``, in the shape and type of ``data``.

    Parameters
    ----------
    {like}
    mu : float
        The mean.
    alpha : float
        The dispersion, at least 0. With 0 the counts are Poisson's.
    """
    return _draw_like(samplers.generalized_negative_binomial, data, mu, alpha)


@_from_arrays("generalized_negative_binomial")
@fill_doc(blocks=_BLOCKS)
def sample_generalized_negative_binomial(
    mu: Tensor, alpha: Tensor, *, shape: Ints = (), dtype: DType | None = None
) -> Tensor:
    """Counts with mean ``mu`` and variance ``mu + alpha * mu²``: a block of ``shape`` for each element.

    Parameters
    ----------
    mu : NDArray or Symbol
        The mean.
    alpha : NDArray or Symbol
        The dispersion, at least 0. With 0 the counts are Poisson's.
    {blocks}
    """
    return _draw_for_each(samplers.generalized_negative_binomial, shape, dtype, mu, alpha)


def _randint_type(types: Types, attrs: Attrs) -> None:
    dtype = attrs.dtype or torch.int32
    require(dtype in (torch.int32, torch.int64), f"dtype must be int32 or int64, got {dtypes.name(dtype)}.")
    limits = torch.iinfo(dtype)
    require(
        limits.min <= attrs.low and attrs.high - 1 <= limits.max,
        f"[{attrs.low}, {attrs.high}) does not fit int32. Pass dtype='int64'.",
    )
    types.output(0, dtype)


@op(
    "_random_randint",
    "random_randint",
    shape=_drawn_shape("randint"),
    dtype=_randint_type,
    random=True,
    open_shape=True,
)
def random_randint(
    *, low: int, high: int, shape: Ints | None = None, device: torch.device, dtype: DType | None = None
) -> Tensor:
    """Equally likely integers from ``[low, high)``.

    Parameters
    ----------
    low : int
        The lowest value that can be drawn.
    high : int
        One more than the highest value that can be drawn.
    shape : tuple of int
        The shape of the result. None gives that of ``out``, or else ``(1,)``.
    ctx : Context
        The device of the result. None is the current context.
    dtype : str or numpy.dtype
        int32 or int64. None gives the type of ``out``, or else int32.
    """
    source = rng.generator(device)
    draws = torch.randint(low, high, (1,) if shape is None else shape, generator=source, device=source.device)
    return draws.to(device, dtype or torch.int32)


def _multinomial_shape(shapes: Shapes, attrs: Attrs) -> None:
    _require_sizes(attrs.shape)
    data = shapes.inputs[0]
    if data is not None:
        require(data and data[-1], f"data must have the probabilities on its last axis, got shape {show(data)}.")
        dtype = attrs.dtype
        largest = 2 / torch.finfo(dtype).eps if dtype.is_floating_point else torch.iinfo(dtype).max
        require(data[-1] - 1 <= largest, f"{dtypes.name(dtype)} cannot number {data[-1]} classes. Use dtype='int32'.")
        for index in range(len(shapes.outputs)):
            shapes.output(index, data[:-1] + attrs.shape or (1,))


def _multinomial_type(types: Types, attrs: Attrs) -> None:
    types.output(0, attrs.dtype)
    types.unify(outputs=range(1, len(types.outputs)))


@op(
    "_sample_multinomial",
    "sample_multinomial",
    shape=_multinomial_shape,
    dtype=_multinomial_type,
    outputs=lambda attrs: numbered(2) if attrs.get_prob else ["output"],
    random=True,
)
def sample_multinomial(
    data: Tensor, *, shape: Ints = (), get_prob: bool = False, dtype: DType = torch.int32
) -> list[Tensor]:
    """Classes drawn in proportion to the last axis of ``data``: a block of ``shape`` for each distribution.

    Parameters
    ----------
    data : NDArray or Symbol
        Probabilities along the last axis. They need not sum to 1.
    shape : tuple of int
        The draws for each distribution. The result has the shape ``(*data.shape[:-1], *shape)``.
    get_prob : bool
        Add a second, differentiable output with the logarithm of each drawn class's entry.
    dtype : str or numpy.dtype
        The type of the class numbers.
    """
    source, rows = rng.generator(data.device), data.reshape(-1, data.shape[-1])
    odds = rows.detach().to(source.device, torch.promote_types(data.dtype, torch.float32))
    totals = odds.sum(1)
    require(
        (odds >= -1e-6 * totals[:, None]).all()  # a last probability of 1 - sum(others) may round to below 0
        and (totals.isfinite() & (totals > 0)).all(),
        "probabilities must be finite and not negative, with at least one above 0 in each distribution.",
    )
    classes = torch.multinomial(odds.clamp(min=0), math.prod(shape), replacement=True, generator=source).to(data.device)
    outputs = [classes.to(dtype), rows.gather(1, classes).log()] if get_prob else [classes.to(dtype)]
    return [output.reshape((*data.shape[:-1], *shape) or (1,)) for output in outputs]


@op("_shuffle", "shuffle", shape=same_shape, random=True)
def shuffle(data: Tensor) -> Tensor:
    """The entries of the first axis, in a random order.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of at least one axis. It is not written.
    """
    require(data.ndim, "data must have an axis to shuffle.")
    source = rng.generator(data.device)
    return data[torch.randperm(len(data), generator=source, device=source.device).to(data.device)]


def _zipfian_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(len(attrs.shape) == 2, f"shape must be (rows, draws per row), got {attrs.shape}.")
    require(0 < attrs.shape[1] <= attrs.range_max, f"a row takes 1 to range_max draws, got {attrs.shape[1]}.")
    shapes.output(0, attrs.shape)
    shapes.output(1, attrs.shape[:1])


def _zipfian_type(types: Types, attrs: Attrs) -> None:
    types.output(0, torch.int64)
    types.output(1, torch.int64)


@op("_sample_unique_zipfian", shape=_zipfian_shape, dtype=_zipfian_type, outputs=numbered(2), random=True)
def sample_unique_zipfian(*, range_max: int, shape: Ints, device: torch.device) -> list[Tensor]:
    """Rows of distinct log-uniform classes from ``[0, range_max)``, and how many draws each row took."""
    source, count = samplers.numpy_generator(rng.generator(device)), shape[1]
    classes, trials = np.empty(shape, np.int64), np.empty(shape[0], np.int64)
    for row in range(shape[0]):
        draws = firsts = np.empty(0, np.int64)
        while len(firsts) < count:
            more = np.expm1(source.random(count + len(draws)) * math.log1p(range_max))
            draws = np.concatenate([draws, np.minimum(more.astype(np.int64), range_max - 1)])
            firsts = np.sort(np.unique(draws, return_index=True)[1])[:count]
        classes[row], trials[row] = draws[firsts], firsts[-1] + 1
    return [torch.from_numpy(classes).to(device), torch.from_numpy(trials).to(device)]
