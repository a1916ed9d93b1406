"""The functions that work element by element, which NumPy calls ufuncs."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as onp

from mxnet._core.ops.numpy.binary import with_number_on_left
from mxnet._frontend.ufunc_options import check_options
from mxnet.numpy._dispatch import Tensor, call, is_number
from mxnet.numpy._docs import OUT

OUT_AND_OPTIONS = f"""{OUT.strip()}
**kwargs
    NumPy's further options, at their defaults only.
"""
_REAL = "Integers give float32."
__all__: list[str] = []


def _export(function: Any, name: str, doc: str) -> Callable[..., Any]:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = doc
    __all__.append(name)
    return function


def _unary(name: str, meaning: str, operator: str = "") -> Callable[..., Any]:
    operator = f"_npi_{operator or name}"

    def function(x: Tensor, out: Tensor = None, **kwargs: Any) -> Tensor:
        if kwargs:
            check_options(name, kwargs)
        return getattr(onp, name)(x) if is_number(x) else call(operator, x, out=out)

    parameters = "x\n    An array of any shape. A number gives NumPy's number."
    return _export(function, name, f"{meaning}\n\nParameters\n----------\n{parameters}\n{OUT_AND_OPTIONS}")


def _binary(name: str, meaning: str, operator: str = "") -> Callable[..., Any]:
    operator = operator or name
    of_arrays, on_right, on_left = f"_npi_{operator}", f"_npi_{operator}_scalar", with_number_on_left(operator)

    def function(x1: Tensor, x2: Tensor, out: Tensor = None, **kwargs: Any) -> Tensor:
        if kwargs:
            check_options(name, kwargs)
        if is_number(x2):
            return getattr(onp, name)(x1, x2) if is_number(x1) else call(on_right, x1, out=out, scalar=x2)
        return call(on_left, x2, out=out, scalar=x1) if is_number(x1) else call(of_arrays, x1, x2, out=out)

    parameters = """x1, x2
    Arrays, which are broadcast together, or numbers. Mixed types compute in the wider one, and an integer with a float
    in that float's type."""
    return _export(function, name, f"{meaning}\n\nParameters\n----------\n{parameters}\n{OUT_AND_OPTIONS}")


add = _binary("add", "``x1 + x2``.")
subtract = _binary("subtract", "``x1 - x2``.")
multiply = _binary("multiply", "``x1 * x2``.")
true_divide = _binary("true_divide", f"``x1 / x2``. {_REAL}")
divide = _binary("divide", f"``x1 / x2``. {_REAL}", "true_divide")
mod = _binary("mod", "``x1 % x2``, which has the sign of ``x2``.")
remainder = _binary("remainder", "``x1 % x2``, which has the sign of ``x2``.", "mod")
power = _binary("power", "``x1 ** x2``.")
maximum = _binary("maximum", "The larger of each pair, or NaN if either is. At a tie ``x1`` gets the gradient.")
minimum = _binary("minimum", "The smaller of each pair, or NaN if either is. At a tie ``x1`` gets the gradient.")
hypot = _binary("hypot", f"``sqrt(x1 ** 2 + x2 ** 2)``. {_REAL}")
arctan2 = _binary("arctan2", f"The angle of the point ``(x2, x1)``, from -pi to pi. {_REAL}")
copysign = _binary("copysign", f"The size of ``x1`` with the sign of ``x2``. {_REAL}")
ldexp = _binary("ldexp", f"``x1 * 2 ** x2``. {_REAL}")
lcm = _binary("lcm", "The least common multiple of integers.")
bitwise_and = _binary("bitwise_and", "``x1 & x2``, of integers or booleans.")
bitwise_or = _binary("bitwise_or", "``x1 | x2``, of integers or booleans.")
bitwise_xor = _binary("bitwise_xor", "``x1 ^ x2``, of integers or booleans.")
equal = _binary("equal", "``x1 == x2``, as booleans.")
not_equal = _binary("not_equal", "``x1 != x2``, as booleans.")
greater = _binary("greater", "``x1 > x2``, as booleans.")
greater_equal = _binary("greater_equal", "``x1 >= x2``, as booleans.")
less = _binary("less", "``x1 < x2``, as booleans.")
less_equal = _binary("less_equal", "``x1 <= x2``, as booleans.")

sin = _unary("sin", f"The sine of angles in radians. {_REAL}")
cos = _unary("cos", f"The cosine of angles in radians. {_REAL}")
tan = _unary("tan", f"The tangent of angles in radians. {_REAL}")
arcsin = _unary("arcsin", f"The inverse sine, in radians. {_REAL}")
arccos = _unary("arccos", f"The inverse cosine, in radians. {_REAL}")
arctan = _unary("arctan", f"The inverse tangent, in radians. {_REAL}")
sinh = _unary("sinh", f"The hyperbolic sine. {_REAL}")
cosh = _unary("cosh", f"The hyperbolic cosine. {_REAL}")
tanh = _unary("tanh", f"The hyperbolic tangent. {_REAL}")
arcsinh = _unary("arcsinh", f"The inverse hyperbolic sine. {_REAL}")
arccosh = _unary("arccosh", f"The inverse hyperbolic cosine. {_REAL}")
arctanh = _unary("arctanh", f"The inverse hyperbolic tangent. {_REAL}")
degrees = _unary("degrees", f"Radians as degrees. {_REAL}")
rad2deg = _unary("rad2deg", f"Radians as degrees. {_REAL}", "degrees")
radians = _unary("radians", f"Degrees as radians. {_REAL}")
deg2rad = _unary("deg2rad", f"Degrees as radians. {_REAL}", "radians")
exp = _unary("exp", f"``e ** x``. {_REAL}")
expm1 = _unary("expm1", f"``exp(x) - 1``, accurate near 0. {_REAL}")
log = _unary("log", f"The natural logarithm. {_REAL}")
log2 = _unary("log2", f"The logarithm to base 2. {_REAL}")
log10 = _unary("log10", f"The logarithm to base 10. {_REAL}")
log1p = _unary("log1p", f"``log(1 + x)``, accurate near 0. {_REAL}")
sqrt = _unary("sqrt", f"The square root. {_REAL}")
cbrt = _unary("cbrt", f"The real cube root. {_REAL}")
square = _unary("square", "``x * x``.")
reciprocal = _unary("reciprocal", "``1 / x``, which is truncated for integers.")
negative = _unary("negative", "``-x``.")
sign = _unary("sign", "-1, 0 or 1, by the sign.")
absolute = _unary("absolute", "The absolute value.")
abs = _unary("abs", "The absolute value.", "absolute")
fabs = _unary("fabs", "The absolute value.", "absolute")
floor = _unary("floor", "The whole number at or below.")
ceil = _unary("ceil", "The whole number at or above.")
trunc = _unary("trunc", "The number without its fraction.")
fix = _unary("fix", "The number without its fraction.")
rint = _unary("rint", "The nearest whole number. A half goes to the even one.")
isnan = _unary("isnan", "Which elements are NaN.")
isinf = _unary("isinf", "Which elements are infinite.")
isposinf = _unary("isposinf", "Which elements are plus infinity.")
isneginf = _unary("isneginf", "Which elements are minus infinity.")
isfinite = _unary("isfinite", "Which elements are neither infinite nor NaN.")
logical_not = _unary("logical_not", "Which elements are 0.")
bitwise_not = _unary("bitwise_not", "``~x``, of integers or booleans.")
invert = _unary("invert", "``~x``, of integers or booleans.", "bitwise_not")
