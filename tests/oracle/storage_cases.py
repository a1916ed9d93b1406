"""Calls of operators on every mix of storage types. NumPy alone is needed, so that MXNet 1.9.1 can run them too."""

import itertools
from typing import NamedTuple

import numpy as np

STYPES = {"d": "default", "r": "row_sparse", "c": "csr", "f": "row_sparse"}  # f stores every row
SHAPE = (5, 4)


class Case(NamedTuple):
    operator: str
    attrs: dict
    stypes: str  # a letter for each input
    shapes: tuple
    fixed: dict  # the values of inputs that hold indices, by position

    @property
    def name(self):
        attrs = ",".join(f"{key}={value}" for key, value in self.attrs.items())
        shapes = ",".join("x".join(map(str, shape)) for shape in self.shapes)
        return f"{self.operator}({attrs})[{shapes}]".replace(" ", "") + f" {self.stypes}"

    def values(self):
        """Dense float64 inputs. The sparse ones lack other rows and elements in each position."""
        random = np.random.RandomState(0)
        inputs = []
        for at, (stype, shape) in enumerate(zip(self.stypes, self.shapes)):  # noqa: B905
            values = random.randint(1, 15, shape) / 16 * random.choice([-1, 1], shape)
            if stype in "rc":
                values[at % 3 :: 3] = 0
            if stype == "c":
                values[random.rand(*shape) < 0.4] = 0
            inputs.append(np.array(self.fixed[at], float).reshape(shape) if at in self.fixed else values)
        return inputs


CASES = []


def _add(operators, shapes=(SHAPE,), fixed=None, only=None, **attrs):
    options = ["d" if at in (fixed or {}) else "drc" if len(shape) == 2 else "dr" for at, shape in enumerate(shapes)]
    for operator in operators.split():
        for stypes in only.split() if only else map("".join, itertools.product(*options)):
            CASES.append(Case(operator, attrs, stypes, tuple(shapes), fixed or {}))


_add(
    "abs sign round rint ceil floor trunc fix square sqrt cbrt expm1 log1p sin tan arcsin arctan sinh tanh arcsinh "
    "arctanh degrees radians relu negative _copy BlockGrad make_loss zeros_like ones_like cos exp sigmoid softsign erf "
    "logical_not MakeLoss Flatten transpose _contrib_round_ste _contrib_sign_ste",
    only="r c",
)
_add("Activation", only="r c", act_type="relu")
_add("Cast amp_cast", only="r c", dtype="float16")
_add("_contrib_gradientmultiplier", only="r c", scalar=2)
for stype in ("default", "row_sparse", "csr"):
    _add("cast_storage", stype=stype)
for scalar in (2, 0, -1):
    _add(
        "_plus_scalar _minus_scalar _rminus_scalar _mul_scalar _div_scalar _rdiv_scalar _power_scalar _maximum_scalar "
        "_minimum_scalar _mod_scalar _hypot_scalar _equal_scalar _not_equal_scalar _greater_scalar "
        "_greater_equal_scalar _lesser_scalar _lesser_equal_scalar _logical_and_scalar _scatter_plus_scalar "
        "_scatter_minus_scalar",
        only="r c",
        scalar=scalar,
    )
for low, high in ((-0.3, 0.4), (0, 0.4), (0.1, 0.4), (-0.4, -0.1)):
    _add("clip", only="r c", a_min=low, a_max=high)
for constant in (0, 1):
    _add("_contrib_quadratic", only="r c", a=2, b=3, c=constant)

_add(
    "elemwise_add elemwise_sub elemwise_mul elemwise_div _scatter_elemwise_div _grad_add _maximum _minimum _hypot "
    "_equal broadcast_add broadcast_sub broadcast_mul broadcast_div _identity_with_attr_like_rhs",
    (SHAPE, SHAPE),
)
for other in ((1, 4), (5, 1), (4,), (1,), (1, 1), (2, 5, 4)):
    _add("broadcast_add broadcast_sub broadcast_mul broadcast_div", (SHAPE, other), only="cd rd")
    _add("broadcast_add broadcast_mul", (other, SHAPE), only="dc")
_add("broadcast_mul", ((5, 1), SHAPE), only="cd")
for count in (1, 2, 3):
    _add("add_n", (SHAPE,) * count, num_args=count)
_add("add_n", (SHAPE,) * 5, only="rrrrr ccccc dcdrc rrcrr", num_args=5)

for axis in (None, 0, 1, -1, (0, 1)):
    for keepdims in (False, True):
        given = {"keepdims": keepdims} | ({} if axis is None else {"axis": axis})
        _add("sum mean norm _square_sum", only="r c", **given)
_add("sum mean _square_sum", only="r c", axis=0, exclude=True)
_add("norm", only="r c", ord=1)
_add("max", only="r c", axis=1)

for transpose_a, transpose_b in itertools.product((False, True), repeat=2):
    shapes = (4, 5) if transpose_a else (5, 4), (3, 4) if transpose_b else (4, 3)
    for stype in (None, "default", "row_sparse", "csr"):
        given = {} if stype is None else {"forward_stype": stype}
        _add("dot", shapes, transpose_a=transpose_a, transpose_b=transpose_b, **given)
_add("dot", (SHAPE, (4,)))
_add("dot", (SHAPE, (5,)), transpose_a=True)
_add("dot", ((5,), SHAPE), only="dc")
_add("dot", (SHAPE, (4, 2, 3)), only="cd cr")

_IDS = {0: [[4, 1], [2, 4], [0, 1]]}
for sparse_grad in (False, True):
    _add("Embedding", ((3, 2), SHAPE), _IDS, input_dim=5, output_dim=4, sparse_grad=sparse_grad)
_add("_contrib_SparseEmbedding", ((3, 2), SHAPE), _IDS, input_dim=5, output_dim=4)
for mode in ("clip", "wrap"):
    _add("take", (SHAPE, (4,)), {1: [4, -1, 7, 1]}, mode=mode)
_add("take", (SHAPE, (2,)), {1: [3, 1]}, mode="raise")
_add("take", (SHAPE, (2,)), {1: [3, 1]}, axis=1)
_add("take", (SHAPE, (2, 2)), {1: [3, 1, 0, 1]})
_add("_sparse_retain", (SHAPE, (3,)), {1: [0, 1, 4]})
_add("slice", begin=(1,), end=(4,))
_add("slice", begin=(1, 1), end=(-1, 3))
_add("slice", begin=(None, 1), end=(None, None), step=(1, 1))
_add("slice", begin=(None, 1), end=(None, None), step=(None, None))
_add("slice", begin=(4, 0), end=(0, 4), step=(-1, 2))
_add("slice_axis", only="r c", axis=0, begin=1, end=4)
_add("where", (SHAPE,) * 3, only="cdd rdd ccc dcd cdc")
for dim in (0, 1):
    _add("Concat", (SHAPE, SHAPE), num_args=2, dim=dim)
_add("FullyConnected", (SHAPE, (3, 4)), num_hidden=3, no_bias=True)
_add("FullyConnected", (SHAPE, (3, 4), (3,)), only="drr drd ddr cdd", num_hidden=3)
_add("FullyConnected", (SHAPE, (3, 4), (3, 1)), only="drr", num_hidden=3)
_add("FullyConnected", (SHAPE, (3, 4)), only="df", num_hidden=3, no_bias=True)
_add("FullyConnected", (SHAPE, (3, 4), (3, 1)), only="dff dfd", num_hidden=3)
_add("dot", (SHAPE, (4, 3)), only="cf")
_add("dot", (SHAPE, (5, 3)), only="cf", transpose_a=True)
_add("LinearRegressionOutput LogisticRegressionOutput MAERegressionOutput", (SHAPE, SHAPE), only="dc dr cd")
for axis in (None, 0, 1):
    _add("_contrib_getnnz", **({} if axis is None else {"axis": axis}))
_add("_contrib_edge_id", (SHAPE, (6,), (6,)), {1: [0, 1, 1, 2, 4, 4], 2: [0, 1, 2, 3, 0, 3]})
