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
        """The inverse cosine of each element, in radians."""
    def arccosh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse hyperbolic cosine of each element."""
    def arcsin(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse sine of each element, in radians."""
    def arcsinh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse hyperbolic sine of each element."""
    def arctan(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The inverse tangent of each element, in radians."""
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
    def broadcast_axes(self, axis: int | Sequence[int] = ..., size: int | Sequence[int] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The array, repeated along the given axes of size 1 to have the given sizes."""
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
    def depth_to_space(self, block_size: int = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Spread groups of channels over square blocks of pixels."""
    def diag(self, k: int = 0, axis1: int = 0, axis2: int = 1, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The diagonal ``k`` places above the main one, as a last axis. For a vector, the matrix with that diagonal."""
    def exp(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """e to the power of each element."""
    def expm1(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``exp(x) - 1``, accurate near 0."""
    def fix(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Each element without its fraction."""
    def flip(self, axis: int | Sequence[int] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The array with the order of its elements reversed along the given axes."""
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
        """The largest element along ``axis``. By default, of everything."""
    def mean(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The mean along ``axis``. By default, of everything."""
    def min(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The smallest element along ``axis``. By default, of everything."""
    def nanprod(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The product without NaNs along ``axis``. By default, of everything."""
    def nansum(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The sum without NaNs along ``axis``. By default, of everything."""
    def norm(self, ord: Literal[1, 2] | str = 2, axis: int | Sequence[int] | None = ..., out_dtype: Any | None = ..., keepdims: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The L1 or L2 norm of the elements along ``axis``. By default, of all of them."""
    def one_hot(self, depth: int = ..., on_value: float = ..., off_value: float = ..., dtype: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """For each index, ``depth`` values: ``on_value`` at the index, if it is in range, and ``off_value`` elsewhere."""
    def ones_like(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Ones in the shape and type of ``data``."""
    def pad(self, mode: Literal['constant', 'edge', 'reflect'] | str = ..., pad_width: int | Sequence[int] = ..., constant_value: float = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Images or volumes with a border."""
    def pick(self, index: NDArray | None = None, axis: int | None = -1, keepdims: bool = False, mode: Literal['clip', 'wrap'] | str = 'clip', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """One element of each line along ``axis``: the one that ``index`` names."""
    def prod(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The product along ``axis``. By default, of everything."""
    def radians(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Degrees as radians."""
    def rcbrt(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The reciprocal cube root ``1 / cbrt(x)`` of each element."""
    def reciprocal(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``1 / x`` of each element."""
    def relu(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The rectifier ``max(x, 0)`` of each element."""
    def repeat(self, repeats: int = ..., axis: int | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Each element ``repeats`` times in a row, along ``axis`` or in the flattened array."""
    def reshape_like(self, rhs: NDArray | None = None, lhs_begin: int | None = ..., lhs_end: int | None = ..., rhs_begin: int | None = ..., rhs_end: int | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``lhs`` in the shape of ``rhs``, or with a range of its axes replaced by a range of those of ``rhs``."""
    def rint(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The nearest whole number, with halves going down."""
    def round(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The nearest whole number, with halves going away from zero."""
    def rsqrt(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The reciprocal square root ``1 / sqrt(x)`` of each element."""
    def shape_array(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The shape of ``data``, as an int64 vector."""
    def sigmoid(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The logistic function ``1 / (1 + exp(-x))`` of each element."""
    def sign(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """-1, 0 or 1, by the sign of each element."""
    def sin(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The sine of each element, in radians."""
    def sinh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The hyperbolic sine of each element."""
    def size_array(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The number of elements of ``data``, as an int64 vector of one."""
    def slice(self, begin: int | None | Sequence[int | None] = ..., end: int | None | Sequence[int | None] = ..., step: int | None | Sequence[int | None] | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """A box of the array: ``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``."""
    def slice_axis(self, axis: int = ..., begin: int = ..., end: int | None = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The items from ``begin`` to before ``end`` along one axis."""
    def slice_like(self, shape_like: NDArray | None = None, axes: int | Sequence[int] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The start of ``data``, cut to the sizes of ``shape_like`` along ``axes`` (all, by default)."""
    def softmax(self, length: NDArray | None = None, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``exp(x / temperature)``, scaled to sum to 1 along ``axis``."""
    def softmin(self, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """``softmax`` of the negated data."""
    def sort(self, axis: int | None = -1, is_ascend: bool = True, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The elements in order along ``axis``. NaN counts as the largest."""
    def space_to_depth(self, block_size: int = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Gather square blocks of pixels into groups of channels: the inverse of ``depth_to_space``."""
    def split(self, num_outputs: int = ..., axis: int = 1, squeeze_axis: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
        """The array cut into ``num_outputs`` equal parts along ``axis``."""
    def sqrt(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The square root of each element."""
    def square(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Each element times itself."""
    def sum(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The sum along ``axis``. By default, of everything."""
    def swapaxes(self, dim1: int = 0, dim2: int = 0, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The array with two axes exchanged."""
    def take(self, indices: NDArray | None = None, axis: int = 0, mode: Literal['clip', 'raise', 'wrap'] | str = 'clip', out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The slices of ``a`` along ``axis`` at ``indices``."""
    def tan(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The tangent of each element, in radians."""
    def tanh(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The hyperbolic tangent of each element."""
    def tile(self, reps: int | Sequence[int] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The whole array, repeated ``reps`` times along its last axes."""
    def topk(self, axis: int | None = -1, k: int = 1, ret_typ: Literal['both', 'indices', 'mask', 'value'] | str = 'indices', is_ascend: bool = False, dtype: Any = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> Any:
        """The ``k`` largest elements along ``axis``, or with ``is_ascend`` the smallest, in order."""
    def transpose(self, axes: int | Sequence[int] = ..., out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """The array with its axes in the order ``axes``, or reversed."""
    def trunc(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Each element without its fraction."""
    def zeros_like(self, out: NDArray | Sequence[NDArray] | None = None, name: str | None = None, **kwargs: Any) -> NDArray:
        """Zeros in the shape and type of ``data``."""
