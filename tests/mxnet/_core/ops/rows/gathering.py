"""Operators that take indices, and those on sequences."""

import numpy as np

from tests.mxnet._core.ops.inputs import indices, integers, normal, values
from tests.mxnet._core.ops.table import Row


def _at(data, dtype=None):
    return values(data, dtype, grad=False)


ROWS = [
    Row("take", normal(4, 3), indices(2, 3, high=4), dtypes=("float32", "float16", "int32")),
    *(Row("take", normal(2, 3), _at([-4, 1.7, 5]), axis=-1, mode=mode, grads=()) for mode in ("clip", "wrap")),
    Row("take", normal(2, 3, 2), indices(4, high=3, dtype="int64"), axis=1, mode="raise"),
    Row("take", normal(3), _at([3]), mode="raise", error=True, match="between 0 and 2"),
    Row("take", normal(3), _at([0]), axis=1, error=True, match="axis"),
    Row("Embedding", _at([[0, 3, 3], [-1, 9, 1.5]]), normal(4, 2), input_dim=4, output_dim=2),
    Row("Embedding", _at([2, 0], "int32"), normal(3, 2), input_dim=3, output_dim=2, dtypes="float64"),
    Row("Embedding", _at([0]), normal(3, 2), input_dim=4, output_dim=2, error=True, match="weight"),
    Row("pick", normal(3, 4), _at([-1, 2.5, 7]), dtypes=("float32", "float64")),
    Row("pick", normal(2, 3, 2), indices(2, 1, 2, low=-4, high=7), axis=1, keepdims=True, mode="wrap"),
    Row("pick", normal(3), _at([1], "int32")),
    Row("pick", normal(2, 3), _at([1]), error=True, match="index"),
    Row("pick", normal(2, 3), _at([1, 2]), axis=None, error=True, match="axis"),
    Row("batch_take", normal(3, 2), _at([5, -1, 1], "int32"), grads=()),
    Row("batch_take", normal(2, 2), _at([1, 0], "int32"), expect=lambda a, i: a[[0, 1], i], reason="No gradient."),
    Row("batch_take", normal(2, 2), _at([1, 0]), error=True, match="int32"),
    Row("fill_element_0index", normal(2, 3), normal(2), _at([1, 2]), grads=()),
    Row("_onehot_encode", _at([1, 0]), normal(2, 3), out=(1,)),
    Row("one_hot", _at([[1, -1], [-0.5, 3]]), depth=3),
    Row("one_hot", _at([2, 0], "int64"), depth=3, on_value=5, off_value=-1, dtype="int32"),
    Row("one_hot", _at([1]), depth=0),
    Row("gather_nd", normal(2, 3), _at([[1, -1, 1], [0, -2, 0]]), grads=()),
    Row("gather_nd", normal(2, 3, 2), indices(2, 3, 2, high=2), dtypes=("float32", "int32")),
    Row("gather_nd", normal(2, 3), _at([[2], [0]]), error=True, match="out of bounds"),
    Row("gather_nd", normal(2, 3), _at([1, 1]), error=True, match="two axes"),
    Row("scatter_nd", normal(2), _at([[1, 0], [2, 1]]), shape=(2, 3)),
    Row("scatter_nd", normal(2, 1, 2), _at([[[2], [0]]], "int32"), shape=(3, 2)),
    Row("scatter_nd", normal(1), _at([[3]]), shape=(3,), error="IndexError", reason="MXNet writes out of bounds."),
    Row("_backward_gather_nd", normal(3), _at([[1, 1, 0]]), shape=(3,)),
    Row("_scatter_set_nd", normal(3, 2), normal(1, 2), _at([[1]]), shape=(3, 2), out=(0,)),
    Row("where", indices(2, 3, low=-1, high=2), normal(2, 3), normal(2, 3), dtypes=("float32", "int32")),
    Row("where", _at([1, 0], "int32"), normal(2, 2), normal(2, 2)),
    Row("where", _at([[1], [0]]), normal(2, 2), normal(2, 2), error=True),
    Row("_ravel_multi_index", _at([[1, 0], [2, 1]]), shape=(2, 3), dtypes=("float32", "int64")),
    Row("_ravel_multi_index", _at([[4], [2]]), shape=(-1, 3)),
    Row("_ravel_multi_index", _at([1, 2]), shape=(2, 3), error=True),
    Row("_unravel_index", _at([5, 23, 0]), shape=(2, 3, 4), dtypes=("float32", "int32")),
    Row("_unravel_index", _at([1, 7]), shape=(-1, 3)),
    Row(
        "_unravel_index",
        _at([[1, 4], [5, 2]], "int32"),
        shape=(2, 3),
        expect=lambda flat: np.int32(np.unravel_index(flat, (2, 3))),
        reason="MXNet returns a matrix unchanged.",
    ),
    Row("_contrib_index_copy", normal(3, 2), _at([2, 0]), normal(2, 2)),
    Row("_contrib_index_copy", normal(3, 2), _at([2, 0]), normal(1, 2), error=True, match="new_tensor"),
    Row("_contrib_boolean_mask", normal(3, 2), _at([1, 0, 1]), data_dependent_shape=True),
    Row("_contrib_boolean_mask", normal(2, 2), _at([0, 0]), data_dependent_shape=True, grads=()),
    *(Row(name, normal(3, 2, 2)) for name in ("SequenceMask", "SequenceReverse")),
    Row("SequenceLast", normal(3, 2, 2), expect=lambda x: x[-1], reason="MXNet gives another step the gradient."),
    Row("SequenceMask", normal(3, 2), _at([1.5, 0]), use_sequence_length=True, value=-1),
    Row("SequenceMask", normal(2, 3, 2), _at([3, 1], "int32"), use_sequence_length=True, axis=1),
    Row("SequenceMask", normal(3, 2), _at([1, 2]), error=True, match="expected 1 inputs"),
    Row("SequenceMask", integers(3), error=True, match="batch axis"),
    Row("SequenceLast", normal(3, 2, 2), _at([1, 3]), use_sequence_length=True),
    Row("SequenceLast", normal(2, 3), _at([2, 3]), use_sequence_length=True, axis=1),
    Row("SequenceReverse", normal(4, 3, 2), _at([1, 3, 4]), use_sequence_length=True),
]
