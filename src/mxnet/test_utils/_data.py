"""Inputs for tests, and NumPy references. Random ones come from NumPy's global generator."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.docstrings import fill_doc
from mxnet.context import Context
from mxnet.io import DataBatch, DataIter
from mxnet.ndarray import NDArray
from mxnet.test_utils._docs import ZERO_SIZE
from mxnet.test_utils._sparse import rand_sparse_ndarray
from mxnet.test_utils._tolerances import default_dtype

__all__ = [
    "DummyIter",
    "assign_each",
    "assign_each2",
    "collapse_sum_like",
    "create_2d_tensor",
    "create_vector",
    "get_identity_mat",
    "get_identity_mat_batch",
    "new_matrix_with_real_eigvals_2d",
    "new_matrix_with_real_eigvals_nd",
    "new_orthonormal_matrix_2d",
    "new_sym_matrix_with_real_eigvals_2d",
    "new_sym_matrix_with_real_eigvals_nd",
    "np_reduce",
    "rand_coord_2d",
    "rand_ndarray",
    "rand_shape_2d",
    "rand_shape_3d",
    "rand_shape_nd",
    "random_arrays",
    "random_sample",
    "random_uniform_arrays",
]

Shape = Sequence[int]


def random_arrays(*shapes: Shape) -> Any:
    """Standard normal float32 NumPy arrays of the given ``shapes``: one for one shape, and else a list."""
    arrays: list[Any] = [np.asarray(np.random.standard_normal(tuple(shape)), default_dtype()) for shape in shapes]
    return arrays[0] if len(arrays) == 1 else arrays


def random_uniform_arrays(*shapes: Shape, low: float = 0.0, high: float = 1.0, dtype: Any = np.float32) -> list[Any]:
    """A list of uniform NumPy arrays, one for each shape.

    Parameters
    ----------
    *shapes
        The arrays' shapes.
    low, high
        The limits of the values.
    dtype
        The arrays' type.
    """
    return [np.asarray(np.random.uniform(low, high, shape), dtype) for shape in shapes]


def random_sample(population: Sequence[Any], k: int) -> list[Any]:
    """A list of ``k`` items of the sequence ``population``, drawn without replacement."""
    if not 0 <= k <= len(population):
        raise AssertionError(f"Cannot draw {k} of {len(population)} items.")
    return [population[position] for position in np.random.permutation(len(population))[:k]]


def rand_ndarray(
    shape: Shape,
    stype: str = "default",
    density: float | None = None,
    dtype: Any = None,
    modifier_func: Callable[[Any], Any] | None = None,
    shuffle_csr_indices: bool = False,
    distribution: str | None = None,
    ctx: Context | None = None,
) -> NDArray:
    """A random NDArray, standard normal if it is dense, from NumPy's global generator.

    Parameters
    ----------
    shape
        The array's shape.
    stype
        "default", "row_sparse" or "csr".
    density, modifier_func, shuffle_csr_indices, distribution
        For a sparse array, as for ``rand_sparse_ndarray``.
    dtype
        The array's type. None is float32.
    ctx
        The array's context. None is the current one.
    """
    if stype != "default":
        return rand_sparse_ndarray(shape, stype, density, dtype, distribution, modifier_func=modifier_func, ctx=ctx)[0]
    return nd.array(random_arrays(shape), ctx, dtype)


def _rand_sizes(limits: Sequence[int], allow_zero_size: bool) -> tuple[int, ...]:
    return tuple(np.random.randint(0 if allow_zero_size else 1, limit + 1) for limit in limits)


@fill_doc(zero_size=ZERO_SIZE)
def rand_shape_2d(dim0: int = 10, dim1: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    """A random shape with two axes.

    Parameters
    ----------
    dim0, dim1
        The largest size of each axis.
    {zero_size}
    """
    return _rand_sizes((dim0, dim1), allow_zero_size)


@fill_doc(zero_size=ZERO_SIZE)
def rand_shape_3d(dim0: int = 10, dim1: int = 10, dim2: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    """A random shape with three axes.

    Parameters
    ----------
    dim0, dim1, dim2
        The largest size of each axis.
    {zero_size}
    """
    return _rand_sizes((dim0, dim1, dim2), allow_zero_size)


@fill_doc(zero_size=ZERO_SIZE)
def rand_shape_nd(num_dim: int, dim: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    """A random shape.

    Parameters
    ----------
    num_dim
        The number of axes.
    dim
        The largest size of an axis.
    {zero_size}
    """
    return _rand_sizes([dim] * num_dim, allow_zero_size)


def rand_coord_2d(x_low: int, x_high: int, y_low: int, y_high: int) -> tuple[Any, Any]:
    """A random pair of integers (x, y).

    Parameters
    ----------
    x_low, x_high, y_low, y_high
        Each is at least its low bound, and below its high one.
    """
    return np.random.randint(x_low, x_high, dtype=np.int64), np.random.randint(y_low, y_high, dtype=np.int64)


def create_vector(size: int, dtype: Any = np.int64) -> NDArray:
    """An NDArray of type ``dtype`` that counts from 0 to ``size - 1``."""
    return nd.arange(size, dtype=dtype)


def create_2d_tensor(rows: int, columns: int, dtype: Any = np.int64) -> NDArray:
    """An NDArray in which each element is the number of its row.

    Parameters
    ----------
    rows, columns
        The matrix's shape.
    dtype
        The matrix's type.
    """
    return create_vector(rows, dtype).reshape(rows, 1).broadcast_to((rows, columns))


def get_identity_mat(size: int) -> NDArray:
    """The identity matrix of shape ``(size, size)``, as a float32 NDArray."""
    return nd.eye(size)


def get_identity_mat_batch(size: int) -> NDArray:
    """Two identity matrices, as a float32 NDArray of shape ``(2, size, size)``."""
    return nd.stack(nd.eye(size), nd.eye(size))


def new_orthonormal_matrix_2d(n: int) -> np.ndarray:
    """A random NumPy matrix of shape ``(n, n)`` whose transpose is its inverse."""
    return np.linalg.qr(np.random.standard_normal((n, n)))[0]


def _eigenvalues(n: int) -> np.ndarray:
    return np.random.uniform(1, 10, n) * np.random.choice([-1, 1], n)


def new_matrix_with_real_eigvals_2d(n: int) -> np.ndarray:
    """A random, well-conditioned NumPy matrix of shape ``(n, n)``, with real eigenvalues of size 1 to 10."""
    basis = new_orthonormal_matrix_2d(n) * np.random.uniform(1, 2, n) @ new_orthonormal_matrix_2d(n)
    return basis * _eigenvalues(n) @ np.linalg.inv(basis)


def new_sym_matrix_with_real_eigvals_2d(n: int) -> np.ndarray:
    """A random symmetric NumPy matrix of shape ``(n, n)``, with eigenvalues of size 1 to 10."""
    basis = new_orthonormal_matrix_2d(n)
    matrix = basis * _eigenvalues(n) @ basis.T
    return (matrix + matrix.T) / 2


def _batch_of(make: Callable[[int], np.ndarray], shape: Shape) -> np.ndarray:
    return np.reshape([make(shape[-1]) for _ in np.ndindex(*shape[:-2])], shape)


def new_matrix_with_real_eigvals_nd(shape: Shape) -> np.ndarray:
    """An array of ``shape`` whose last two axes hold matrices from ``new_matrix_with_real_eigvals_2d``."""
    return _batch_of(new_matrix_with_real_eigvals_2d, shape)


def new_sym_matrix_with_real_eigvals_nd(shape: Shape) -> np.ndarray:
    """An array of ``shape`` whose last two axes hold matrices from ``new_sym_matrix_with_real_eigvals_2d``."""
    return _batch_of(new_sym_matrix_with_real_eigvals_2d, shape)


def _each(function: Callable[..., Any] | None, *inputs: Any) -> np.ndarray:
    if function is None:
        return np.array(inputs[0])
    return np.vectorize(function, otypes=[np.float64])(*map(np.asarray, inputs))


def assign_each(the_input: Any, function: Callable[[Any], Any] | None) -> np.ndarray:
    """``function`` of each element of ``the_input``, as a float64 NumPy array. With None for it, a copy."""
    return _each(function, the_input)


def assign_each2(input1: Any, input2: Any, function: Callable[[Any, Any], Any] | None) -> np.ndarray:
    """A function of each pair of elements, as a float64 NumPy array.

    Parameters
    ----------
    input1, input2
        Arrays that broadcast to one shape.
    function
        Takes two numbers. With None, the result is a copy of ``input1``.
    """
    return _each(function, input1, input2)


def np_reduce(dat: np.ndarray, axis: Any, keepdims: bool, numpy_reduce_func: Callable[..., Any]) -> Any:
    """Reduce over several axes with a function that takes one at a time.

    Parameters
    ----------
    dat
        A NumPy array.
    axis
        An axis or several. None stands for all.
    keepdims
        Keep the reduced axes, with size 1.
    numpy_reduce_func
        Called as ``numpy_reduce_func(array, axis=axis)``, such as ``np.sum``.
    """
    axes = sorted(int(each) % dat.ndim for each in (range(dat.ndim) if axis is None else np.atleast_1d(axis)))
    result = dat
    for each in reversed(axes):
        result = numpy_reduce_func(result, axis=each)
    return np.expand_dims(result, axes) if keepdims else result


def collapse_sum_like(a: np.ndarray, shape: Shape) -> Any:
    """Sum over the axes along which ``shape`` is broadcast to the shape of ``a``."""
    if len(shape) > a.ndim:
        raise AssertionError(f"Shape {tuple(shape)} cannot be broadcast to {a.shape}.")
    padded = (1,) * (a.ndim - len(shape)) + tuple(shape)
    return a.sum(tuple(axis for axis, size in enumerate(padded) if size != a.shape[axis])).reshape(shape)


class DummyIter(DataIter):
    """Repeats the next batch of the iterator ``real_iter`` for ever, which takes loading out of a timing."""

    def __init__(self, real_iter: Any) -> None:
        super().__init__(real_iter.batch_size)
        self.real_iter, self.the_batch = real_iter, next(real_iter)
        self.provide_data, self.provide_label = real_iter.provide_data, real_iter.provide_label

    def next(self) -> DataBatch:
        return self.the_batch
