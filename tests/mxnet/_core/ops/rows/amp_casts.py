"""The casts of mixed precision."""

from tests.mxnet._core.ops.inputs import normal
from tests.mxnet._core.ops.table import Row

ROWS = [
    Row("amp_cast", normal(2, 3), dtype="float16", dtypes=("float32", "float16"), tol=2e-3),
    Row("amp_cast", normal(2, 3), dtype="float32", dtypes=("float32", "float16")),
    Row("amp_cast", [[1, 2, 3]], dtype="float16", dtypes="int32", grads=()),
    Row(
        "amp_cast",
        normal(2, 3),
        dtype="float16",
        dtypes="float64",
        expect=lambda data: data,
        reason="MXNet documents this, but its CPU kernel refuses float64.",
    ),
    Row("amp_multicast", normal(2, 3), normal(4), num_outputs=2),
    Row("amp_multicast", normal(2, 3), normal(4), num_outputs=2, cast_narrow=True),
    Row("amp_multicast", normal(2, 3), num_outputs=2, error=True),
]
