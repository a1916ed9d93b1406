# Written by tools/write_stubs.py from the operator registry. Do not edit.
# fmt: off
# ruff: noqa
from collections.abc import Sequence
from typing import Any, Literal

from mxnet.ndarray.ndarray import NDArray

class OperatorMethods:
    def abs(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The magnitude of each element."""
    def arccos(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse cosine of each element."""
    def arccosh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse hyperbolic cosine of each element."""
    def arcsin(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse sine of each element."""
    def arcsinh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse hyperbolic sine of each element."""
    def arctan(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse tangent of each element."""
    def arctanh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse hyperbolic tangent of each element."""
    def argmax(self, axis: int | None = ..., keepdims: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The position of the first largest element along ``axis``, or in the flattened array, in the data's type."""
    def argmax_channel(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``argmax`` along axis 1."""
    def argmin(self, axis: int | None = ..., keepdims: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The position of the first smallest element along ``axis``, or in the flattened array, in the data's type."""
    def argsort(self, axis: int | None = -1, is_ascend: bool = True, dtype: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The positions of the elements, in the order that ``sort`` gives them."""
    def cbrt(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The real cube root of each element."""
    def ceil(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The whole number at or above each element."""
    def clip(self, a_min: float = ..., a_max: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Each element, held between ``a_min`` and ``a_max``."""
    def cos(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The cosine of each element, in radians."""
    def cosh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The hyperbolic cosine of each element."""
    def degrees(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Radians as degrees."""
    def exp(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """e to the power of each element."""
    def expm1(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``exp(x) - 1``, accurate near 0."""
    def fix(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Each element without its fraction."""
    def floor(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The whole number at or below each element."""
    def log(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The natural logarithm of each element."""
    def log10(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The logarithm of each element to base 10."""
    def log1p(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``log(1 + x)``, accurate near 0."""
    def log2(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The logarithm of each element to base 2."""
    def log_softmax(self, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The logarithm of ``softmax``, accurate for tiny probabilities too."""
    def max(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The largest element along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def mean(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The mean along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def min(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The smallest element along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def nanprod(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The product without NaNs along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def nansum(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The sum without NaNs along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def norm(self, ord: Literal[1, 2] | str = 2, axis: int | Sequence[int] | None = ..., out_dtype: Any | None = ..., keepdims: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The L1 or L2 norm of the elements along ``axis``. By default, of all of them."""
    def prod(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The product along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def radians(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Degrees as radians."""
    def rcbrt(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``1 / cbrt(x)``."""
    def reciprocal(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``1 / x``."""
    def relu(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``max(x, 0)``."""
    def rint(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The nearest whole number, with halves going down."""
    def round(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The nearest whole number, with halves going away from zero."""
    def rsqrt(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``1 / sqrt(x)``."""
    def sigmoid(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``1 / (1 + exp(-x))``."""
    def sign(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """-1, 0 or 1, by the sign of each element."""
    def sin(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The sine of each element, in radians."""
    def sinh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The hyperbolic sine of each element."""
    def softmax(self, length: NDArray | None = None, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``exp(x / temperature)``, scaled to sum to 1 along ``axis``."""
    def softmin(self, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``softmax`` of the negated data."""
    def sort(self, axis: int | None = -1, is_ascend: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The elements in order along ``axis``. With None, the array is flattened first."""
    def sqrt(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The square root of each element."""
    def square(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``x * x``."""
    def sum(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The sum along ``axis``, or with ``exclude`` along the other axes. By default, of everything."""
    def tan(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The tangent of each element, in radians."""
    def tanh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The hyperbolic tangent of each element."""
    def topk(self, axis: int | None = -1, k: int = 1, ret_typ: Literal['both', 'indices', 'mask', 'value'] | str = 'indices', is_ascend: bool = False, dtype: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
        """The ``k`` largest elements along ``axis``, or with ``is_ascend`` the smallest. A ``k`` below 1 takes all."""
    def trunc(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Each element without its fraction."""
