"""The classes of sparse arrays. Whatever they do not define works as on a dense array, through the dense form."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from mxnet._core import dtypes
from mxnet._core.devices import CPU
from mxnet._core.errors import MXIndexError
from mxnet._core.imperative import indexing
from mxnet._core.imperative.array import assign, check_writable, is_recorded, tensor_from_numpy
from mxnet._core.imperative.python_operators import NUMBERS, Method, write_result
from mxnet._core.imperative.sparse_array import SparseArray, wrap
from mxnet._core.kernels.sparse import building, formats
from mxnet.ndarray._operators import array_on_left
from mxnet.ndarray.ndarray import NDArray, _call
from mxnet.ndarray.serialization import from_bytes


def keeping_storage(name: str, elementwise: str) -> Method:
    """Only the operators that do not broadcast give a sparse result of two sparse arrays."""
    broadcasting = array_on_left(name)

    def method(self: NDArray, other: Any) -> Any:
        if isinstance(other, NDArray) and not other._is_numpy and other.shape == self.shape:
            return _call(elementwise)(self, other)
        return broadcasting(self, other)

    return method


def _in_place(compute: Method) -> Method:
    def method(self: NDArray, other: Any) -> Any:
        check_writable(self)
        return write_result(self, compute(self, other), None)

    return method


def _is_everything(key: Any) -> bool:
    return isinstance(key, slice) and key == slice(None)


class BaseSparseNDArray(SparseArray, NDArray):
    """An array that stores only some of its elements. The others are zeros.

    It can do all that a dense array can. What has no sparse form, such as ``reshape`` or most indices, makes the
    dense form, and needs the memory for that.

    Parameters
    ----------
    handle
        Another array of this class, whose memory the new one shares.
    writable
        False makes this handle refuse in-place arithmetic, such as ``+=``.
    """

    __slots__ = ()
    _dense_class = NDArray

    def __init__(self, handle: NDArray | None, writable: bool = True) -> None:
        super().__init__(None, writable)
        if handle is not None:
            if not isinstance(handle, BaseSparseNDArray) or handle._stype != self._stype:
                raise TypeError(
                    f"Make a sparse array with mx.nd.sparse's functions or tostype(), "
                    f"not {type(self).__name__}({type(handle).__name__})."
                )
            self._cell, self._ctx = handle._cell, handle._ctx

    def __repr__(self) -> str:
        return f"\n<{type(self).__name__} {'x'.join(map(str, self.shape))} @{self._ctx}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._classes[self._stype], (None,), self.__getstate__()

    def __setstate__(self, state: dict[str, Any]) -> None:
        loaded: Any = from_bytes(NDArray, state["handle"])
        if loaded._stype != self._stype:
            loaded = loaded.tostype(self._stype)
        self._cell, self._ctx, self._entry = loaded._cell, loaded._ctx, None

    def __iter__(self) -> Iterator[NDArray]:
        return (indexing.get_item(self, index) for index in range(len(self)))

    def __getitem__(self, key: Any) -> NDArray:
        return self if _is_everything(key) else indexing.get_item(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        if not _is_everything(key):
            indexing.set_item(self, key, value)
        elif isinstance(value, NDArray) and value.shape == self.shape:
            if value is not self:
                assign(self, value)
        elif isinstance(value, NUMBERS) and value == 0:
            check_writable(self)
            stored = self._stored
            self._cell.set(formats.zeros(self._stype, stored.shape, stored.dtype, stored.device))
        else:
            check_writable(self)
            dense = self._wrap(self._stored.data.new_empty(self.shape), self._ctx)
            dense[:] = value
            assign(self, dense)

    __add__ = keeping_storage("add", "elemwise_add")
    __sub__ = keeping_storage("subtract", "elemwise_sub")
    __mul__ = keeping_storage("multiply", "elemwise_mul")
    __truediv__ = __div__ = keeping_storage("divide", "elemwise_div")
    __iadd__, __isub__, __imul__ = _in_place(__add__), _in_place(__sub__), _in_place(__mul__)
    __itruediv__ = __idiv__ = _in_place(__truediv__)

    def asnumpy(self) -> np.ndarray:
        """A dense copy of the values, as a NumPy array."""
        return self._wrap(self._stored.to_dense(), self._ctx).asnumpy()

    def astype(self, dtype: Any, copy: bool = True) -> NDArray:
        """A copy in the type ``dtype``, stored alike. With ``copy=False``, the array itself if it has that type."""
        wanted = dtypes.to_torch(np.float32 if dtype is None else dtype)
        return self if not copy and wanted is self._stored.dtype else self._copy_to(self._ctx, wanted)

    def as_np_ndarray(self) -> Any:
        """The dense form as an ``mx.np.ndarray``. Outside ``autograd.record()``, writes to it reach this array."""
        return (self._dense() if is_recorded([self]) else self._wrap(self._t, self._ctx)).as_np_ndarray()

    def check_format(self, full_check: bool = True) -> None:
        """Raise ``MXNetError`` if the positions are malformed, which the constructors already rule out.

        The check is the same with or without ``full_check``.
        """
        stored = self._stored.to(CPU)
        if isinstance(stored, formats.Csr):
            building.csr_of_parts(stored.data, stored.indices, stored.indptr, self.shape, adds=True)
        else:
            building.row_sparse_of_parts(stored.data, stored.indices, self.shape)

    @property
    def data(self) -> NDArray:
        """A copy of the stored values: a vector for a CSR matrix, and the stored rows for a row-sparse array."""
        return self._data()

    @property
    def indices(self) -> NDArray:
        """A copy, in int64, of each stored value's column in a CSR matrix, or else of each stored row's number."""
        return self._aux_data(self._num_aux - 1)

    def _positions(self) -> list[Any]:
        stored = self._stored
        return [stored.indptr, stored.indices] if isinstance(stored, formats.Csr) else [stored.indices]

    def _data(self) -> NDArray:
        return self._wrap(self._stored.data.clone(), self._ctx)

    def _aux_data(self, i: int) -> NDArray:
        return self._wrap(self._positions()[i].clone(), self._ctx)

    def _aux_type(self, i: int) -> Any:
        return self._aux_types[i]

    @property
    def _aux_types(self) -> list[Any]:
        return [dtypes.NUMPY_TYPES[each.dtype] for each in self._positions()]

    @property
    def _num_aux(self) -> int:
        return len(self._positions())


class CSRNDArray(BaseSparseNDArray):
    """A matrix of compressed rows. Make one with ``csr_matrix`` or ``tostype('csr')``.

    Row ``i`` has ``data[indptr[i]:indptr[i + 1]]`` in the columns ``indices[indptr[i]:indptr[i + 1]]``, which ascend.
    ``x[a:b]`` is a CSR copy of those rows, and ``x[i]`` is one of a single row, still with two axes. Any other index,
    and iteration, give what a dense array would.

    Parameters
    ----------
    handle
        Another CSRNDArray, whose memory the new one shares.
    writable
        False makes this handle refuse in-place arithmetic, such as ``+=``.

    Examples
    --------
    >>> x = mx.nd.array([[0, 5], [7, 0]]).tostype("csr")
    >>> x[1].asnumpy().tolist(), x.indices.asnumpy().tolist()
    ([[7.0, 0.0]], [1, 0])
    """

    __slots__ = ()
    _stype = formats.CSR

    def __getitem__(self, key: Any) -> NDArray:
        count = len(self)
        if isinstance(key, int | np.integer) and not isinstance(key, bool):
            if not -count <= key < count:
                raise MXIndexError(f"The index {key} is out of range for a matrix of {count} rows.")
            key = slice(int(key) % count, int(key) % count + 1)
        if not isinstance(key, slice) or key.step not in (None, 1) or _is_everything(key):
            return super().__getitem__(key)
        rows = range(count)[key]
        if rows and is_recorded([self]):
            return _call("slice")(self, begin=(rows.start,), end=(rows.stop,))
        return self._rows(tensor_from_numpy(np.arange(rows.start, rows.start + len(rows))))

    def _rows(self, rows: Any) -> CSRNDArray:
        stored: Any = self._stored
        return wrap(NDArray, building.gathered_rows(stored, rows.to(stored.device)), self._ctx)

    @property
    def indptr(self) -> NDArray:
        """A copy, in int64, of where each row starts in ``data``, followed by the length of ``data``."""
        return self._aux_data(0)

    def asscipy(self) -> Any:
        """A copy as a ``scipy.sparse.csr_matrix``. It needs SciPy."""
        try:
            from scipy.sparse import csr_matrix  # type: ignore[import-untyped, unused-ignore]
        except ImportError as error:
            raise ImportError("asscipy() needs SciPy. Install it with `pip install scipy`.") from error
        parts = tuple(np.asarray(each) for each in (self.data, self.indices, self.indptr))
        return csr_matrix(parts, shape=self.shape)


class RowSparseNDArray(BaseSparseNDArray):
    """An array that stores some items of its first axis. Make one with ``row_sparse_array`` or ``tostype``.

    ``data`` holds the items that ``indices`` names, in ascending order. The gradient of a large table is the usual
    case. Any index but ``[:]`` gives what a dense array would.

    Parameters
    ----------
    handle
        Another RowSparseNDArray, whose memory the new one shares.
    writable
        False makes this handle refuse in-place arithmetic, such as ``+=``.

    Examples
    --------
    >>> x = mx.nd.array([[0, 0], [7, 0]]).tostype("row_sparse")
    >>> x.data.asnumpy().tolist(), x.indices.asnumpy().tolist()
    ([[7.0, 0.0]], [1])
    """

    __slots__ = ()
    _stype = formats.ROW_SPARSE

    def retain(self, *args: Any, **kwargs: Any) -> NDArray:
        """``mx.nd.sparse.retain`` of this array, with ``*args`` and ``**kwargs`` as its other arguments."""
        return _call("_sparse_retain")(self, *args, **kwargs)
