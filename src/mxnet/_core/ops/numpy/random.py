"""NumPy's random draws. A parameter is a number among the attributes or, where that is None, the next input."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from typing import Annotated, Any

import torch
from torch import Tensor

from mxnet._core import dtypes, rng
from mxnet._core.devices import parse_context
from mxnet._core.errors import MXValueError
from mxnet._core.ops.numpy.declaring import classic, floating_type, index_type, np_op, result_type
from mxnet._core.ops.random import samplers
from mxnet._core.registry.attributes import Attrs, Double, DType, Ints, Parser
from mxnet._core.registry.rules import Shape, Shapes, Types, broadcast, known, require, same_shape, show

Ctx = Annotated[Any, Parser("a context", parse_context)]  # the engine turns it into ``device``
Parameter = Any  # a number or a tensor
Input = Tensor | None
Number = Double | None
Size = Ints | None


def _check(holds: Any, condition: str, value: Parameter) -> None:
    if not (holds.all() if isinstance(holds, Tensor) else holds):
        raise MXValueError(f"expected {condition}, got {value[~holds][0].item() if torch.is_tensor(value) else value}.")


def _sizes(size: Size) -> Shape:
    if min(size or (), default=0) < 0:
        raise MXValueError(f"size must have no negative entry, got {size}.")
    return size or ()


def _drawn_shape(size: Size, parameters: list[Any], is_batch: bool = False) -> Shape:
    common: Shape = functools.reduce(broadcast, map(tuple, parameters), ())
    if size is None or is_batch:
        return (*_sizes(size), *common)
    require(broadcast(common, _sizes(size)) == size, f"size {size} cannot hold parameters of shape {show(common)}.")
    return size


def _drawn_type(types: Types, attrs: Attrs) -> None:
    dtype = getattr(attrs, "dtype", torch.float32)
    require(dtype.is_floating_point, f"dtype must be floating-point, got {dtypes.name(dtype)}. Try randint.")
    types.output(0, dtype)


def _distribution(name: str, *parameters: str, is_batch: bool = False) -> Any:
    def inputs(attrs: Attrs) -> list[str]:
        return ["input1", "input2"][: sum(getattr(attrs, each) is None for each in parameters)]

    def shape(shapes: Shapes, attrs: Attrs) -> None:
        if all(map(known, shapes.inputs)):
            shapes.output(0, _drawn_shape(attrs.size, shapes.inputs, is_batch))
        elif attrs.size is not None and not is_batch:
            shapes.output(0, attrs.size)

    return np_op(f"_npi_{name}", shape=shape, dtype=_drawn_type, inputs=inputs, random=True)


def _gather(inputs: tuple[Input, ...], size: Size, *numbers: Number, is_batch: bool = False) -> tuple[Any, ...]:
    """The shape of the result, followed by each parameter."""
    tensors = [each for each in inputs if each is not None]
    shape = _drawn_shape(size, [each.shape for each in tensors], is_batch)
    return shape, *(tensors.pop(0) if number is None else number for number in numbers)


def _shifted(noise: Tensor, loc: Parameter, scale: Parameter, dtype: DType = torch.float32) -> Tensor:
    """The noise does not depend on the parameters, so a gradient reaches them."""
    _check(scale >= 0, "scale >= 0", scale)
    return (noise * scale + loc).to(dtype)


def _exponential_noise(shape: Shape, device: torch.device) -> Tensor:
    return samplers.draw(samplers.exponential, shape, None, device, 1).clamp_(min=torch.finfo(torch.float32).tiny)


def _declare_uniform_and_normal(suffix: str, is_batch: bool) -> None:
    """With ``is_batch``, ``size`` comes before the parameters' shape, instead of including it."""

    @_distribution(f"uniform{suffix}", "low", "high", is_batch=is_batch)
    def uniform(
        input1: Input = None, input2: Input = None, *, low: Number, high: Number, size: Size = None, ctx: Ctx = None,
        dtype: DType = torch.float32, device: torch.device,
    ) -> Tensor:  # fmt: skip
        shape, *ends = _gather((input1, input2), size, low, high, is_batch=is_batch)
        return samplers.draw(samplers.uniform, shape, dtype, device, *ends)

    @_distribution(f"normal{suffix}", "loc", "scale", is_batch=is_batch)
    def normal(
        input1: Input = None, input2: Input = None, *, loc: Number, scale: Number, size: Size = None, ctx: Ctx = None,
        dtype: DType = torch.float32, device: torch.device,
    ) -> Tensor:  # fmt: skip
        shape, mean, deviation = _gather((input1, input2), size, loc, scale, is_batch=is_batch)
        noise = samplers.draw(_standard_normal, shape, dtypes.accumulator(dtype), device)
        return _shifted(noise, mean, deviation, dtype)


def _standard_normal(out: Tensor, source: torch.Generator) -> Tensor:
    return out.normal_(generator=source)


def _declare_location_and_scale(name: str, noise: Callable[[Callable[[], Tensor]], Tensor]) -> None:
    """``noise`` makes the standard draw from exponential ones."""

    @_distribution(name, "loc", "scale")
    def draw(
        input1: Input = None, input2: Input = None, *, loc: Number, scale: Number, size: Size = None, ctx: Ctx = None,
        device: torch.device,
    ) -> Tensor:  # fmt: skip
        shape, centre, spread = _gather((input1, input2), size, loc, scale)
        return _shifted(noise(lambda: _exponential_noise(shape, device)), centre, spread)


def _declare_scale(name: str, transform: Callable[[Tensor], Tensor]) -> None:
    @_distribution(name, "scale")
    def draw(
        input1: Input = None, *, scale: Number = 1, size: Size = None, ctx: Ctx = None, device: torch.device
    ) -> Tensor:
        shape, spread = _gather((input1,), size, scale)
        return _shifted(transform(_exponential_noise(shape, device)), 0, spread)


def _declare_exponent(name: str, transform: Callable[[Tensor, Parameter], Tensor]) -> None:
    @_distribution(name, "a")
    def draw(
        input1: Input = None, *, a: Number = None, size: Size = None, ctx: Ctx = None, device: torch.device
    ) -> Tensor:
        shape, exponent = _gather((input1,), size, a)
        _check(exponent > 0, "a > 0", exponent)
        return transform(_exponential_noise(shape, device), exponent).float()


_declare_uniform_and_normal("", is_batch=False)
_declare_uniform_and_normal("_n", is_batch=True)
_declare_location_and_scale("gumbel", lambda exponential: -exponential().log())
_declare_location_and_scale("logistic", lambda exponential: exponential().log() - exponential().log())
_declare_scale("exponential", lambda noise: noise)
_declare_scale("rayleigh", lambda noise: (2 * noise).sqrt())
_declare_exponent("weibull", lambda noise, a: (noise.log() / a).exp())
_declare_exponent("pareto", lambda noise, a: (noise / a).expm1())
_declare_exponent("powerd", lambda noise, a: (-noise / a).exp().detach())  # 1.9.1 passes it no gradient


@_distribution("gamma", "shape", "scale")
def gamma(
    input1: Input = None, input2: Input = None, *, shape: Number, scale: Number, size: Size = None, ctx: Ctx = None,
    dtype: DType = torch.float32, device: torch.device,
) -> Tensor:  # fmt: skip
    sizes, alpha, spread = _gather((input1, input2), size, shape, scale)
    _check(alpha > 0, "shape > 0", alpha)
    _check(spread >= 0, "scale >= 0", spread)
    return samplers.draw(samplers.gamma, sizes, dtype, device, alpha, spread)


def _bernoulli_shape(shapes: Shapes, attrs: Attrs) -> None:
    if all(map(known, shapes.inputs)):
        shapes.output(0, _drawn_shape(attrs.size, shapes.inputs))


@np_op(
    "_npi_bernoulli",
    shape=_bernoulli_shape,
    dtype=result_type(lambda attrs, *types: attrs.dtype),
    inputs=lambda attrs: ["input1"] if (attrs.logit if attrs.is_logit else attrs.prob) is None else [],
    random=True,
)
def bernoulli(
    input1: Input = None, *, prob: Number, logit: Number, size: Size = None, ctx: Ctx = None,
    dtype: DType = torch.float32, is_logit: bool, device: torch.device,
) -> Tensor:  # fmt: skip
    shape, chance = _gather((input1,), size, logit if is_logit else prob)
    if is_logit:
        chance = torch.as_tensor(chance, device=device).sigmoid()
    _check((chance >= 0) & (chance <= 1), "a probability between 0 and 1", chance)
    return (samplers.draw(samplers.uniform, shape, None, device, 0, 1) < chance).to(dtype)


def _randint_type(types: Types, attrs: Attrs) -> None:
    dtype = attrs.dtype or torch.int32
    require(not dtype.is_floating_point, f"dtype must be an integer type, got {dtypes.name(dtype)}.")
    least, most = (0, 1) if dtype is torch.bool else (torch.iinfo(dtype).min, torch.iinfo(dtype).max)
    if not least <= attrs.low < attrs.high <= most + 1:
        raise MXValueError(f"expected low < high, within {dtypes.name(dtype)}, got [{attrs.low}, {attrs.high}).")
    types.output(0, dtype)


@np_op(
    "_npi_random_randint",
    shape=lambda shapes, attrs: shapes.output(0, _sizes(attrs.shape)),
    dtype=_randint_type,
    random=True,
)
def randint(*, low: int, high: int, shape: Size = None, device: torch.device, dtype: DType | None = None) -> Tensor:
    return classic("_random_randint")(low=low, high=high, shape=shape or (), device=device, dtype=dtype)


@np_op("_npi_shuffle", shape=same_shape, random=True)
def shuffle(data: Tensor) -> Tensor:
    return classic("_shuffle")(data)


def _choice_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.a is not None or shapes.inputs[0] != (), "a must be a number or have an axis to choose along.")
    shapes.output(0, _sizes(attrs.size))


def _probabilities(values: Tensor, name: str) -> Tensor:
    values = values.detach().cpu().double()
    _check(values >= 0, f"{name} >= 0", values)
    return values


@np_op(
    "_npi_choice",
    shape=_choice_shape,
    dtype=index_type,
    inputs=lambda attrs: ["input1", "input2"][: (attrs.a is None) + attrs.weighted],
    random=True,
)
def choice(
    input1: Input = None, input2: Input = None, *, a: int | None, size: Size, ctx: Ctx = None, replace: bool = True,
    weighted: bool = False, device: torch.device,
) -> Tensor:  # fmt: skip
    """The positions of the chosen entries."""
    inputs = [each for each in (input1, input2) if each is not None]
    count, odds = len(inputs[0]) if a is None else a, None
    if weighted:
        weights = _probabilities(inputs[-1], "p")
        _check(weights.sum() > 0, "probabilities with a sum above 0", weights.sum())
        odds = weights / weights.sum()
    try:
        positions = samplers.choice(rng.generator(device), count, size or (), replace, odds)
    except ValueError as error:
        raise MXValueError(f"cannot choose {math.prod(size or ())} of {count} entries: {error}") from None
    return positions.to(device, torch.int64)


def _multinomial_shape(shapes: Shapes, attrs: Attrs) -> None:
    classes = shapes.inputs[0] if attrs.pvals is None else (len(attrs.pvals),)
    if classes is not None:
        require(len(classes) == 1 and classes[0], f"pvals must be a vector with entries, got shape {show(classes)}.")
        shapes.output(0, (*_sizes(attrs.size), *classes))


@np_op(
    "_npi_multinomial",
    shape=_multinomial_shape,
    dtype=index_type,
    inputs=lambda attrs: ["a"] if attrs.pvals is None else [],
    random=True,
)
def multinomial(
    a: Input = None, *, n: int, pvals: tuple[Double, ...] | None = None, size: Size = None, device: torch.device
) -> Tensor:
    odds = _probabilities(torch.tensor(pvals, dtype=torch.float64) if a is None else a, "pvals")
    _check(n >= 0, "n >= 0", n)
    taken = odds[:-1].sum()
    _check(taken <= 1 + 1e-5, "sum(pvals[:-1]) <= 1", taken)  # float32 rounds a sum of 1 to a little more
    return samplers.multinomial(rng.generator(device), n, odds / taken.clamp(min=1), size or ()).to(device)


def multivariate_shape(size: Size, mean: Shape, cov: Shape) -> Shape:
    require(
        mean and cov[-2:] == mean[-1:] * 2,
        f"mean and cov must have the shapes (..., n) and (..., n, n), got {show(mean)} and {show(cov)}.",
    )
    return *_sizes(size), *broadcast(mean, cov[:-1])


def _multivariate_shape(shapes: Shapes, attrs: Attrs) -> None:
    mean, cov = shapes.inputs
    if known(mean) and known(cov):
        shapes.output(0, multivariate_shape(attrs.size, mean, cov))


@np_op("_multivariate_normal", shape=_multivariate_shape, dtype=floating_type, random=True, internal=True)
def multivariate_normal(mean: Tensor, cov: Tensor, *, size: Size = None, tol: Number = None) -> Tensor:
    dtype = torch.promote_types(mean.dtype, cov.dtype)
    dtype = dtype if dtype.is_floating_point else torch.float32
    # Unlike Cholesky's factors, eigenvalues exist for a singular covariance too.
    variances, axes = torch.linalg.eigh(cov.detach().to(dtypes.accumulator(dtype)))
    slack = 1e-5 * variances.abs().sum(-1, keepdim=True) if tol is None else tol
    _check(variances >= -slack, "a covariance without negative eigenvalues", variances)
    shape = multivariate_shape(size, tuple(mean.shape), tuple(cov.shape))
    noise = samplers.draw(_standard_normal, shape, axes.dtype, mean.device) * variances.clamp(min=0).sqrt()
    return (mean.detach() + (axes @ noise.unsqueeze(-1)).squeeze(-1)).to(dtype)
