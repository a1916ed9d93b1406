"""Operators on one array, element by element."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core.dtypes import scalar_as
from mxnet._core.kernels import clamping
from mxnet._core.kernels.precision import widened
from mxnet._core.ops.tensor.comparisons import mark_comparison
from mxnet._core.ops.tensor.whole_numbers import are_whole, is_integer
from mxnet._core.registry.attributes import DType, Scalar, as_float32, rounded_for
from mxnet._core.registry.integer_gradients import proxy_of, widest_float, with_proxy
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import declared_type, float_type, same_shape

Unary = Callable[[Tensor], Tensor]

_DOC = """{summary}

Parameters
----------
data : NDArray or Symbol
    An array of any shape. The result has its shape and type, so {integers}.
"""
_EXAMPLE = """
Examples
--------
>>> [round(y, 3) for y in mx.nd.{}(mx.nd.array({})).asnumpy().tolist()]
{}
"""
_EXAMPLES = {
    "sin": ("[0, np.pi / 6]", "[0.0, 0.5]"),
    "cos": ("[0, np.pi]", "[1.0, -1.0]"),
    "tanh": ("[0, np.log(2)]", "[0.0, 0.6]"),
    "exp": ("[0, 1]", "[1.0, 2.718]"),
    "log": ("[1, np.e]", "[0.0, 1.0]"),
    "sqrt": ("[4, 9]", "[2.0, 3.0]"),
    "sigmoid": ("[0, np.log(3)]", "[0.5, 0.75]"),
    "floor": ("[-1.5, 1.5]", "[-2.0, 1.0]"),
    "round": ("[-2.5, 2.5]", "[-3.0, 3.0]"),
    "rint": ("[-2.5, 2.5]", "[-3.0, 2.0]"),
}


def _doc(name: str, summary: str, integers: str) -> str:
    example = _EXAMPLE.format(name, *_EXAMPLES[name]) if name in _EXAMPLES else ""
    return _DOC.format(summary=summary, integers=integers) + example


def _unary(name: str, formula: Unary, summary: str, *, method: bool = True, **properties: Any) -> None:
    def compute(data: Tensor) -> Tensor:
        if data.is_floating_point():
            return formula(data)
        return formula(data.to(widest_float(data.device))).to(data.dtype)  # integers keep their type, truncated

    compute.__doc__, compute.__name__ = _doc(name, summary, "for integers it is truncated"), name
    op(name, shape=same_shape, methods=(name,) if method else (), **properties)(compute)


def _cube_root(x: Tensor) -> Tensor:
    sign = torch.ones_like(x).copysign(x.detach())  # unlike abs(), this keeps the infinite slope at 0
    return sign * (sign * x) ** (1 / 3)


def _gamma(x: Tensor) -> Tensor:
    negative = torch.where(x == 0, x.signbit(), (x < 0) & (x.floor() % 2 != 0))
    undefined = (x < 0) & (x == x.floor())
    return (torch.where(negative, -1, 1) * torch.lgamma(x).exp()).masked_fill(undefined, math.nan)


for _name, _formula, _summary in (
    ("sin", torch.sin, "The sine of each element, in radians."),
    ("cos", torch.cos, "The cosine of each element, in radians."),
    ("tan", torch.tan, "The tangent of each element, in radians."),
    ("arcsin", torch.asin, "The inverse sine of each element, in radians."),
    ("arccos", torch.acos, "The inverse cosine of each element, in radians."),
    ("arctan", torch.atan, "The inverse tangent of each element, in radians."),
    ("sinh", torch.sinh, "The hyperbolic sine of each element."),
    ("cosh", torch.cosh, "The hyperbolic cosine of each element."),
    ("tanh", torch.tanh, "The hyperbolic tangent of each element."),
    ("arcsinh", torch.asinh, "The inverse hyperbolic sine of each element."),
    ("arccosh", torch.acosh, "The inverse hyperbolic cosine of each element."),
    ("arctanh", torch.atanh, "The inverse hyperbolic tangent of each element."),
    ("degrees", torch.rad2deg, "Radians as degrees."),
    ("radians", torch.deg2rad, "Degrees as radians."),
    ("exp", torch.exp, "e to the power of each element."),
    ("expm1", torch.expm1, "``exp(x) - 1``, accurate near 0."),
    ("log", torch.log, "The natural logarithm of each element."),
    ("log2", torch.log2, "The logarithm of each element to base 2."),
    ("log10", torch.log10, "The logarithm of each element to base 10."),
    ("log1p", torch.log1p, "``log(1 + x)``, accurate near 0."),
    ("sqrt", torch.sqrt, "The square root of each element."),
    ("rsqrt", torch.rsqrt, "The reciprocal square root ``1 / sqrt(x)`` of each element."),
    ("cbrt", _cube_root, "The real cube root of each element."),
    ("rcbrt", lambda x: 1 / _cube_root(x), "The reciprocal cube root ``1 / cbrt(x)`` of each element."),
    ("reciprocal", torch.reciprocal, "``1 / x`` of each element."),
    ("sigmoid", torch.sigmoid, "The logistic function ``1 / (1 + exp(-x))`` of each element."),
):
    _unary(_name, _formula, _summary)

_unary("softsign", lambda x: x / (1 + x.abs()), "``x / (1 + abs(x))`` of each element.", method=False)
_unary("erf", torch.erf, "The error function of each element.", method=False)
_unary("erfinv", torch.erfinv, "The inverse error function of each element.", method=False)
_unary("gamma", _gamma, "The gamma function of each element.", method=False)
_unary("gammaln", torch.lgamma, "``log(abs(gamma(x)))`` of each element.", method=False)


def _rounding(name: str, formula: Unary, summary: str) -> None:
    def compute(data: Tensor) -> Tensor:
        return formula(data) if data.is_floating_point() else data.clone()

    compute.__doc__, compute.__name__ = _doc(name, summary, "integers stay as they are"), name
    op(name, shape=same_shape, methods=(name,))(compute)


def _round_away(x: Tensor) -> Tensor:
    whole = x.trunc()
    return torch.where((x - whole).abs() >= 0.5, whole + x.sign(), whole)


def _round_down(x: Tensor) -> Tensor:
    below = x.floor()
    return torch.where(x - below > 0.5, below + 1, below)


_rounding("floor", torch.floor, "The whole number at or below each element.")
_rounding("ceil", torch.ceil, "The whole number at or above each element.")
_rounding("trunc", torch.trunc, "Each element without its fraction.")
_rounding("fix", torch.trunc, "Each element without its fraction.")
_rounding("round", _round_away, "The nearest whole number, with halves going away from zero.")
_rounding("rint", _round_down, "The nearest whole number, with halves going down.")


@op("abs", shape=same_shape, methods=("abs",))
def absolute(data: Tensor) -> Tensor:
    """The magnitude of each element.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.

    Examples
    --------
    >>> mx.nd.abs(mx.nd.array([-2, 3])).asnumpy().tolist()
    [2.0, 3.0]
    """
    return data.abs()


@op("sign", shape=same_shape, methods=("sign",))
def sign(data: Tensor) -> Tensor:
    """-1, 0 or 1, by the sign of each element.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.

    Examples
    --------
    >>> mx.nd.sign(mx.nd.array([-2, 0, 3])).asnumpy().tolist()
    [-1.0, 0.0, 1.0]
    """
    return data.sign()


@op("negative", shape=same_shape)
def negative(data: Tensor) -> Tensor:
    """Each element with the opposite sign.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    """
    return -data


@op("square", shape=same_shape, methods=("square",))
def square(data: Tensor) -> Tensor:
    """Each element times itself.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.

    Examples
    --------
    >>> mx.nd.square(mx.nd.array([-2, 3])).asnumpy().tolist()
    [4.0, 9.0]
    """
    return data * data


@op("relu", shape=same_shape, methods=("relu",))
def relu(data: Tensor) -> Tensor:
    """The rectifier ``max(x, 0)`` of each element.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.

    Examples
    --------
    >>> mx.nd.relu(mx.nd.array([-2, 3])).asnumpy().tolist()
    [0.0, 3.0]
    """
    return torch.relu(data)


@op("logical_not", shape=same_shape)
def logical_not(data: Tensor) -> Tensor:
    """1 where an element is 0, and 0 elsewhere.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    """
    return mark_comparison((data == 0).to(data.dtype))


@op("hard_sigmoid", shape=same_shape, dtype=float_type)
def hard_sigmoid(data: Tensor, *, alpha: float = 0.2, beta: float = 0.5) -> Tensor:
    """``alpha * x + beta``, held between 0 and 1.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    alpha : float
        The slope of the line.
    beta : float
        Its value at 0.
    """
    return torch.nn.functional.hardtanh(alpha * data + beta, 0.0, 1.0)


@op("smooth_l1", shape=same_shape, dtype=float_type)
def smooth_l1(data: Tensor, *, scalar: Scalar = 1.0) -> Tensor:
    """Half of ``(scalar * x) ** 2`` near 0, and a straight line of slope 1 beyond ``1 / scalar ** 2``.

    Beyond that point the result is ``abs(x) - 0.5 / scalar ** 2``.

    Parameters
    ----------
    data : NDArray or Symbol
        The errors, of any shape.
    scalar : float
        The larger it is, the narrower the quadratic part.

    Examples
    --------
    >>> mx.nd.smooth_l1(mx.nd.array([0.5, -3]), scalar=1).asnumpy().tolist()
    [0.125, 2.5]
    """
    bend = 1 / scalar**2 if scalar else math.inf
    straight = data.abs() > bend
    near = data.masked_fill(straight, 0)  # an infinity in the unused branch would make the gradient NaN
    return torch.where(straight, data.abs() - 0.5 * bend, 0.5 * (scalar * near) ** 2)


@op("clip", shape=same_shape, methods=("clip",))
def clip(data: Tensor, *, a_min: Scalar, a_max: Scalar) -> Tensor:
    """Each element, held between ``a_min`` and ``a_max``.

    The gradient is 0 outside the bounds.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    a_min, a_max : float
        The lowest and the highest value of the result.

    Examples
    --------
    >>> mx.nd.clip(mx.nd.array([-5, 1, 5]), 0, 2).asnumpy().tolist()
    [0.0, 1.0, 2.0]
    """
    limits = torch.finfo(data.dtype) if data.is_floating_point() else torch.iinfo(data.dtype)
    low, high = (
        bound if math.isinf(bound) and data.is_floating_point() else min(max(bound, limits.min), limits.max)
        for bound in (rounded_for(a_min, data.dtype), rounded_for(a_max, data.dtype))
    )
    low, high = scalar_as(low, data.dtype), scalar_as(high, data.dtype)
    clipped = clamping.clamp(data, low, high)
    return clipped if low <= high else clipped.masked_fill(data <= high, low)  # MXNet tries the upper bound first


@op("_copy", "identity", "_copyto", shape=same_shape, may_alias=True)
def identity(data: Tensor) -> Tensor:
    """A copy of the array.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.

    Examples
    --------
    >>> mx.nd.identity(mx.nd.array([1, 2])).asnumpy().tolist()
    [1.0, 2.0]
    """
    return data


@op("BlockGrad", "stop_gradient", shape=same_shape, may_alias=True)
def block_grad(data: Tensor) -> Tensor:
    """A copy of the array, through which no gradient flows.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.

    Examples
    --------
    >>> x = mx.nd.array([3])
    >>> x.attach_grad()
    >>> with mx.autograd.record():
    ...     y = x * mx.nd.BlockGrad(x)
    >>> y.backward()
    >>> x.grad.asnumpy().tolist()
    [3.0]
    """
    return data.detach()


@op("_identity_with_attr_like_rhs", shape=same_shape, may_alias=True)
def identity_like(lhs: Tensor, rhs: Tensor) -> Tensor:
    """A copy of ``lhs``. It tells inference that ``lhs`` has the shape and type of ``rhs``."""
    return lhs


@op("Cast", "cast", shape=same_shape, dtype=declared_type, may_alias=True)
def cast(data: Tensor, *, dtype: DType) -> Tensor:
    """The array in another element type. Gradients pass through integer types unchanged.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    dtype : str or numpy.dtype
        The type of the result. Converting to an integer type drops the fraction.

    Examples
    --------
    >>> mx.nd.cast(mx.nd.array([1.7, -1.7]), dtype="int32").asnumpy().tolist()
    [1, -1]
    """
    if data.is_floating_point() and dtype.is_floating_point:
        return data.to(dtype)
    # By way of int64, so that values beyond a small integer type wrap around alike on every device.
    whole = data.long() if dtype in (torch.uint8, torch.int8) else data
    return with_proxy(whole.to(dtype), proxy_of(data))


def _scaled_gradient(grads: Sequence[Tensor], inputs: Any, outputs: Any, *, scalar: float, is_int: bool) -> Tensor:
    return grads[0] * scalar


@op("_contrib_gradientmultiplier", shape=same_shape, backward=_scaled_gradient)
def gradient_multiplier(data: Tensor, *, scalar: Scalar = 1.0, is_int: bool = True) -> Tensor:
    """A copy of the array, whose gradient is multiplied by ``scalar``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    scalar : float
        The factor. A negative one reverses the gradient.
    is_int : bool
        Has no effect.
    """
    return data.clone()


@op("_contrib_backward_gradientmultiplier", shape=same_shape)
def gradient_multiplier_backward(data: Tensor, *, scalar: Scalar = 1.0, is_int: bool = True) -> Tensor:
    """What ``gradientmultiplier`` does to a gradient: ``data * scalar``, in the type of ``data``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    scalar : float
        The factor.
    is_int : bool
        Has no effect.
    """
    return (data * scalar).to(data.dtype)


@op("_contrib_quadratic", shape=same_shape)
def quadratic(data: Tensor, *, a: Scalar = 0.0, b: Scalar = 0.0, c: Scalar = 0.0) -> Tensor:
    """The polynomial ``a * x² + b * x + c`` of each element.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    a, b, c : float
        The coefficients, from the highest power down.
    """
    if not is_integer(data.dtype):
        x, (a, b, c) = widened(data), map(as_float32, (a, b, c))
    elif are_whole(a, b, c):
        x, (a, b, c) = data, (scalar_as(each, data.dtype) for each in (a, b, c))
    else:
        x = data.to(widest_float(data.device))
    return ((a * x + b) * x + c).to(data.dtype)


def _straight_through(grads: Sequence[Tensor], inputs: Sequence[Tensor], outputs: Sequence[Tensor]) -> Sequence[Tensor]:
    return grads


@op("_contrib_round_ste", shape=same_shape, backward=_straight_through)
def round_ste(data: Tensor) -> Tensor:
    """``round``, with the gradient of the identity.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    """
    return _round_away(data) if data.is_floating_point() else data.clone()


@op("_contrib_sign_ste", shape=same_shape, backward=_straight_through)
def sign_ste(data: Tensor) -> Tensor:
    """``sign``, with the gradient of the identity.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    """
    return data.sign()
