"""Functions of one array, element by element."""

import numpy as np

from tests.mxnet._core.ops.inputs import integers, normal, positive, uniform, values
from tests.mxnet._core.ops.table import FLOATS, Row

INSIDE_UNIT = uniform(2, 3, low=-0.9, high=0.9)
DOMAINS = {
    "abs sign negative square relu sigmoid softsign hard_sigmoid exp expm1 sin cos arctan sinh cosh tanh arcsinh erf "
    "degrees radians cbrt round rint ceil floor trunc fix logical_not": normal(2, 3, scale=2),
    "sqrt rsqrt rcbrt reciprocal log log2 log10 log1p gamma": positive(2, 3),
    "arcsin arccos arctanh tan erfinv": INSIDE_UNIT,
    "arccosh": uniform(2, 3, low=1.2, high=4),
}
HALVES = [-2.5, -1.5, -0.5, 0, 0.49999997, 0.5, 1.5, 2.5, 8388609]
SPECIAL = [-np.inf, -1, 0, 1, np.inf, np.nan]

ROWS = [
    *(Row(op, data, dtypes=FLOATS) for names, data in DOMAINS.items() for op in names.split()),
    *(Row(op, HALVES) for op in ["round", "rint", "ceil", "floor", "trunc", "fix"]),
    *(Row(op, [-1, 0, 1]) for op in ["abs", "relu", "sign", "softsign", "square"]),
    *(
        Row(op, SPECIAL, grads=())
        for op in ["abs", "relu", "sign", "sigmoid", "exp", "log", "sqrt", "rsqrt", "cbrt", "reciprocal", "logical_not"]
    ),
    *(Row(op, SPECIAL, grads=()) for op in ["round", "rint", "fix", "tanh", "arctanh", "erfinv"]),
    *(
        Row(op, integers(2, 3), dtypes=("int32", "uint8"))
        for op in ["abs", "sign", "negative", "square", "relu", "round", "rint", "ceil", "floor", "trunc", "fix"]
    ),
    *(Row(op, [1, 2, 5, 10], dtypes="int32") for op in ["sqrt", "exp", "log", "reciprocal", "degrees", "sin"]),
    Row("logical_not", [0, 3], dtypes="int64"),
    Row("square", [16, 200], dtypes="uint8"),
    Row("cbrt", [-8, -0.001, 27]),
    Row("rcbrt", [-8, -0.001, 27]),
    Row("gamma", [-2.5, -1.5, -0.5, 0.5, 6]),
    Row("gammaln", positive(2, 3), dtypes=FLOATS[:2], tol=1e-5),  # MXNet's gradient has float32's precision
    Row("gammaln", [-2.5, -0.5, 100]),
    Row("gamma", [0, -0.0, -1, -2, np.inf], grads=()),
    *(Row(op, [0]) for op in ["sqrt", "cbrt", "rcbrt"]),
    Row("clip", [0, 1.5, 3], a_min=2, a_max=1),
    Row("sigmoid", [-100, 100]),
    Row("hard_sigmoid", [-2, -1, 0, 0.5, 1, 2], alpha=0.5, beta=0.5),
    Row("smooth_l1", [-2, -0.5, 0, 0.2, 1, 3], scalar=1, dtypes=FLOATS),
    Row("smooth_l1", [-2, -0.2, 0, 0.2, 0.3], scalar=2),
    Row("clip", [-2, -1, 0, 0.5, 1, 2], a_min=-1, a_max=1, dtypes=FLOATS),
    Row("clip", [-3, -1, 0, 1, 2, 5], a_min=-1.5, a_max=2.5, dtypes="int32"),
    Row("clip", [0, 100, 255], a_min=-10, a_max=300, dtypes="uint8"),
    Row("clip", values(SPECIAL), a_min=0, a_max=float("inf"), grads=()),
    Row("clip", [1, 2], error=True),
    Row("exp", normal(1)),
    *(Row(op, normal(2, 3), dtypes=(*FLOATS, "int32")) for op in ["_copy", "identity", "BlockGrad"]),
    Row("_identity_with_attr_like_rhs", normal(2, 3), normal(2, 3)),
    *(Row("Cast", normal(2, 3, scale=3), dtype=dtype, tol=1e-3) for dtype in [*FLOATS, "int32", "int64"]),
    Row("Cast", [-1, 130, 300], dtype="uint8", dtypes=("float32", "int32")),
    Row("cast", [-1, 100], dtype="float32", dtypes="int8"),
    Row("Cast", [1, 2], error=True),
    Row("_contrib_gradientmultiplier", normal(2, 3), scalar=-1.5, dtypes=FLOATS),
    Row("_contrib_backward_gradientmultiplier", normal(2, 3), scalar=-1.5, grads=()),
]
