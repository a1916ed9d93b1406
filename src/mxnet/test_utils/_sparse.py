"""Random sparse arrays, from NumPy's global generator."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet.context import Context
from mxnet.ndarray import NDArray, sparse

__all__ = ["create_sparse_array", "create_sparse_array_zd", "rand_sparse_ndarray", "shuffle_csr_column_indices"]

_OPTIONS = """
shape
    The array's shape.
stype
    "row_sparse" or "csr".
density
    The share of the rows, or for CSR of the elements, that is stored. None is a random share.
dtype
    The array's type. None is float32.
data_init
    A number for every stored value. With None they are uniform between 0 and 1.
rsp_indices
    For a row-sparse array, the rows to store, in place of random ones.
modifier_func
    For a row-sparse array, a function of a number that is applied to each stored value.
shuffle_csr_indices
    Has no effect, since a CSRNDArray keeps its columns in order.
"""


def _uniform_positions(size: int, count: int) -> np.ndarray:
    # Unlike np.random.choice, a Generator draws without making all the candidates.
    return np.sort(np.random.default_rng(np.random.randint(2**31)).choice(size, count, replace=False))


def _powerlaw_positions(rows: int, columns: int, count: int) -> np.ndarray:
    if count < 2 * rows:
        raise AssertionError(f"A power law over {rows} rows needs {2 * rows} values, got {count}. Raise the density.")
    room = np.minimum(2.0 ** np.minimum(np.arange(1, rows + 1), 62), columns).astype(np.int64) - 1
    lengths = 1 + np.diff(np.minimum(room.cumsum(), count - rows), prepend=0)
    return np.concatenate([row * columns + np.arange(length) for row, length in enumerate(lengths)])


@fill_doc(options=_OPTIONS)
def rand_sparse_ndarray(
    shape: Sequence[int],
    stype: str,
    density: float | None = None,
    dtype: Any = None,
    distribution: str | None = None,
    data_init: float | None = None,
    rsp_indices: Any = None,
    modifier_func: Callable[[Any], Any] | None = None,
    shuffle_csr_indices: bool = False,
    ctx: Context | None = None,
) -> tuple[NDArray, tuple[Any, ...]]:
    """A random sparse array, and its parts: ``(data, indices)`` in NumPy, or for CSR ``(indptr, indices, data)``.

    Parameters
    ----------
    {options}
    distribution
        None or "uniform". For CSR also "powerlaw": every row stores its first column, and the first rows store
        their first 2, 4, 8 and so on, until the density is reached.
    ctx
        The array's context. None is the current one.

    Examples
    --------
    >>> matrix, _ = mx.test_utils.rand_sparse_ndarray((4, 5), "csr", density=0.5, data_init=2)
    >>> float(matrix.asnumpy().sum())
    20.0
    """
    if stype not in ("row_sparse", "csr"):
        raise AssertionError(f"stype must be 'row_sparse' or 'csr', got {stype!r}.")
    if distribution not in (None, "uniform") and (stype, distribution) != ("csr", "powerlaw"):
        raise ValueError(f"distribution must be 'uniform', or for CSR 'powerlaw', got {distribution!r}.")
    density = np.random.random_sample() if density is None else density
    if not 0 <= density <= 1:
        raise ValueError(f"density must be from 0 to 1, got {density}.")
    dtype = np.float32 if dtype is None else dtype

    def values(*sizes: int) -> np.ndarray:
        return np.random.random_sample(sizes) if data_init is None else np.full(sizes, data_init)

    if stype == "csr":
        rows, columns = shape
        count = round(rows * columns * density)
        is_uniform = distribution != "powerlaw"
        flat = _uniform_positions(rows * columns, count) if is_uniform else _powerlaw_positions(rows, columns, count)
        matrix = sparse.csr_matrix((values(len(flat)), np.divmod(flat, max(columns, 1))), shape, ctx, dtype)
        return matrix, (matrix.indptr, matrix.indices, matrix.data)
    if rsp_indices is None:
        rsp_indices = _uniform_positions(shape[0], np.random.binomial(shape[0], density))
    data = values(len(rsp_indices), *shape[1:])
    if modifier_func is not None:
        data = np.vectorize(modifier_func, otypes=[np.float64])(data)
    array = sparse.row_sparse_array((data, rsp_indices), shape, ctx, dtype)
    return array, (array.data.asnumpy(), array.indices.asnumpy())


@fill_doc(options=_OPTIONS)
def create_sparse_array(
    shape: Sequence[int],
    stype: str,
    data_init: float | None = None,
    rsp_indices: Any = None,
    dtype: Any = None,
    modifier_func: Callable[[Any], Any] | None = None,
    density: float | None = 0.5,
    shuffle_csr_indices: bool = False,
) -> NDArray:
    """A random sparse array, without its parts.

    Parameters
    ----------
    {options}
    """
    return rand_sparse_ndarray(shape, stype, density, dtype, None, data_init, rsp_indices, modifier_func)[0]


@fill_doc(options=_OPTIONS)
def create_sparse_array_zd(
    shape: Sequence[int],
    stype: str,
    density: float | None,
    data_init: float | None = None,
    rsp_indices: Any = None,
    dtype: Any = None,
    modifier_func: Callable[[Any], Any] | None = None,
    shuffle_csr_indices: bool = False,
) -> NDArray:
    """``create_sparse_array``, with the density as a required argument.

    Parameters
    ----------
    {options}
    """
    return create_sparse_array(shape, stype, data_init, rsp_indices, dtype, modifier_func, density)


def shuffle_csr_column_indices(csr: Any) -> None:
    """Shuffle the column numbers within each row of the SciPy matrix ``csr``, in place. Its ``data`` stays."""
    for start, end in zip(csr.indptr[:-1], csr.indptr[1:], strict=True):
        csr.indices[start:end] = np.random.permutation(csr.indices[start:end])
