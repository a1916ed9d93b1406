"""Sorting and selecting."""

import numpy as np

from tests.mxnet._core.ops.inputs import distinct, integers, normal
from tests.mxnet._core.ops.table import Row

CUBE = distinct(2, 3, 4)
TIES = integers(2, 12, low=0, high=3)
RETURNS = ["indices", "value", "mask", "both"]

ROWS = [
    *(
        Row(op, CUBE, axis=axis, is_ascend=ascend)
        for op in ["sort", "argsort"]
        for axis, ascend in [(-1, True), (0, False), (None, True), (None, False)]
    ),
    *(Row(op, TIES, axis=1, is_ascend=ascend) for op in ["sort", "argsort"] for ascend in (True, False)),
    *(Row(op, distinct(5), axis=0, dtypes=("float64", "int32")) for op in ["sort", "argsort", "topk"]),
    Row("sort", distinct(5), dtypes="float16", expect=np.sort, reason="MXNet has no CPU kernel."),
    Row("sort", normal(1), axis=0),
    Row("argsort", CUBE, dtype="int32"),
    Row("argsort", CUBE, dtype="float64"),
    *(Row("topk", CUBE, k=2, axis=axis, ret_typ=kind) for axis in (1, -1, None) for kind in RETURNS),
    *(Row("topk", CUBE, k=3, is_ascend=True, ret_typ=kind, dtype="int32") for kind in RETURNS),
    *(Row("topk", TIES, k=5, is_ascend=ascend, ret_typ="both") for ascend in (True, False)),
    *(Row("topk", CUBE, k=k, ret_typ="value") for k in (0, -1, 4)),
    Row("topk", CUBE, ret_typ="mask", dtypes=("float64", "int32")),
    Row("topk", CUBE, k=5, error=True, match="k"),
    Row("topk", CUBE, axis=3, error=True, match="axis"),
    Row("topk", CUBE, ret_typ="all", error=True, match="ret_typ"),
    Row("sort", CUBE, axis=-4, error=True, match="axis"),
    Row("argsort", distinct(300), dtype="uint8", error="MXNetError", match="dtype", reason="MXNet wraps around."),
]
