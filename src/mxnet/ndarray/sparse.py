"""``mx.nd.sparse``. Sparse arrays are not built: no array is of these classes, and the operators take dense ones."""

from typing import TYPE_CHECKING, Any

from mxnet._frontend.sparse_aliases import repeat_operators
from mxnet._unbuilt import declare
from mxnet.ndarray import op
from mxnet.ndarray.arithmetic import add, divide, multiply, subtract  # noqa: F401
from mxnet.ndarray.ndarray import NDArray

declare(globals(), "BaseSparseNDArray", bases=(NDArray,))
declare(globals(), "CSRNDArray RowSparseNDArray", bases=(globals()["BaseSparseNDArray"],))
declare(globals(), functions="adagrad_update array csr_matrix empty retain row_sparse_array zeros")
repeat_operators(globals(), op)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
