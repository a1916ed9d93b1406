# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.symbol.symbol import Symbol

class OperatorMethods:
    def abs(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The magnitude of each element."""
    def arccos(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse cosine of each element."""
    def arccosh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse hyperbolic cosine of each element."""
    def arcsin(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse sine of each element."""
    def arcsinh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse hyperbolic sine of each element."""
    def arctan(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse tangent of each element."""
    def arctanh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse hyperbolic tangent of each element."""
    def argmax(self, axis: int | None = ..., keepdims: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The position of the first largest element along ``axis``, or in the flattened array, in the data's type."""
    def argmax_channel(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``argmax`` along axis 1."""
    def argmin(self, axis: int | None = ..., keepdims: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The position of the first smallest element along ``axis``, or in the flattened array, in the data's type."""
    def argsort(self, axis: int | None = -1, is_ascend: bool = True, dtype: Any = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The positions of the elements, in the order that ``sort`` gives them."""
    def cbrt(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The real cube root of each element."""
    def ceil(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The whole number at or above each element."""
    def clip(self, a_min: float = ..., a_max: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Each element, held between ``a_min`` and ``a_max``."""
    def cos(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The cosine of each element, in radians."""
    def cosh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The hyperbolic cosine of each element."""
    def degrees(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Radians as degrees."""
    def exp(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """e to the power of each element."""
    def expm1(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``exp(x) - 1``, accurate near 0."""
    def fix(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Each element without its fraction."""
    def floor(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The whole number at or below each element."""
    def log(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The natural logarithm of each element."""
    def log10(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The logarithm of each element to base 10."""
    def log1p(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``log(1 + x)``, accurate near 0."""
    def log2(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The logarithm of each element to base 2."""
    def log_softmax(self, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The logarithm of ``softmax``, accurate for tiny probabilities too."""
    def max(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The largest element along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def mean(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The mean along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def min(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The smallest element along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def nanprod(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The product without NaNs along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def nansum(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The sum without NaNs along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def norm(self, ord: Literal[1, 2] | str = 2, axis: int | Sequence[int] | None = ..., out_dtype: Any | None = ..., keepdims: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The L1 or L2 norm of the elements along ``axis``. By default, of all of them."""
    def prod(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The product along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def radians(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Degrees as radians."""
    def rcbrt(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``1 / cbrt(x)``."""
    def reciprocal(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``1 / x``."""
    def relu(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``max(x, 0)``."""
    def rint(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The nearest whole number, with halves going down."""
    def round(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The nearest whole number, with halves going away from zero."""
    def rsqrt(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``1 / sqrt(x)``."""
    def sigmoid(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``1 / (1 + exp(-x))``."""
    def sign(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """-1, 0 or 1, by the sign of each element."""
    def sin(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The sine of each element, in radians."""
    def sinh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The hyperbolic sine of each element."""
    def softmax(self, length: Symbol | None = None, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``exp(x / temperature)``, scaled to sum to 1 along ``axis``."""
    def softmin(self, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``softmax`` of the negated data."""
    def sort(self, axis: int | None = -1, is_ascend: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The elements in order along ``axis``. With None, the array is flattened first."""
    def sqrt(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The square root of each element."""
    def square(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``x * x``."""
    def sum(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The sum along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def tan(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The tangent of each element, in radians."""
    def tanh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The hyperbolic tangent of each element."""
    def topk(self, axis: int | None = -1, k: int = 1, ret_typ: Literal['both', 'indices', 'mask', 'value'] | str = 'indices', is_ascend: bool = False, dtype: Any = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The ``k`` largest elements along ``axis``, or with ``is_ascend`` the smallest. A ``k`` below 1 takes all."""
    def trunc(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Each element without its fraction."""
