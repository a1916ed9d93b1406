"""Joining, splitting and slicing."""

import numpy as np

from tests.mxnet._core.ops.inputs import normal
from tests.mxnet._core.ops.table import Row


def _with_reversed_row(lhs, rhs):
    return np.concatenate([lhs[:1], rhs[:, ::-1]])


ROWS = [
    Row("Concat", normal(2, 1), normal(2, 3), normal(2, 2), dtypes=("float32", "float16", "int32")),
    Row("Concat", normal(1, 3), normal(2, 3), dim=-2),
    Row("Concat", normal(2), dim=0),
    Row("Concat", normal(2), normal(2), error=True, match="dim"),
    Row("Concat", normal(2, 1), normal(3, 1), error=True, match="arg1"),
    Row("Concat", normal(2, 1), normal(2, 1, dtype="float64"), error=True, match="float64"),
    Row("_rnn_param_concat", normal(4), normal(2), dim=0),
    *(Row("stack", normal(2, 3), normal(2, 3), axis=axis) for axis in (0, -1)),
    Row("stack", normal(2)),
    Row("stack", normal(2), normal(3), error=True),
    Row("SliceChannel", normal(2, 4), num_outputs=2, dtypes=("float32", "int32")),
    Row("SliceChannel", normal(2, 3), num_outputs=2, axis=-2, squeeze_axis=True),
    Row("SliceChannel", normal(2, 3), num_outputs=1),
    Row("SliceChannel", normal(2, 3), num_outputs=2, error=True, match="multiple of 2"),
    Row("SliceChannel", normal(4), num_outputs=2, axis=0, squeeze_axis=True, error=True, match="size 1"),
    Row("_split_v2", normal(2, 5), indices=(0, 1, 3)),
    Row("_split_v2", normal(5), indices=(), sections=2, axis=0, grads=()),
    Row("_split_v2", normal(5), indices=(0, 2, 2), axis=0, grads=()),
    Row("_split_v2", normal(3, 2), indices=(), sections=2, axis=-1, squeeze_axis=True),
    Row("_split_v2", normal(5), indices=(0, 3, 1), axis=0, error=True, match="never fall"),
    Row("slice", normal(3, 4), begin=(0, 1), end=(2, None), dtypes=("float32", "int32")),
    Row("slice", normal(2, 3), begin=(0, None), end=(1, None), step=None),
    Row("slice", normal(3, 4), begin=-2, end=9),
    Row("slice", normal(3, 5), begin=(None, 3), end=(None, -6), step=(2, -2)),
    Row("slice", normal(3, 4), begin=(None, None), end=(None, None), step=(-1, None)),
    Row("slice", normal(5), begin=3, end=1, grads=(), expect=lambda x: x[3:1], reason="MXNet cannot read it."),
    Row("slice", normal(5), begin=0, end=2, step=0, error=True, match="step"),
    Row("slice", normal(5), begin=(0, 0), end=(1, 1), error=True),
    Row("slice_axis", normal(3, 4), axis=-1, begin=-3, end=-1),
    Row("slice_axis", normal(3, 4), axis=0, begin=1, end=None),
    *(Row("slice_axis", normal(5), axis=0, begin=3, end=end, error=True, match="enclose") for end in (3, 9)),
    Row("slice_like", normal(3, 4), normal(2, 3)),
    Row("slice_like", normal(3, 3), normal(1, 2, 3), axes=(-1,)),
    Row("slice_like", normal(2, 2), normal(3, 2), error=True, match="longer"),
    Row("_slice_assign", normal(3, 4), normal(2, 2), begin=(0, 3), end=(2, 0), step=(1, -2), grads=()),
    Row(
        "_slice_assign",
        normal(2, 3),
        normal(1, 3),
        attrs={"begin": (1, None), "end": (2, None), "step": (1, -1)},
        expect=_with_reversed_row,
        reason="MXNet has no gradient for it.",
    ),
    Row(
        "_slice_assign_scalar", normal(3, 4), scalar=2.5, begin=(1,), end=(None,), grads=(), dtypes=("float32", "int8")
    ),
    Row("Crop", normal(1, 2, 4, 5), h_w=(2, 3), offset=(1, 2)),
    Row("Crop", normal(1, 1, 5, 5), normal(1, 1, 2, 3), center_crop=True, grads=(0,)),
    Row("Crop", normal(1, 1, 4, 4), h_w=(5, 2), error=True, match="inside"),
]
