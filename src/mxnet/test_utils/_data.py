"""Inputs for tests, and NumPy references. Random ones come from NumPy's global generator."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.errors import NotBuiltError
from mxnet.context import Context
from mxnet.io import DataBatch, DataIter
from mxnet.ndarray import NDArray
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
    """Standard normal float32 NumPy arrays: one for one shape, and else a list."""
    arrays: list[Any] = [np.asarray(np.random.standard_normal(tuple(shape)), default_dtype()) for shape in shapes]
    return arrays[0] if len(arrays) == 1 else arrays


def random_uniform_arrays(*shapes: Shape, low: float = 0.0, high: float = 1.0, dtype: Any = np.float32) -> list[Any]:
    """A list of uniform NumPy arrays, one for each shape."""
    return [np.asarray(np.random.uniform(low, high, shape), dtype) for shape in shapes]


def random_sample(population: Sequence[Any], k: int) -> list[Any]:
    """``k`` items, drawn without replacement."""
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
    """A standard normal array. ``density`` and the like describe sparse ones, which are not built."""
    if stype != "default":
        raise NotBuiltError(f"The storage type {stype!r}", "Keep the array dense.")
    return nd.array(random_arrays(shape), ctx, dtype)


def _rand_sizes(limits: Sequence[int], allow_zero_size: bool) -> tuple[int, ...]:
    return tuple(np.random.randint(0 if allow_zero_size else 1, limit + 1) for limit in limits)


def rand_shape_2d(dim0: int = 10, dim1: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    """A shape whose sizes are at most the given ones."""
    return _rand_sizes((dim0, dim1), allow_zero_size)


def rand_shape_3d(dim0: int = 10, dim1: int = 10, dim2: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    """A shape whose sizes are at most the given ones."""
    return _rand_sizes((dim0, dim1, dim2), allow_zero_size)


def rand_shape_nd(num_dim: int, dim: int = 10, allow_zero_size: bool = False) -> tuple[int, ...]:
    """A shape of ``num_dim`` sizes that are at most ``dim``."""
    return _rand_sizes([dim] * num_dim, allow_zero_size)


def rand_coord_2d(x_low: int, x_high: int, y_low: int, y_high: int) -> tuple[Any, Any]:
    """Two integers, each from its low bound to before its high one."""
    return np.random.randint(x_low, x_high, dtype=np.int64), np.random.randint(y_low, y_high, dtype=np.int64)


def create_vector(size: int, dtype: Any = np.int64) -> NDArray:
    """0, 1, 2 and so on."""
    return nd.arange(size, dtype=dtype)


def create_2d_tensor(rows: int, columns: int, dtype: Any = np.int64) -> NDArray:
    """A matrix in which each element is the number of its row."""
    return create_vector(rows, dtype).reshape(rows, 1).broadcast_to((rows, columns))


def get_identity_mat(size: int) -> NDArray:
    return nd.eye(size)


def get_identity_mat_batch(size: int) -> NDArray:
    """A batch of two identity matrices."""
    return nd.stack(nd.eye(size), nd.eye(size))


def new_orthonormal_matrix_2d(n: int) -> np.ndarray:
    return np.linalg.qr(np.random.standard_normal((n, n)))[0]


def _eigenvalues(n: int) -> np.ndarray:
    return np.random.uniform(1, 10, n) * np.random.choice([-1, 1], n)


def new_matrix_with_real_eigvals_2d(n: int) -> np.ndarray:
    """A well-conditioned matrix whose eigenvalues are real, and between 1 and 10 in size."""
    basis = new_orthonormal_matrix_2d(n) * np.random.uniform(1, 2, n) @ new_orthonormal_matrix_2d(n)
    return basis * _eigenvalues(n) @ np.linalg.inv(basis)


def new_sym_matrix_with_real_eigvals_2d(n: int) -> np.ndarray:
    """A symmetric matrix whose eigenvalues are between 1 and 10 in size."""
    basis = new_orthonormal_matrix_2d(n)
    matrix = basis * _eigenvalues(n) @ basis.T
    return (matrix + matrix.T) / 2


def _batch_of(make: Callable[[int], np.ndarray], shape: Shape) -> np.ndarray:
    return np.reshape([make(shape[-1]) for _ in np.ndindex(*shape[:-2])], shape)


def new_matrix_with_real_eigvals_nd(shape: Shape) -> np.ndarray:
    return _batch_of(new_matrix_with_real_eigvals_2d, shape)


def new_sym_matrix_with_real_eigvals_nd(shape: Shape) -> np.ndarray:
    return _batch_of(new_sym_matrix_with_real_eigvals_2d, shape)


def _each(function: Callable[..., Any] | None, *inputs: Any) -> np.ndarray:
    if function is None:
        return np.array(inputs[0])
    return np.vectorize(function, otypes=[np.float64])(*map(np.asarray, inputs))


def assign_each(the_input: Any, function: Callable[[Any], Any] | None) -> np.ndarray:
    """``function`` of each element, as float64. Without a function, a copy."""
    return _each(function, the_input)


def assign_each2(input1: Any, input2: Any, function: Callable[[Any, Any], Any] | None) -> np.ndarray:
    """``function`` of each pair of elements, as float64. Without a function, a copy of the first array."""
    return _each(function, input1, input2)


def np_reduce(dat: np.ndarray, axis: Any, keepdims: bool, numpy_reduce_func: Callable[..., Any]) -> Any:
    """Reduce with a function that takes one axis at a time and knows no ``keepdims``. None stands for all axes."""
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
    """Repeats the first batch of an iterator for ever, which takes loading out of a timing."""

    def __init__(self, real_iter: Any) -> None:
        super().__init__(real_iter.batch_size)
        self.real_iter, self.the_batch = real_iter, next(real_iter)
        self.provide_data, self.provide_label = real_iter.provide_data, real_iter.provide_label

    def next(self) -> DataBatch:
        return self.the_batch
