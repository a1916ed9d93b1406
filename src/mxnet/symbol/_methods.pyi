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
        """The inverse cosine of each element, in radians."""
    def arccosh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse hyperbolic cosine of each element."""
    def arcsin(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse sine of each element, in radians."""
    def arcsinh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse hyperbolic sine of each element."""
    def arctan(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The inverse tangent of each element, in radians."""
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
    def broadcast_axes(self, axis: int | Sequence[int] = ..., size: int | Sequence[int] = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The array, repeated along the given axes of size 1 to have the given sizes."""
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
    def depth_to_space(self, block_size: int = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Spread groups of channels over square blocks of pixels."""
    def diag(self, k: int = 0, axis1: int = 0, axis2: int = 1, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The diagonal ``k`` places above the main one, as a last axis. For a vector, the matrix with that diagonal."""
    def exp(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """e to the power of each element."""
    def expm1(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``exp(x) - 1``, accurate near 0."""
    def fix(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Each element without its fraction."""
    def flip(self, axis: int | Sequence[int] = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The array with the order of its elements reversed along the given axes."""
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
        """The largest element along ``axis``. By default, of everything."""
    def mean(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The mean along ``axis``. By default, of everything."""
    def min(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The smallest element along ``axis``. By default, of everything."""
    def nanprod(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The product without NaNs along ``axis``. By default, of everything."""
    def nansum(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The sum without NaNs along ``axis``. By default, of everything."""
    def norm(self, ord: Literal[1, 2] | str = 2, axis: int | Sequence[int] | None = ..., out_dtype: Any | None = ..., keepdims: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The L1 or L2 norm of the elements along ``axis``. By default, of all of them."""
    def one_hot(self, depth: int = ..., on_value: float = ..., off_value: float = ..., dtype: Any = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """For each index, ``depth`` values: ``on_value`` at the index, if it is in range, and ``off_value`` elsewhere."""
    def ones_like(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Ones in the shape and type of ``data``."""
    def pad(self, mode: Literal['constant', 'edge', 'reflect'] | str = ..., pad_width: int | Sequence[int] = ..., constant_value: float = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Images or volumes with a border."""
    def pick(self, index: Symbol | None = None, axis: int | None = -1, keepdims: bool = False, mode: Literal['clip', 'wrap'] | str = 'clip', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """One element of each line along ``axis``: the one that ``index`` names."""
    def prod(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The product along ``axis``. By default, of everything."""
    def radians(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Degrees as radians."""
    def rcbrt(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The reciprocal cube root ``1 / cbrt(x)`` of each element."""
    def reciprocal(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``1 / x`` of each element."""
    def relu(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The rectifier ``max(x, 0)`` of each element."""
    def repeat(self, repeats: int = ..., axis: int | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Each element ``repeats`` times in a row, along ``axis`` or in the flattened array."""
    def reshape_like(self, rhs: Symbol | None = None, lhs_begin: int | None = ..., lhs_end: int | None = ..., rhs_begin: int | None = ..., rhs_end: int | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``lhs`` in the shape of ``rhs``, or with a range of its axes replaced by a range of those of ``rhs``."""
    def rint(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The nearest whole number, with halves going down."""
    def round(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The nearest whole number, with halves going away from zero."""
    def rsqrt(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The reciprocal square root ``1 / sqrt(x)`` of each element."""
    def shape_array(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The shape of ``data``, as an int64 vector."""
    def sigmoid(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The logistic function ``1 / (1 + exp(-x))`` of each element."""
    def sign(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """-1, 0 or 1, by the sign of each element."""
    def sin(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The sine of each element, in radians."""
    def sinh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The hyperbolic sine of each element."""
    def size_array(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The number of elements of ``data``, as an int64 vector of one."""
    def slice(self, begin: int | None | Sequence[int | None] = ..., end: int | None | Sequence[int | None] = ..., step: int | None | Sequence[int | None] | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """A box of the array: ``data[begin[0]:end[0]:step[0], begin[1]:end[1]:step[1], ...]``."""
    def slice_axis(self, axis: int = ..., begin: int = ..., end: int | None = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The items from ``begin`` to before ``end`` along one axis."""
    def slice_like(self, shape_like: Symbol | None = None, axes: int | Sequence[int] = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The start of ``data``, cut to the sizes of ``shape_like`` along ``axes`` (all, by default)."""
    def softmax(self, length: Symbol | None = None, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``exp(x / temperature)``, scaled to sum to 1 along ``axis``."""
    def softmin(self, axis: int = -1, temperature: float | None = ..., dtype: Any | None = ..., use_length: bool | None = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """``softmax`` of the negated data."""
    def sort(self, axis: int | None = -1, is_ascend: bool = True, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The elements in order along ``axis``. NaN counts as the largest."""
    def space_to_depth(self, block_size: int = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Gather square blocks of pixels into groups of channels: the inverse of ``depth_to_space``."""
    def split(self, num_outputs: int = ..., axis: int = 1, squeeze_axis: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The array cut into ``num_outputs`` equal parts along ``axis``."""
    def sqrt(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The square root of each element."""
    def square(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Each element times itself."""
    def sum(self, axis: int | Sequence[int] | None = ..., keepdims: bool = False, exclude: bool = False, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The sum along ``axis``. By default, of everything."""
    def swapaxes(self, dim1: int = 0, dim2: int = 0, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The array with two axes exchanged."""
    def take(self, indices: Symbol | None = None, axis: int = 0, mode: Literal['clip', 'raise', 'wrap'] | str = 'clip', name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The slices of ``a`` along ``axis`` at ``indices``."""
    def tan(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The tangent of each element, in radians."""
    def tanh(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The hyperbolic tangent of each element."""
    def tile(self, reps: int | Sequence[int] = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The whole array, repeated ``reps`` times along its last axes."""
    def topk(self, axis: int | None = -1, k: int = 1, ret_typ: Literal['both', 'indices', 'mask', 'value'] | str = 'indices', is_ascend: bool = False, dtype: Any = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The ``k`` largest elements along ``axis``, or with ``is_ascend`` the smallest, in order."""
    def transpose(self, axes: int | Sequence[int] = ..., name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """The array with its axes in the order ``axes``, or reversed."""
    def trunc(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Each element without its fraction."""
    def zeros_like(self, name: str | None = None, attr: dict[str, str] | None = None, **kwargs: Any) -> Symbol:
        """Zeros in the shape and type of ``data``."""
