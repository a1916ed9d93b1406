"""``mx.nd.sparse``: sparse arrays, and the operators that have kernels for them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mxnet._frontend import paths as _paths
from mxnet._frontend.sparse_aliases import repeat_operators
from mxnet.ndarray import arithmetic as _arithmetic
from mxnet.ndarray import op
from mxnet.ndarray._sparse_arrays import BaseSparseNDArray, CSRNDArray, RowSparseNDArray, keeping_storage
from mxnet.ndarray._sparse_creation import array, csr_matrix, empty, row_sparse_array, zeros  # noqa: F401
from mxnet.ndarray.ndarray import NDArray


def _function(name: str, elementwise: str, sign: str) -> Callable[..., Any]:
    on_array, on_number = keeping_storage(name, elementwise), getattr(_arithmetic, name)

    def function(lhs: NDArray | float, rhs: NDArray | float) -> Any:
        return (on_array if isinstance(lhs, NDArray) else on_number)(lhs, rhs)

    function.__name__ = function.__qualname__ = name
    function.__doc__ = (
        f"``lhs {sign} rhs``, element by element.\n\n"
        f"``lhs`` and ``rhs`` are each an array or a number. Arrays of one shape go to ``{elementwise}``, which\n"
        "settles the storage type of the result. Others are broadcast."
    )
    return function


add = _function("add", "elemwise_add", "+")
subtract = _function("subtract", "elemwise_sub", "-")
multiply = _function("multiply", "elemwise_mul", "*")
divide = _function("divide", "elemwise_div", "/")

repeat_operators(globals(), op)
_paths.publish(__name__, BaseSparseNDArray, CSRNDArray, RowSparseNDArray)

if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
