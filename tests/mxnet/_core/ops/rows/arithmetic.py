"""Functions of two arrays, or of an array and a number."""

import numpy as np

from tests.mxnet._core.ops.inputs import integers, normal, positive, values
from tests.mxnet._core.ops.table import FLOATS, Row

COMPARISONS = ["equal", "not_equal", "greater", "greater_equal", "lesser", "lesser_equal"]
COMPARISONS += ["logical_and", "logical_or", "logical_xor"]
SMOOTH = ["mul", "div", "mod", "power", "maximum", "minimum", "hypot"]
SAME_SHAPE = ["elemwise_add", "elemwise_sub", "elemwise_mul", "elemwise_div", *(f"_{name}" for name in SMOOTH[2:])]
BROADCAST = [f"broadcast_{name}" for name in ["add", "sub", *SMOOTH]]
SCALAR = [f"_{name}_scalar" for name in ["plus", "minus", "rminus", "rdiv", "rmod", "rpower", *SMOOTH]]
SIGNED, DIVISORS = [-7, -6, -1, 3, 6, 7], [2, -3, 4, -2, 3, 2]
LOWEST = -(2**31)
NANS = [np.nan, 1, np.nan], [1, np.nan, np.nan]


def small(*shape):
    return integers(*shape, low=-1, high=2)


def counting(*shape):
    return integers(*shape, low=1, high=5)


ROWS = [
    *(Row(op, positive(2, 3), positive(2, 3), dtypes=FLOATS) for op in SAME_SHAPE),
    *(Row(op, positive(2, 1, 3), positive(4, 1), dtypes=FLOATS) for op in BROADCAST),
    *(Row(op, positive(2, 3), scalar=1.25, dtypes=FLOATS) for op in SCALAR),
    *(Row(op, counting(6), counting(6), dtypes=("int32", "uint8")) for op in SAME_SHAPE),
    *(Row(op, counting(2, 3), counting(1), dtypes="int64") for op in BROADCAST),
    *(Row(op, counting(6), scalar=2.5, dtypes="int32") for op in SCALAR),
    *(Row(f"_{name}", small(12), small(12), dtypes=("float32", "int32")) for name in COMPARISONS),
    *(Row(f"broadcast_{name}", small(6, 1), small(5), dtypes=("float32", "int32")) for name in COMPARISONS),
    *(Row(f"_{name}_scalar", [-1, 0, 1, 2], scalar=1, dtypes=("float32", "float16")) for name in COMPARISONS),
    *(Row(f"_{name}_scalar", [-1, 0, 1, 2], scalar=0.5, dtypes="int32") for name in COMPARISONS),
    # Signs, and division by zero.
    *(Row(op, SIGNED, DIVISORS, dtypes=("float32", "int32")) for op in ["elemwise_div", "_mod", "broadcast_mod"]),
    *(Row(op, SIGNED, scalar=-4, dtypes=("float32", "int32")) for op in ["_div_scalar", "_mod_scalar", "_rmod_scalar"]),
    Row("broadcast_mod", [3, -3, 0], [0], dtypes=("float32", "int32"), grads=()),
    Row("_mod_scalar", [3, -3, 0], scalar=0, dtypes=("float32", "int32"), grads=()),
    Row("_rmod_scalar", [0, 2], scalar=3, dtypes=("float32", "int32"), grads=()),
    Row("broadcast_div", [1, -1, 0], [0], grads=()),
    Row("_div_scalar", [1, -1, 0], scalar=0, grads=()),
    Row("broadcast_div", [1], [0], dtypes="int32", error="MXNetError", reason="MXNet aborts."),
    Row("_div_scalar", [1], scalar=0, dtypes="int32", error="MXNetError", reason="MXNet aborts."),
    Row("broadcast_div", [LOWEST, 4], [-1], dtypes="int32", expect=lambda a, b: -a, reason="MXNet aborts."),
    Row("_div_scalar", [LOWEST, 4], scalar=-1, dtypes="int32", expect=np.negative, reason="MXNet aborts."),
    Row("broadcast_mod", [LOWEST, 4], [-1], dtypes="int32", expect=np.mod, reason="MXNet aborts."),
    Row("_power_scalar", [-2, 0, 3], scalar=2),
    Row("_power_scalar", [-2, 0, 4], scalar=0.5, grads=()),
    Row("_power_scalar", [-1, 1, 2], scalar=-1, dtypes=("float32", "int32")),
    Row("broadcast_power", [-1, 1, 2], [-3], dtypes="int32"),
    # Ties and NaN.
    *(Row(op, [1, 2, 3], [3, 2, 1]) for op in ["_maximum", "_minimum", "broadcast_maximum", "broadcast_minimum"]),
    *(Row(op, [1, 2, 3], scalar=2) for op in ["_maximum_scalar", "_minimum_scalar"]),
    *(Row(op, *NANS, grads=()) for op in ["broadcast_maximum", "broadcast_minimum", "broadcast_not_equal"]),
    *(Row(op, NANS[0], scalar=2, grads=()) for op in ["_maximum_scalar", "_minimum_scalar"]),
    # The number takes the array's dtype first, and integers wrap around.
    Row("_mul_scalar", [1e-3], scalar=1e5, dtypes="float16", grads=()),
    Row("_equal_scalar", [0.1], scalar=0.1, dtypes=FLOATS),
    Row("_plus_scalar", [200, 1], scalar=200, dtypes="uint8"),
    Row("_plus_scalar", [200, 0], scalar=-1, dtypes="uint8"),
    Row("_rminus_scalar", [200, 1], scalar=3, dtypes="uint8"),
    Row("_plus_scalar", [2**40 + 1], scalar=2**41 + 1, dtypes="int64"),
    Row("_lesser_scalar", [1, np.inf], scalar=float("inf")),
    *(Row(op, [1, 0], scalar=2, dtypes="bool") for op in ["_mul_scalar", "_rminus_scalar", "_maximum_scalar"]),
    *(Row(op, [1, 0], scalar=1, dtypes="bool") for op in ["_equal_scalar", "_logical_and_scalar"]),
    *(Row(op, [1, 2], scalar=1e300) for op in ["_maximum_scalar", "_minimum_scalar", "_plus_scalar"]),
    Row("_grad_add", normal(2, 3), normal(2, 3), grads=()),
    Row("add_n", normal(2, 3)),
    Row("add_n", normal(2, 3), normal(2, 3), normal(2, 3), dtypes=(*FLOATS, "int32")),
    Row("add_n", normal(2, 3), normal(1, 3), error=True),
    Row("elemwise_add", normal(2, 3), normal(1, 3), error=True),
    Row("_maximum", normal(2, 3), normal(3), error=True),
    Row("broadcast_add", normal(2, 3), normal(2), error=True),
    Row("broadcast_mul", normal(2), values([1, 2], "float64"), error=True),
    Row("elemwise_sub", normal(2), values([1, 2], "int32"), error=True),
    Row("broadcast_greater", normal(2), values([1, 2], "int32"), error=True),
]
