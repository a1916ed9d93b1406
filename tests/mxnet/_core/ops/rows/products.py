"""Matrix and tensor products."""

import numpy as np

from tests.mxnet._core.ops.inputs import integers, normal
from tests.mxnet._core.ops.table import Row

NO_HALF = {"dtypes": "float16", "reason": "MXNet has no CPU kernel."}

ROWS = [
    Row("dot", normal(2, 3), normal(3, 4), dtypes=("float32", "float64")),
    Row("dot", normal(3, 2), normal(3, 4), transpose_a=True),
    Row("dot", normal(2, 3), normal(4, 3), transpose_b=True),
    Row("dot", normal(3, 2), normal(4, 3), transpose_a=True, transpose_b=True),
    Row("dot", normal(3), normal(3)),
    Row("dot", normal(2, 3), normal(3)),
    Row("dot", normal(3), normal(3, 2)),
    Row("dot", normal(3, 2), normal(3), transpose_a=True),
    Row("dot", normal(2, 4, 3), normal(3, 5, 2)),
    Row("dot", normal(3, 2, 4), normal(5, 2, 3), transpose_a=True, transpose_b=True),
    Row("dot", normal(1, 1), normal(1, 1), forward_stype="default"),
    Row("dot", normal(2, 3), normal(3, 2), expect=np.dot, **NO_HALF),
    Row("dot", normal(2, 3), normal(2, 3), error=True),
    Row("dot", normal(3), normal(2), error=True),
    Row("dot", normal(2, 3), normal(3, 2, dtype="float64"), error=True),
    Row("dot", integers(2, 2), integers(2, 2), dtypes="int32", error=True),
    Row("batch_dot", normal(2, 2, 3), normal(2, 3, 4), dtypes=("float32", "float64")),
    Row("batch_dot", normal(2, 3, 2), normal(2, 3, 4), transpose_a=True),
    Row("batch_dot", normal(2, 2, 3), normal(2, 4, 3), transpose_b=True),
    Row("batch_dot", normal(2, 2, 3, 2), normal(2, 2, 4, 3), transpose_a=True, transpose_b=True),
    Row("batch_dot", normal(2, 2, 3), normal(2, 3, 2), expect=np.matmul, **NO_HALF),
    Row("batch_dot", normal(2, 2, 3), normal(1, 3, 4), error=True),
    Row("batch_dot", normal(2, 2, 3), normal(2, 2, 4), error=True),
    Row("batch_dot", normal(2, 3), normal(3, 4), error=True),
    Row("khatri_rao", normal(2, 3), grads=()),
    Row("khatri_rao", normal(2, 3), normal(4, 3), normal(2, 3), dtypes=("float32", "float64"), grads=()),
    Row(
        "khatri_rao",
        normal(2, 3),
        normal(4, 3),
        expect=lambda a, b: np.stack([np.kron(a[:, column], b[:, column]) for column in range(3)], 1),
        reason="MXNet has no gradient.",
    ),
    Row("khatri_rao", normal(2, 3), normal(2, 2), error=True),
]
