# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.symbol.symbol import Symbol

__all__ = ['_Div', '_DivScalar', '_Equal', '_EqualScalar', '_Greater', '_GreaterEqualScalar', '_GreaterScalar', '_Greater_Equal', '_Hypot', '_HypotScalar', '_Lesser', '_LesserEqualScalar', '_LesserScalar', '_Lesser_Equal', '_LogicalAndScalar', '_LogicalOrScalar', '_LogicalXorScalar', '_Logical_And', '_Logical_Or', '_Logical_Xor', '_Maximum', '_MaximumScalar', '_Minimum', '_MinimumScalar', '_Minus', '_MinusScalar', '_Mod', '_ModScalar', '_Mul', '_MulScalar', '_NotEqualScalar', '_Not_Equal', '_Plus', '_PlusScalar', '_Power', '_PowerScalar', '_RDivScalar', '_RMinusScalar', '_RModScalar', '_RPowerScalar', '_add', '_copy', '_div', '_div_scalar', '_equal', '_equal_scalar', '_grad_add', '_greater', '_greater_equal', '_greater_equal_scalar', '_greater_scalar', '_histogram', '_hypot', '_hypot_scalar', '_lesser', '_lesser_equal', '_lesser_equal_scalar', '_lesser_scalar', '_logical_and', '_logical_and_scalar', '_logical_or', '_logical_or_scalar', '_logical_xor', '_logical_xor_scalar', '_maximum', '_maximum_scalar', '_minimum', '_minimum_scalar', '_minus', '_minus_scalar', '_mod', '_mod_scalar', '_mul', '_mul_scalar', '_not_equal', '_not_equal_scalar', '_plus', '_plus_scalar', '_power', '_power_scalar', '_rdiv_scalar', '_rminus_scalar', '_rmod_scalar', '_rpower_scalar', '_square_sum', '_sub']

def _Div(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The quotient of two arrays of one shape, element by element."""
def _DivScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The quotient of an array and a scalar, element by element."""
def _Equal(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``==``, as 0 or 1, of two arrays of one shape, element by element."""
def _EqualScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``==``, as 0 or 1, of an array and a scalar, element by element."""
def _Greater(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``>``, as 0 or 1, of two arrays of one shape, element by element."""
def _GreaterEqualScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``>=``, as 0 or 1, of an array and a scalar, element by element."""
def _GreaterScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``>``, as 0 or 1, of an array and a scalar, element by element."""
def _Greater_Equal(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``>=``, as 0 or 1, of two arrays of one shape, element by element."""
def _Hypot(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The hypotenuse of two arrays of one shape, element by element."""
def _HypotScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The hypotenuse of an array and a scalar, element by element."""
def _Lesser(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``<``, as 0 or 1, of two arrays of one shape, element by element."""
def _LesserEqualScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``<=``, as 0 or 1, of an array and a scalar, element by element."""
def _LesserScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``<``, as 0 or 1, of an array and a scalar, element by element."""
def _Lesser_Equal(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``<=``, as 0 or 1, of two arrays of one shape, element by element."""
def _LogicalAndScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The logical and, as 0 or 1, of an array and a scalar, element by element."""
def _LogicalOrScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The logical or, as 0 or 1, of an array and a scalar, element by element."""
def _LogicalXorScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The exclusive or, as 0 or 1, of an array and a scalar, element by element."""
def _Logical_And(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The logical and, as 0 or 1, of two arrays of one shape, element by element."""
def _Logical_Or(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The logical or, as 0 or 1, of two arrays of one shape, element by element."""
def _Logical_Xor(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The exclusive or, as 0 or 1, of two arrays of one shape, element by element."""
def _Maximum(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The larger of two arrays of one shape, element by element."""
def _MaximumScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The larger of an array and a scalar, element by element."""
def _Minimum(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The smaller of two arrays of one shape, element by element."""
def _MinimumScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The smaller of an array and a scalar, element by element."""
def _Minus(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The difference of two arrays of one shape, element by element."""
def _MinusScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The difference of an array and a scalar, element by element."""
def _Mod(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The remainder (with the divisor's sign) of two arrays of one shape, element by element."""
def _ModScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The remainder (with the divisor's sign) of an array and a scalar, element by element."""
def _Mul(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The product of two arrays of one shape, element by element."""
def _MulScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The product of an array and a scalar, element by element."""
def _NotEqualScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``!=``, as 0 or 1, of an array and a scalar, element by element."""
def _Not_Equal(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``!=``, as 0 or 1, of two arrays of one shape, element by element."""
def _Plus(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sum of two arrays of one shape, element by element."""
def _PlusScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sum of an array and a scalar, element by element."""
def _Power(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The power of two arrays of one shape, element by element."""
def _PowerScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The power of an array and a scalar, element by element."""
def _RDivScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The quotient of a scalar and an array, element by element."""
def _RMinusScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The difference of a scalar and an array, element by element."""
def _RModScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The remainder (with the divisor's sign) of a scalar and an array, element by element."""
def _RPowerScalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The power of a scalar and an array, element by element."""
def _add(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sum of two arrays of one shape, element by element."""
def _copy(data: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """A copy of the array."""
def _div(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The quotient of two arrays of one shape, element by element."""
def _div_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The quotient of an array and a scalar, element by element."""
def _equal(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``==``, as 0 or 1, of two arrays of one shape, element by element."""
def _equal_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``==``, as 0 or 1, of an array and a scalar, element by element."""
def _grad_add(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sum of two arrays of one shape, element by element."""
def _greater(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``>``, as 0 or 1, of two arrays of one shape, element by element."""
def _greater_equal(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``>=``, as 0 or 1, of two arrays of one shape, element by element."""
def _greater_equal_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``>=``, as 0 or 1, of an array and a scalar, element by element."""
def _greater_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``>``, as 0 or 1, of an array and a scalar, element by element."""
def _histogram(data: Symbol | None = None, bins: Symbol | None = None, bin_cnt: int | None = ..., range: float | Sequence[float] | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The counts and the edges of ``bin_cnt`` equal bins over ``range``, or of the bins with the given edges."""
def _hypot(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The hypotenuse of two arrays of one shape, element by element."""
def _hypot_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The hypotenuse of an array and a scalar, element by element."""
def _lesser(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``<``, as 0 or 1, of two arrays of one shape, element by element."""
def _lesser_equal(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``<=``, as 0 or 1, of two arrays of one shape, element by element."""
def _lesser_equal_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``<=``, as 0 or 1, of an array and a scalar, element by element."""
def _lesser_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``<``, as 0 or 1, of an array and a scalar, element by element."""
def _logical_and(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The logical and, as 0 or 1, of two arrays of one shape, element by element."""
def _logical_and_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The logical and, as 0 or 1, of an array and a scalar, element by element."""
def _logical_or(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The logical or, as 0 or 1, of two arrays of one shape, element by element."""
def _logical_or_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The logical or, as 0 or 1, of an array and a scalar, element by element."""
def _logical_xor(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The exclusive or, as 0 or 1, of two arrays of one shape, element by element."""
def _logical_xor_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The exclusive or, as 0 or 1, of an array and a scalar, element by element."""
def _maximum(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The larger of two arrays of one shape, element by element."""
def _maximum_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The larger of an array and a scalar, element by element."""
def _minimum(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The smaller of two arrays of one shape, element by element."""
def _minimum_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The smaller of an array and a scalar, element by element."""
def _minus(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The difference of two arrays of one shape, element by element."""
def _minus_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The difference of an array and a scalar, element by element."""
def _mod(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The remainder (with the divisor's sign) of two arrays of one shape, element by element."""
def _mod_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The remainder (with the divisor's sign) of an array and a scalar, element by element."""
def _mul(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The product of two arrays of one shape, element by element."""
def _mul_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The product of an array and a scalar, element by element."""
def _not_equal(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``!=``, as 0 or 1, of two arrays of one shape, element by element."""
def _not_equal_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The comparison ``!=``, as 0 or 1, of an array and a scalar, element by element."""
def _plus(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sum of two arrays of one shape, element by element."""
def _plus_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sum of an array and a scalar, element by element."""
def _power(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The power of two arrays of one shape, element by element."""
def _power_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The power of an array and a scalar, element by element."""
def _rdiv_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The quotient of a scalar and an array, element by element."""
def _rminus_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The difference of a scalar and an array, element by element."""
def _rmod_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The remainder (with the divisor's sign) of a scalar and an array, element by element."""
def _rpower_scalar(data: Symbol | None = None, scalar: float = ..., is_int: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The power of a scalar and an array, element by element."""
def _square_sum(data: Symbol | None = None, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The sum of squares along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
def _sub(lhs: Symbol | None = None, rhs: Symbol | None = None, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
    """The difference of two arrays of one shape, element by element."""
