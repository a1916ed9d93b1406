"""Operators on two operands. Each formula is written once, and gives the same-shape, broadcast and scalar forms."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core.dtypes import scalar_as
from mxnet._core.kernels import clamping, division
from mxnet._core.ops.tensor.comparisons import mark_comparison
from mxnet._core.registry.attributes import Attrs, Scalar
from mxnet._core.registry.integer_gradients import widest_float
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Types, broadcast_shape, same_shape, same_type

# The left operand is a tensor. The right one is a tensor, or a number that the left one's type can hold.
Formula = Callable[[Tensor, Any], Tensor]

_LARGEST_HALF = torch.finfo(torch.float16).max


def as_tensor(operand: Tensor | float, like: Tensor) -> Tensor:
    if isinstance(operand, Tensor):
        return operand
    wide = torch.full((), operand, dtype=widest_float(like.device), device=like.device)  # lets 1e40 become inf
    return wide.to(like.dtype) if like.is_floating_point() else like.new_full((), operand)


def _divide(left: Tensor, right: Any) -> Tensor:
    if left.is_floating_point():
        return division.divide(left, right)
    if not left.is_signed():
        return torch.div(left, right, rounding_mode="trunc")
    # The processor traps on the lowest integer divided by -1, so that divisor negates instead.
    right = as_tensor(right, left)
    negates = right == -1
    return torch.where(negates, -left, torch.div(left, right.masked_fill(negates, 1), rounding_mode="trunc"))


def _modulo(left: Tensor, right: Any) -> Tensor:
    right = as_tensor(right, left)
    gives_zero = right == 0
    if left.is_signed() and not left.is_floating_point():
        gives_zero |= right == -1  # the same trap
    return torch.remainder(left, right.masked_fill(gives_zero, 1)).masked_fill(gives_zero, 0)


def _power(left: Tensor, right: Any) -> Tensor:
    if left.is_floating_point():
        return torch.pow(left, right)
    # PyTorch truncates a negative power of an integer only if the exponent is a tensor.
    return torch.pow(left.long(), as_tensor(right, left).long()).to(left.dtype)


def _hypot(left: Tensor, right: Any) -> Tensor:
    right = as_tensor(right, left)
    if not left.is_floating_point():
        wide = widest_float(left.device)
        return torch.hypot(left.to(wide), right.to(wide)).to(left.dtype)
    if not (left.requires_grad or right.requires_grad):
        return torch.hypot(left, right)
    origin = (left == 0) & (right == 0)  # where the slope would be 0 / 0
    return torch.hypot(torch.where(origin, 1, left), right).masked_fill(origin, 0)


def _extreme(left_wins: Formula, clamp: Formula) -> Formula:
    def compute(left: Tensor, right: Any) -> Tensor:
        if not isinstance(right, Tensor) and abs(right) <= _LARGEST_HALF:  # clamp refuses a bound beyond the type
            return clamp(left, right)
        right = as_tensor(right, left)
        # At a tie the left operand gets the whole gradient, where torch.maximum would halve it.
        return torch.where(left_wins(left, right) | left.isnan(), left, right)

    return compute


def _test(formula: Formula) -> Formula:
    return lambda left, right: mark_comparison(formula(left, as_tensor(right, left)).to(dtype=left.dtype))


class Binary(NamedTuple):
    """One formula and its operators' names, each with its aliases after it."""

    formula: Formula
    summary: str
    same_shape: str
    broadcast: str
    scalar: str
    scalar_on_left: str = ""


def _regular(stem: str, formula: Formula, summary: str, scalar_on_left: str = "") -> Binary:
    return Binary(
        formula,
        summary,
        f"_{stem} _{stem.title()}",
        f"broadcast_{stem}",
        f"_{stem}_scalar _{stem.title().replace('_', '')}Scalar",
        scalar_on_left,
    )


# The functions that do exactly the same to floats, in place.
IN_PLACE: dict[str, Formula] = {
    "add": Tensor.add_,
    "subtract": Tensor.sub_,
    "multiply": Tensor.mul_,
    "divide": division.divide_in_place,
}
BINARY = {
    "add": Binary(
        torch.add,
        "The sum",
        "elemwise_add _add _plus _Plus _grad_add",
        "broadcast_add broadcast_plus",
        "_plus_scalar _PlusScalar",
    ),
    "subtract": Binary(
        torch.sub,
        "The difference",
        "elemwise_sub _sub _minus _Minus",
        "broadcast_sub broadcast_minus",
        "_minus_scalar _MinusScalar",
        "_rminus_scalar _RMinusScalar",
    ),
    "multiply": Binary(torch.mul, "The product", "elemwise_mul _mul _Mul", "broadcast_mul", "_mul_scalar _MulScalar"),
    "divide": Binary(
        _divide,
        "The quotient",
        "elemwise_div _div _Div",
        "broadcast_div",
        "_div_scalar _DivScalar",
        "_rdiv_scalar _RDivScalar",
    ),
    "modulo": _regular("mod", _modulo, "The remainder (with the divisor's sign)", "_rmod_scalar _RModScalar"),
    "power": _regular("power", _power, "The power", "_rpower_scalar _RPowerScalar"),
    "hypot": _regular("hypot", _hypot, "The hypotenuse"),
    "maximum": _regular("maximum", _extreme(torch.ge, clamping.clamp), "The larger"),
    "minimum": _regular(
        "minimum", _extreme(torch.le, lambda data, high: clamping.clamp(data, high=high)), "The smaller"
    ),
    "equal": _regular("equal", _test(torch.eq), "The comparison ``==``, as 0 or 1,"),
    "not_equal": _regular("not_equal", _test(torch.ne), "The comparison ``!=``, as 0 or 1,"),
    "greater": _regular("greater", _test(torch.gt), "The comparison ``>``, as 0 or 1,"),
    "greater_equal": _regular("greater_equal", _test(torch.ge), "The comparison ``>=``, as 0 or 1,"),
    "lesser": _regular("lesser", _test(torch.lt), "The comparison ``<``, as 0 or 1,"),
    "lesser_equal": _regular("lesser_equal", _test(torch.le), "The comparison ``<=``, as 0 or 1,"),
    "logical_and": _regular("logical_and", _test(torch.logical_and), "The logical and, as 0 or 1,"),
    "logical_or": _regular("logical_or", _test(torch.logical_or), "The logical or, as 0 or 1,"),
    "logical_xor": _regular("logical_xor", _test(torch.logical_xor), "The exclusive or, as 0 or 1,"),
}


_DOC = """{summary} of {operands}, element by element.

Parameters
----------
{parameters}
"""
_ALIKE = """lhs, rhs : NDArray or Symbol
    The left and the right operand, of one shape and type, which the result has too."""
_BROADCAST = """lhs, rhs : NDArray or Symbol
    The left and the right operand, of one type, which the result has too. Their shapes are lined up from the last
    axis, and an axis that is missing or has size 1 is repeated to match the other operand."""
_WITH_SCALAR = """data : NDArray or Symbol
    An array of any shape.
scalar : float
    The other operand, which is first converted to the array's type.
is_int : bool
    Has no effect."""
_EXAMPLE = """
Examples
--------
>>> mx.nd.{}(mx.nd.array([[2, 4], [6, 8]]), mx.nd.array({})).asnumpy().tolist()
{}
"""
# By operator: the right operand and the result.
_EXAMPLES = {
    "elemwise_add": ("[[1, 1], [2, 2]]", "[[3.0, 5.0], [8.0, 10.0]]"),
    "elemwise_mul": ("[[1, 1], [2, 2]]", "[[2.0, 4.0], [12.0, 16.0]]"),
    "broadcast_add": ("[10, 20]", "[[12.0, 24.0], [16.0, 28.0]]"),
    "broadcast_sub": ("[2, 4]", "[[0.0, 0.0], [4.0, 4.0]]"),
    "broadcast_mul": ("[[1], [10]]", "[[2.0, 4.0], [60.0, 80.0]]"),
    "broadcast_div": ("[2, 4]", "[[1.0, 1.0], [3.0, 2.0]]"),
    "broadcast_maximum": ("[5]", "[[5.0, 5.0], [6.0, 8.0]]"),
    "broadcast_lesser": ("[5]", "[[1.0, 1.0], [0.0, 0.0]]"),
}


def _counting_type(types: Types, attrs: Attrs) -> None:
    if types.inputs[0] is torch.bool:
        types.output(0, torch.int64)
    else:
        types.unify()


def _declare(binary: Binary) -> None:
    formula = binary.formula

    def alike(lhs: Tensor, rhs: Tensor) -> Tensor:
        return formula(lhs, rhs)

    def broadcast(lhs: Tensor, rhs: Tensor) -> Tensor:
        return formula(lhs, rhs)

    # `is_int` tells MXNet's NumPy interface how the scalar was written. Here the array's type decides, as in mx.nd.
    def scalar_on_right(data: Tensor, *, scalar: Scalar = 1.0, is_int: bool = True) -> Tensor:
        data = data.long() if data.dtype is torch.bool else data
        return formula(data, scalar_as(scalar, data.dtype))

    def scalar_on_left(data: Tensor, *, scalar: Scalar = 1.0, is_int: bool = True) -> Tensor:
        data = data.long() if data.dtype is torch.bool else data
        return formula(as_tensor(scalar_as(scalar, data.dtype), data), data)

    forms: list[tuple[str, Callable[..., Tensor], Any, str, str]] = [
        (binary.same_shape, alike, same_shape, "two arrays of one shape", _ALIKE),
        (binary.broadcast, broadcast, broadcast_shape, "two arrays, broadcast to one shape", _BROADCAST),
        (binary.scalar, scalar_on_right, same_shape, "an array and a scalar", _WITH_SCALAR),
        (binary.scalar_on_left, scalar_on_left, same_shape, "a scalar and an array", _WITH_SCALAR),
    ]
    for names, function, rule, operands, parameters in forms:
        if names:
            function.__doc__ = _DOC.format(summary=binary.summary, operands=operands, parameters=parameters)
            if (name := names.split()[0]) in _EXAMPLES:
                function.__doc__ += _EXAMPLE.format(name, *_EXAMPLES[name])
            dtype = _counting_type if function in (scalar_on_right, scalar_on_left) else same_type
            op(*names.split(), shape=rule, dtype=dtype)(function)


for _binary in BINARY.values():
    _declare(_binary)


@op("add_n", "ElementWiseSum", shape=same_shape, may_alias=True)
def add_n(*args: Tensor, num_args: int) -> Tensor:
    """The sum of any number of arrays of one shape.

    Parameters
    ----------
    *args : NDArray or Symbol
        The terms, of one shape and type.
    num_args : int
        How many terms there are. The call fills it in.

    Examples
    --------
    >>> mx.nd.add_n(mx.nd.array([1, 2]), mx.nd.array([10, 20]), mx.nd.array([100, 200])).asnumpy().tolist()
    [111.0, 222.0]
    """
    return functools.reduce(torch.add, args)
