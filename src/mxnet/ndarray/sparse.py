"""``mx.nd.sparse``. Sparse arrays are not built: no array is of these classes, and the operators take dense ones."""

from typing import TYPE_CHECKING, Any

from mxnet._core.imperative.sparse_array import SparseArray
from mxnet._core.kernels.sparse import formats
from mxnet._frontend.sparse_aliases import repeat_operators
from mxnet._unbuilt import declare
from mxnet.ndarray import op
from mxnet.ndarray.arithmetic import add, divide, multiply, subtract  # noqa: F401
from mxnet.ndarray.ndarray import NDArray


class BaseSparseNDArray(SparseArray, NDArray):
    """An array that stores only some of its elements."""

    __slots__ = ()
    _dense_class = NDArray

    def asnumpy(self) -> Any:
        """A dense copy, as a NumPy array."""
        return self._wrap(self._stored.to_dense(), self._ctx).asnumpy()

    @property
    def data(self) -> NDArray:
        """A copy of the stored values."""
        return self._wrap(self._stored.data.clone(), self._ctx)

    @property
    def indices(self) -> NDArray:
        """A copy of their rows or, in a CSR matrix, their columns."""
        return self._wrap(self._stored.indices.clone(), self._ctx)


class CSRNDArray(BaseSparseNDArray):
    """A matrix of compressed rows."""

    __slots__ = ()
    _stype = formats.CSR


class RowSparseNDArray(BaseSparseNDArray):
    """An array that stores some items of its first axis."""

    __slots__ = ()
    _stype = formats.ROW_SPARSE


declare(globals(), functions="array csr_matrix empty row_sparse_array zeros")
repeat_operators(globals(), op)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
