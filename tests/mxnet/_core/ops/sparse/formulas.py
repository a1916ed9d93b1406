"""The operators of ``tests/oracle/storage_cases.py`` in NumPy. Each takes dense float64 arrays and the attributes."""

import numpy as np
from scipy import special

_UNARY = "abs sign ceil floor trunc fix square sqrt cbrt expm1 log1p sin tan arcsin arctan sinh tanh arcsinh arctanh "
_UNARY += "degrees radians negative zeros_like ones_like cos exp logical_not transpose"
_IDENTITIES = "_copy BlockGrad make_loss MakeLoss Flatten Cast amp_cast cast_storage _contrib_gradientmultiplier "
_IDENTITIES += "_identity_with_attr_like_rhs LinearRegressionOutput MAERegressionOutput"
_BINARY = {
    "plus": np.add, "minus": np.subtract, "mul": np.multiply, "div": np.divide, "power": np.power,
    "maximum": np.maximum, "minimum": np.minimum, "hypot": np.hypot, "equal": np.equal, "not_equal": np.not_equal,
    "greater": np.greater, "greater_equal": np.greater_equal, "lesser": np.less, "lesser_equal": np.less_equal,
    "logical_and": np.logical_and, "rminus": lambda x, s: s - x, "rdiv": lambda x, s: s / x,
    "mod": lambda x, s: np.mod(x, s) if s else 0 * x,
}  # fmt: skip


def _same(x, *others, **attrs):
    return x


def _reduction(function):
    def reduce(x, axis=None, keepdims=False, exclude=False, **attrs):
        return np.atleast_1d(function(x, axis=1 - axis if exclude else axis, keepdims=keepdims, **attrs))

    return reduce


def _dot(x, y, transpose_a=False, transpose_b=False, forward_stype=None):
    return np.tensordot(x, y, (0 if transpose_a else -1, -1 if transpose_b else 0))


def _edge_id(x, u, v):
    values = x[u.astype(int), v.astype(int)]
    return np.where(values == 0, -1, values)


def _slice(x, begin, end, step=(None, None)):
    return x[tuple(map(slice, begin, end, step))]


FORMULAS = {
    **{name: getattr(np, name) for name in _UNARY.split()},
    **{f"_{name}_scalar": lambda x, scalar, f=f: f(x, float(scalar)) for name, f in _BINARY.items()},
    **{f"_{name}": _BINARY[name] for name in ("maximum", "minimum", "hypot", "equal")},
    **{
        f"{form}_{name}": _BINARY[{"add": "plus", "sub": "minus"}.get(name, name)]
        for form in ("elemwise", "broadcast")
        for name in ("add", "sub", "mul", "div")
    },
    **dict.fromkeys(_IDENTITIES.split(), _same),
    **dict.fromkeys(["round", "_contrib_round_ste"], lambda x: np.sign(x) * np.floor(abs(x) + 0.5)),
    **dict.fromkeys(["relu", "Activation"], lambda x, **attrs: np.maximum(x, 0)),
    **dict.fromkeys(["sigmoid", "LogisticRegressionOutput"], lambda x, *label: special.expit(x)),
    **dict.fromkeys(["Embedding", "_contrib_SparseEmbedding"], lambda ids, table, **attrs: table[ids.astype(int)]),
    "rint": lambda x: np.ceil(x - 0.5),
    "softsign": lambda x: x / (1 + abs(x)),
    "erf": special.erf,
    "_contrib_sign_ste": np.sign,
    "_scatter_plus_scalar": lambda x, scalar: x + scalar,
    "_scatter_minus_scalar": lambda x, scalar: x - scalar,
    "_scatter_elemwise_div": np.divide,
    "_grad_add": np.add,
    "clip": np.clip,
    "_contrib_quadratic": lambda x, a, b, c: a * x * x + b * x + c,
    "add_n": lambda *terms, num_args: sum(terms),
    "sum": _reduction(np.sum),
    "mean": _reduction(np.mean),
    "max": _reduction(np.max),
    "_square_sum": _reduction(lambda x, **attrs: np.sum(x * x, **attrs)),
    "norm": _reduction(lambda x, ord=2, **attrs: np.sum(abs(x) ** ord, **attrs) ** (1 / ord)),
    "dot": _dot,
    "take": lambda x, at, axis=0, mode="clip": np.take(x, at.astype(int), axis, mode=mode),
    "_sparse_retain": lambda x, rows: x * np.isin(np.arange(len(x)), rows)[:, None],
    "slice": _slice,
    "slice_axis": lambda x, axis, begin, end: x[begin:end],
    "where": np.where,
    "Concat": lambda *parts, num_args, dim: np.concatenate(parts, dim),
    "FullyConnected": lambda x, weight, bias=0, **attrs: x @ weight.T + np.ravel(bias),
    "_contrib_getnnz": lambda x, axis=None: np.atleast_1d(np.count_nonzero(x, axis)),
    "_contrib_edge_id": _edge_id,
}

# Operators whose gradient is not their derivative: what it is the derivative of, given the head gradient first.
LOSSES = {
    **dict.fromkeys(["BlockGrad", "_contrib_getnnz", "_contrib_edge_id"], lambda head, *inputs, **attrs: 0),
    **dict.fromkeys(["make_loss", "MakeLoss"], lambda head, x: x.sum()),
    **dict.fromkeys(["_contrib_round_ste", "_contrib_sign_ste"], lambda head, x: (head * x).sum()),
    "_contrib_gradientmultiplier": lambda head, x, scalar: scalar * (head * x).sum(),
    "LinearRegressionOutput": lambda head, x, y: ((x - y) ** 2).mean(1).sum() / 2,
    "LogisticRegressionOutput": lambda head, x, y: (np.logaddexp(0, x) - x * y).mean(1).sum(),
    "MAERegressionOutput": lambda head, x, y: abs(x - y).mean(1).sum(),
}
