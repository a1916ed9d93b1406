"""Functions that make sparse arrays."""

from __future__ import annotations

import operator
import sys
from collections.abc import Sequence
from typing import Any

import numpy as np

from mxnet._core import dtypes
from mxnet._core.devices import Context, current_context, place
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXTypeError, MXValueError
from mxnet._core.imperative.array import from_values
from mxnet._core.imperative.eager import deliver
from mxnet._core.imperative.sparse_array import wrap, zeros_of
from mxnet._core.kernels.sparse import building, formats
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE
from mxnet.ndarray import _internal
from mxnet.ndarray._sparse_arrays import BaseSparseNDArray, CSRNDArray, RowSparseNDArray
from mxnet.ndarray.ndarray import NDArray

_CTX = """
ctx
    The context of the result. None is the current one.
"""

_SOURCE_TYPE = """
dtype
    The type of the elements. None keeps that of an NDArray, a NumPy array or a SciPy matrix, and is float32 for lists.
"""

_EMPTY = """
stype
    ``'csr'``, ``'row_sparse'`` or ``'default'``.
shape
    The size of each axis. A CSR matrix has two.
ctx
    The context of the result. None is the current one.
dtype
    The type of the elements. None is float32.
"""


def is_scipy_sparse(value: Any) -> bool:
    scipy_sparse = sys.modules.get("scipy.sparse")  # whoever has such a value has imported it
    return scipy_sparse is not None and scipy_sparse.issparse(value)


def _sizes(stype: str, shape: Any) -> tuple[int, ...]:
    try:
        sizes = tuple(map(operator.index, shape if isinstance(shape, Sequence | np.ndarray) else [shape]))
    except TypeError:
        raise MXTypeError(f"A shape must be a tuple of integers, got {shape!r}.") from None
    if any(size < 0 for size in sizes):
        raise MXValueError(f"A shape must have no negative size, got {sizes}.")
    if not sizes or (stype == CSR and len(sizes) != 2):
        raise MXValueError(f"{stype} storage needs {'two axes' if stype == CSR else 'an axis'}, got the shape {sizes}.")
    return sizes


def _agreed(stype: str, found: Any, shape: Any) -> tuple[int, ...]:
    sizes = _sizes(stype, found)
    if shape is not None and _sizes(stype, shape) != sizes:
        raise MXValueError(f"shape is {shape}, but the source has the shape {sizes}. Leave shape out.")
    return sizes


def _copy(source: Any, ctx: Context | None, dtype: Any) -> Any:
    if isinstance(source, NDArray):
        copy = source.as_nd_ndarray().copyto(ctx or current_context())
        return copy if dtype is None else copy.astype(dtype, copy=False)
    if dtype is None:
        dtype = source.dtype if isinstance(source, np.ndarray) else np.float32
    try:
        return from_values(NDArray, source, ctx, dtype)
    except ValueError as error:
        raise MXTypeError(f"Cannot make an array of numbers from this {type(source).__name__}: {error}") from None


def _values(source: Any, dtype: Any) -> Any:
    return _copy(source, Context("cpu"), dtype)._t


def _extent(name: str, positions: Any) -> int:
    if not len(positions):
        raise MXValueError(f"The shape cannot be inferred, since {name} is empty. Give shape.")
    return max(int(positions.max()) + 1, 0)


def _placed(value: formats.Sparse, ctx: Context | None) -> Any:
    ctx, device = place(ctx)
    return wrap(NDArray, value.to(device), ctx)


def _of_array(stype: str, source: Any, shape: Any, ctx: Context | None, dtype: Any) -> Any:
    if is_scipy_sparse(source):
        _agreed(CSR, source.shape, shape)
        matrix = source.tocsr()
        copy = csr_matrix((matrix.data, matrix.indices, matrix.indptr), matrix.shape, ctx, dtype)
    else:
        copy = _copy(source, ctx, dtype)
        _agreed(stype, copy.shape, shape)
    return copy if copy.stype == stype else copy.tostype(stype)


@fill_doc(ctx=_CTX, source_type=_SOURCE_TYPE)
def csr_matrix(
    arg1: Any, shape: Sequence[int] | None = None, ctx: Context | None = None, dtype: Any = None
) -> CSRNDArray:
    """A CSR matrix with a copy of the given values.

    Positions may come in any order, and values at one position are added. Malformed ones raise ``ValueError``.

    Parameters
    ----------
    arg1
        One of these:

        - A matrix: an NDArray, a NumPy array, nested lists, or any sparse matrix or array of SciPy's.
        - ``(data, indices, indptr)``, as ``CSRNDArray`` explains them.
        - ``(data, (row, col))``: values with their coordinates. Here a list of values has the type that NumPy gives it.
        - ``(M, N)``: the shape of a matrix of zeros.
    shape
        The numbers of rows and columns. None is the source's, or the smallest that holds the positions.
    {ctx}
    {source_type}

    Examples
    --------
    >>> mx.nd.sparse.csr_matrix(([5, 7], [2, 0], [0, 1, 2])).asnumpy().tolist()
    [[0.0, 0.0, 5.0], [7.0, 0.0, 0.0]]
    """
    if not isinstance(arg1, tuple):
        return _of_array(CSR, arg1, shape, ctx, dtype)
    if len(arg1) == 3:
        indices, indptr = building.whole_numbers("indices", arg1[1]), building.whole_numbers("indptr", arg1[2])
        sizes = (max(len(indptr) - 1, 0), _extent("indices", indices)) if shape is None else _sizes(CSR, shape)
        return _placed(building.csr_of_parts(_values(arg1[0], dtype), indices, indptr, sizes, adds=True), ctx)
    if len(arg1) != 2:
        raise MXValueError(
            f"csr_matrix() takes (data, indices, indptr), (data, (row, col)) or (M, N), got a tuple of {len(arg1)}."
        )
    data, coordinates = arg1
    if not isinstance(coordinates, tuple | list) or len(coordinates) != 2:
        return zeros(CSR, _agreed(CSR, arg1, shape), ctx, dtype)
    rows, columns = building.whole_numbers("row", coordinates[0]), building.whole_numbers("col", coordinates[1])
    sizes = (_extent("row", rows), _extent("col", columns)) if shape is None else _sizes(CSR, shape)
    values = _values(data if isinstance(data, NDArray) else np.asarray(data), dtype)
    return _placed(building.csr_of_triplets(values, rows, columns, sizes), ctx)


@fill_doc(ctx=_CTX, source_type=_SOURCE_TYPE)
def row_sparse_array(
    arg1: Any, shape: Sequence[int] | None = None, ctx: Context | None = None, dtype: Any = None
) -> RowSparseNDArray:
    """A row-sparse array with a copy of the given values.

    Indices may come in any order, and of rows with one index the last is kept. Malformed ones raise ``ValueError``.

    Parameters
    ----------
    arg1
        One of these:

        - An array: an NDArray, a NumPy array, nested lists or a sparse matrix of SciPy's.
        - ``(data, indices)``: the rows to store, and the number of each.
        - A tuple of integers: the shape of an array of zeros.
    shape
        The size of each axis. None is the source's, or the smallest that holds the rows.
    {ctx}
    {source_type}

    Examples
    --------
    >>> mx.nd.sparse.row_sparse_array(([[5, 7]], [1]), shape=(3, 2)).asnumpy().tolist()
    [[0.0, 0.0], [5.0, 7.0], [0.0, 0.0]]
    """
    if not isinstance(arg1, tuple):
        return _of_array(ROW_SPARSE, arg1, shape, ctx, dtype)
    if len(arg1) != 2 or isinstance(arg1[0], int | np.integer):
        return zeros(ROW_SPARSE, _agreed(ROW_SPARSE, arg1, shape), ctx, dtype)
    data, indices = _values(arg1[0], dtype), building.whole_numbers("indices", arg1[1])
    sizes = (_extent("indices", indices), *data.shape[1:]) if shape is None else _sizes(ROW_SPARSE, shape)
    if data.shape == (0,):  # as an empty list is
        data = data.reshape(0, *sizes[1:])
    return _placed(building.row_sparse_of_parts(data, indices, sizes), ctx)


@fill_doc(ctx=_CTX, source_type=_SOURCE_TYPE)
def array(source_array: Any, ctx: Context | None = None, dtype: Any = None) -> BaseSparseNDArray:
    """A copy of a sparse array.

    Parameters
    ----------
    source_array
        A sparse NDArray, which keeps its storage type, or a sparse matrix or array of SciPy's, which becomes CSR.
    {ctx}
    {source_type}
    """
    if isinstance(source_array, BaseSparseNDArray):
        return _copy(source_array, ctx, dtype)
    if is_scipy_sparse(source_array):
        return csr_matrix(source_array, ctx=ctx, dtype=dtype)
    error = AssertionError if isinstance(source_array, NDArray) else MXValueError
    raise error(
        f"sparse.array() needs a sparse array, got {type(source_array).__name__}. "
        "Use csr_matrix(), row_sparse_array() or tostype()."
    )


@fill_doc(empty=_EMPTY)
def zeros(stype: str, shape: int | Sequence[int], ctx: Context | None = None, dtype: Any = None, **kwargs: Any) -> Any:
    """An array of zeros, of which a sparse one stores none.

    Parameters
    ----------
    {empty}
    **kwargs
        ``out``, an array to write the result into.

    Examples
    --------
    >>> mx.nd.sparse.zeros("row_sparse", (10**12, 8)).data.shape
    (0, 8)
    """
    dtype = np.float32 if dtype is None else dtype
    if stype == DENSE:
        return _internal._zeros(shape=shape, ctx=ctx, dtype=dtype, **kwargs)
    if stype not in (CSR, ROW_SPARSE):
        raise MXValueError(f"stype must be 'default', 'row_sparse' or 'csr', got {stype!r}.")
    if unknown := kwargs.keys() - {"out", "name"}:
        raise MXTypeError(f"zeros() does not take {', '.join(sorted(unknown))}.")
    result = zeros_of(NDArray, stype, _sizes(stype, shape), dtypes.to_torch(dtype), ctx or current_context())
    return result if kwargs.get("out") is None else deliver([result], kwargs["out"])


@fill_doc(empty=_EMPTY)
def empty(stype: str, shape: int | Sequence[int], ctx: Context | None = None, dtype: Any = None) -> Any:
    """An array whose values are to be written later.

    Parameters
    ----------
    {empty}
    """
    return zeros(stype, shape, ctx, dtype)
