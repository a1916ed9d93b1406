"""Reductions along axes, and statistics of whole arrays."""

import numpy as np

from tests.mxnet._core.ops.inputs import custom, integers, normal, positive, uniform, values
from tests.mxnet._core.ops.table import FLOATS, Row

CUBE = normal(2, 3, 4)
AXES = [
    {},
    {"axis": ()},
    {"axis": -1},
    {"axis": (2, 0), "keepdims": True},
    {"axis": 1, "exclude": True},
    {"axis": (0, 1, 2), "exclude": True},
    {"axis": (), "exclude": True},
    {"keepdims": True},
]
REDUCERS = ["sum", "mean", "prod", "nansum", "nanprod", "max", "min"]
TIES = [[1, 3, 3, 1], [2, 2, 2, 2]]
WITH_NAN = [[1, np.nan, 3], [np.nan, np.nan, np.nan], [np.nan, 2, 0.5], [4, 2, 3]]
HALF = {"dtypes": "float16", "grads": (), "reason": "MXNet accumulates in float16."}
MANY_ONES = custom(lambda _: np.ones(70_000))

ROWS = [
    *(Row(op, CUBE, **axes) for op in ["sum", "mean", "prod", "max"] for axes in AXES),
    *(Row(op, CUBE, **axes) for op in ["nansum", "nanprod", "min"] for axes in AXES[2:6]),
    *(Row(op, positive(2, 3), axis=1, dtypes=("float64", "float16")) for op in REDUCERS),
    *(Row(op, integers(3, 4), axis=1, dtypes=("int32", "uint8")) for op in REDUCERS),
    *(Row(op, normal(1), axis=0) for op in ["sum", "max"]),
    *(Row(op, CUBE, axis=0) for op in ["sum_axis", "max_axis", "min_axis"]),
    *(Row(op, TIES, axis=1) for op in ["max", "min"]),
    *(Row(op, WITH_NAN, axis=1) for op in ["nansum", "nanprod"]),
    *(Row(op, WITH_NAN, axis=1, grads=()) for op in ["max", "min"]),
    Row("sum", [200, 200], dtypes="uint8"),
    Row("mean", [100, 100, 101], dtypes="int64"),
    Row("mean", [100, 101, 102], dtypes="uint8", expect=lambda x: x[1:2], reason="MXNet's sum wraps around."),
    Row("sum", values(3.0), expect=np.atleast_1d, reason="MXNet takes the shape () for unknown."),
    Row("prod", [[2, 0, 3], [0, 0, 1]], axis=1, expect=lambda x: x.prod(1), reason="MXNet's gradient at 0 is NaN."),
    Row("mean", MANY_ONES, expect=lambda x: x.mean(keepdims=True), **HALF),
    Row("sum", [60000, 60000, -60000], expect=lambda x: x.sum(keepdims=True), **HALF),
    Row("prod", [300, 300, 2**-8], expect=lambda x: x.prod(keepdims=True), **HALF),
    Row("sum", normal(0, 3), axis=0, grads=(), expect=lambda x: x.sum(0), reason="MXNet skips empty arrays."),
    Row("sum", CUBE, axis=3, error=True, match="axis"),
    Row("mean", CUBE, axis=-4, error=True, match="axis"),
    Row("sum", CUBE, axis=(1, -2), error=True, match="axis"),
    Row("max", normal(0, 3), axis=0, error="MXNetError", reason="MXNet skips empty arrays."),
    Row("_square_sum", CUBE, axis=1, keepdims=True, expect=lambda x: (x**2).sum(1)[:, None], reason="Sparse only."),
    # norm
    *(Row("norm", CUBE, ord=order, **axes) for order in (1, 2) for axes in AXES[:4]),
    Row("norm", CUBE, axis=1, dtypes=("float64", "float16")),
    Row("norm", [3, 4], out_dtype="int32", expect=lambda x: np.int32([5]), grads=(), reason="MXNet raises."),
    Row("norm", [6e4, -6e4], ord=1, out_dtype="float32", expect=lambda x: np.float32([12e4]), **HALF),
    Row("norm", [3, 5], dtypes="int32"),
    Row("norm", [3, -5], ord=1, dtypes="int32"),
    Row("norm", [3e30, 4e30]),
    Row("norm", [3e-30, 4e-30], tol=(1e-5, 0)),
    Row("norm", [3e200, 4e200], dtypes="float64"),
    Row("norm", [0, 0], dtypes=FLOATS[:2], expect=lambda x: np.hypot(x[:1], x[1:]), reason="MXNet's gradient is NaN."),
    Row("norm", [0, 1, -2], ord=1),
    Row("norm", [300, 400], dtypes="float16"),
    Row("norm", CUBE, ord=3, error=True),
    # argmax and argmin
    *(Row(op, CUBE, **axes) for op in ["argmax", "argmin"] for axes in [{"axis": 0}, {"axis": -1, "keepdims": True}]),
    *(Row(op, CUBE, **axes) for op in ["argmax", "argmin"] for axes in [{}, {"keepdims": True}]),
    *(Row(op, TIES, axis=1, dtypes=(*FLOATS, "int32")) for op in ["argmax", "argmin"]),
    *(Row(op, WITH_NAN, axis=1) for op in ["argmax", "argmin"]),
    Row("argmax", normal(4), axis=0),
    Row("argmax", CUBE, axis=3, error=True),
    Row("argmax_channel", TIES, grads=()),
    Row("argmax_channel", CUBE, grads=()),
    Row("argmax_channel", normal(3), error=True),
    # moments
    *(Row("moments", CUBE, axes=axes, keepdims=keep) for axes in [(0, 1, 2), (1,), (0, 2)] for keep in (False, True)),
    Row("moments", CUBE, axes=(-1,), dtypes=FLOATS),
    Row("moments", normal(50, mean=1000), axes=(0,), tol=1e-3),
    # cumsum
    *(Row("cumsum", CUBE, axis=axis) for axis in (None, 0, 2)),
    Row("cumsum", CUBE, axis=-1, expect=lambda x: x.cumsum(-1), reason="MXNet raises."),
    Row("moments", CUBE, error=True, match="axes"),
    Row("cumsum", integers(2, 3), axis=1, dtypes=("float64", "float16", "int32", "int8")),
    Row("cumsum", normal(5, scale=3), dtype="int32"),
    Row("cumsum", [100, 100], dtype="float32", dtypes="int8"),
    Row("cumsum", [2048, 1, 1, 1, 1], expect=np.cumsum, **HALF),
    Row("cumsum", CUBE, axis=3, error=True),
    # Whole arrays
    Row("_histogram", uniform(5, 6, low=-1, high=5), bin_cnt=4, range=(0, 4), dtypes=FLOATS[:2], grads=()),
    Row("_histogram", [0, 1, 2, 2, 4, 5], bin_cnt=4, range=(0, 4), dtypes=("float32", "int32"), grads=()),
    Row("_histogram", [0, 1, 2, 2, 4, 5], bin_cnt=3, range=(0, 4), dtypes="int32", grads=()),
    Row("_histogram", [2, 2], bin_cnt=3, range=(2, 2), grads=()),
    Row("_histogram", [-1, 0, 1, 2, 2.5, 3.5, 5], [0, 1, 2.5, 4], grads=()),
    Row("_histogram", [0, 4], [0, 1, 4], grads=(), expect=np.histogram, reason="MXNet drops the last edge."),
    Row("_histogram", [1, 2], bin_cnt=3, range=(4, 0), error=True),
    Row("_histogram", [1, 2], bin_cnt=3, error=True),
    *(Row("all_finite", [1, last], dtypes=FLOATS, grads=()) for last in (2, np.inf, np.nan)),
    *(Row("multi_all_finite", CUBE, [1, last], num_arrays=2, grads=()) for last in (2, -np.inf)),
    Row("multi_sum_sq", CUBE, normal(3), num_arrays=2, dtypes=FLOATS, grads=(), tol=1e-3),
    Row("multi_sum_sq", [300, 400], num_arrays=1, expect=lambda x: np.float32([x @ x]), **HALF),
]
