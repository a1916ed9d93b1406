"""Creation, reshaping and layout."""

import numpy as np

from tests.mxnet._core.ops.inputs import integers, normal
from tests.mxnet._core.ops.table import Row

SOME = ("float32", "float16", "int32")
ANY_AXIS = "MXNet refuses a negative axis here."

ROWS = [
    Row("_zeros", shape=(2, 3)),
    Row("_zeros", shape=2, dtype="int8"),
    Row("_zeros", shape=(-2, 3), error=True),
    Row("_ones", shape=(1, 2), dtype="float64"),
    Row("_full", shape=(2,), value=2.7, dtype="int32"),
    Row("_full", shape=(2,), value=1e39),
    Row(
        "_zeros_without_dtype",
        shape=(2,),
        dtype=0,
        expect=lambda: np.zeros(2, "float32"),
        reason="MXNet takes no code from Python.",
    ),
    Row("_zeros_without_dtype", shape=(2,), error=True, match="type"),
    Row("_arange", start=4),
    Row("_arange", start=5, stop=2, step=-1, repeat=2, dtype="int64"),
    Row("_arange", start=0, stop=1, step=0.1, dtype="float64"),
    Row("_arange", start=1.5, stop=6, step=1.5, dtype="int32"),
    Row("_arange", start=3, stop=3, error=True, match="non-empty"),
    Row("_arange", start=0, stop=1, step=0, error=True, match="step"),
    Row("_linspace", start=0, stop=10, num=4, dtype="int32"),
    Row("_linspace", start=1, stop=-2, num=5, endpoint=False),
    Row("_linspace", start=2, stop=10, num=1),
    Row("_eye", N=2),
    Row("_eye", N=3, M=2, k=-1, dtype="uint8"),
    Row("_eye", N=2, M=3, k=5),
    Row("zeros_like", normal(2, 3), dtypes=SOME),
    Row("ones_like", normal(2, 3), dtypes=SOME),
    Row("_contrib_arange_like", normal(2, 3), start=1, step=2, repeat=2),
    Row("_contrib_arange_like", normal(2, 3), axis=-1, dtypes="int32"),
    Row("shape_array", normal(2, 3), grads=()),
    Row("size_array", normal(2, 3), grads=()),
    Row("_contrib_index_array", normal(2, 3), grads=()),
    Row("_contrib_index_array", normal(2, 1, 3), axes=(-1, 0), grads=()),
    Row("Reshape", normal(2, 3, 4), shape=(4, -1), dtypes=SOME),
    *(
        Row("Reshape", normal(2, 3, 4), shape=shape)
        for shape in [(0, -1), (-1, 0), (-2, 1), (-3, -2), (0, 0, -4, -1, 2), (-4, 1, 2, -3), (2, 3, 4, 1, -2)]
    ),
    Row("Reshape", normal(2, 3, 4), shape=(-1, 0), reverse=True),
    Row("Reshape", normal(2, 3, 4), shape=(0, 0, 2, -1, -4), reverse=True),
    Row("Reshape", normal(2, 3), target_shape=(0, 2)),
    Row("Reshape", normal(2, 3, 4), target_shape=(7, 0, 2), keep_highest=True),
    *(Row("Reshape", normal(2, 3), shape=shape, error=True) for shape in [(2, 3, 0), (-5,), (-1, -1), (-4, 3, 2)]),
    Row("Reshape", normal(2, 3), shape=(2, 2), error="MXNetError", match="6 elements", reason="MXNet drops elements."),
    Row("reshape_like", normal(2, 3), integers(3, 2, dtype="int32")),
    Row("reshape_like", normal(6, 2), normal(5, 2, 3), lhs_begin=0, lhs_end=-1, rhs_begin=-2),
    Row("reshape_like", normal(2, 3), normal(4), error=True),
    Row("Flatten", normal(2, 3, 2)),
    Row("Flatten", normal(3)),
    *(Row("expand_dims", normal(2, 3), axis=axis) for axis in (0, -1)),
    Row("expand_dims", normal(2, 3), axis=3, error=True, match="axis"),
    *(Row("squeeze", normal(1, 2, 1), **attrs) for attrs in ({}, {"axis": -1}, {"axis": ()})),
    Row("squeeze", normal(1, 1), axis=(0, 1)),
    Row("squeeze", normal(1, 2), axis=1, error=True, match="size 1"),
    Row("transpose", normal(2, 3, 4), dtypes=SOME),
    Row("transpose", normal(2, 3, 4), axes=(1, 2, 0)),
    Row("transpose", normal(2, 3), axes=(0,), error=True, match="each of the 2 axes"),
    Row("SwapAxis", normal(2, 3, 4), dim1=-1, dim2=0),
    Row("SwapAxis", normal(2, 3)),
    Row("reverse", normal(2, 3, 2), axis=(0, 1)),
    Row("reverse", normal(2, 3), axis=-1, expect=lambda x: x[:, ::-1], reason=ANY_AXIS),
    *(Row("tile", normal(2, 3), reps=reps) for reps in [2, (2, 1, 2), (1, 1), ()]),
    Row("tile", normal(2), reps=(0,), error=True, match="reps"),
    *(Row("repeat", normal(2, 3), repeats=2, axis=axis) for axis in (None, 0, -1)),
    Row("repeat", normal(2, 2), repeats=0, axis=1, grads=()),
    Row("broadcast_to", normal(2, 1, 1), shape=(0, 3, 2), dtypes=("float32", "int32")),
    Row("broadcast_to", normal(2), shape=(2, 2), error=True),
    Row("broadcast_to", normal(2, 2), shape=(2, 4), error=True, match="size 1"),
    Row("broadcast_axis", normal(1, 2, 1), axis=(0, 2), size=(2, 3)),
    Row("broadcast_axis", normal(2, 1), axis=-1, size=2, expect=lambda x: np.repeat(x, 2, 1), reason=ANY_AXIS),
    Row("broadcast_like", normal(2, 1), normal(2, 3)),
    Row("broadcast_like", normal(2, 1), normal(3), lhs_axes=-1, rhs_axes=0),
    Row("broadcast_like", normal(1), normal(2, 3), error=True),
    Row("depth_to_space", normal(1, 8, 2, 3), block_size=2),
    Row("depth_to_space", normal(1, 6, 2, 3), block_size=2, error=True, match="multiple of 4"),
    Row("space_to_depth", normal(2, 2, 4, 6), block_size=2),
    Row("space_to_depth", normal(1, 1, 3, 2), block_size=2, error=True, match="height"),
    Row("diag", normal(3), k=-1),
    Row("diag", normal(3, 4), k=2),
    Row("diag", normal(2, 3, 4), k=1, axis1=-1, axis2=0),
    Row("diag", normal(2, 2), k=3, error=True, match="no diagonal"),
    *(
        Row("Pad", normal(1, 2, *sizes), mode=mode, pad_width=(0, 0, 0, 0, *widths), constant_value=1.5)
        for mode in ("constant", "edge", "reflect")
        for sizes, widths in [((3, 4), (1, 2, 3, 0)), ((2, 2, 3), (1, 0, 0, 1, 2, 1))]
    ),
    Row("Pad", normal(2, 2), mode="constant", pad_width=(1, 1, 1, 1), error=True, match="4 or 5"),
    Row("Pad", normal(1, 1, 2, 2), mode="reflect", pad_width=(0, 0, 0, 0, 0, 0, 2, 0), error=True, match="reflection"),
]
