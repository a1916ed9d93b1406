"""Every operation that a chain can hold. Each takes a drawing and a term, and gives a symbol and its definition."""

import operator

import torch

import mxnet as mx
from tests.mxnet._core.graph.planning.drawing import Term
from tests.mxnet._core.kernels.networks.definitions import per_channel

S = mx.sym


def unary(function, definition):
    return lambda drawing, x: (function(x.symbol), definition(x.exact))


def both(function):
    return unary(function, function)


def in_numpy(function, definition):
    return unary(lambda symbol: function(symbol.as_np_ndarray()), definition)


def binary(function, definition):
    def apply(drawing, x):
        a, b = (x, drawing.broadcast(x.shape))[:: drawing.pick(1, -1)]
        return function(a.symbol, b.symbol), definition(a.exact, b.exact)

    return apply


def numpy_binary(function):
    return binary(lambda a, b: function(a.as_np_ndarray(), b.as_np_ndarray()), function)


def comparison(function, definition):
    """Rounding must not decide it. So it compares whole numbers, with ties, and scales the term by the answer."""

    def apply(drawing, x):
        a, b = (drawing.given(drawing.random.integers(0, 3, shape)) for shape in (x.shape, (1, *x.shape[1:])))
        if drawing.chance(0.5):
            return x.symbol * definition(a.symbol, 1), x.exact * definition(a.exact, 1)
        return x.symbol * function(a.symbol, b.symbol), x.exact * definition(a.exact, b.exact)

    return apply


def where(drawing, x):
    condition, other = drawing.given(drawing.random.integers(-1, 2, x.shape)), drawing.alike(x.shape)
    return S.where(condition.symbol, x.symbol, other.symbol), torch.where(condition.exact != 0, x.exact, other.exact)


def add_n(drawing, x):
    terms = [x, *(drawing.alike(x.shape) for _ in range(drawing.between(1, 3)))]
    return S.add_n(*(term.symbol for term in terms)), sum(term.exact for term in terms)


def prelu(drawing, x):
    slopes = drawing.normal(drawing.pick(1, x.shape[1]))
    exact = torch.where(x.exact > 0, x.exact, x.exact * per_channel(slopes.exact, x.exact))
    return S.LeakyReLU(x.symbol, slopes.symbol, act_type="prelu"), exact


def batch_norm(drawing, x):
    axis, fix_gamma = drawing.pick(1, 1, 1, -1), drawing.chance(0.3)
    if drawing.is_orderly:
        axis, x = 1, Term(x.symbol.tanh(), x.exact.tanh())  # or else it would be folded into the weights
    terms = [drawing.given(drawing.random.uniform(0.5, 1.5, x.shape[axis])) for _ in range(4)]
    gamma, beta, mean, variance = (term.exact for term in terms)
    exact = (x.exact.movedim(axis, -1) - mean) / (variance + 0.125).sqrt() * (1 if fix_gamma else gamma) + beta
    symbol = S.BatchNorm(x.symbol, *(term.symbol for term in terms), eps=0.125, fix_gamma=fix_gamma, axis=axis)
    return symbol, exact.movedim(-1, axis)


OPERATIONS = {
    "relu": unary(S.relu, torch.relu),
    "clip": both(lambda x: x.clip(-0.5, 1)),
    "sigmoid": unary(lambda x: S.Activation(x, "sigmoid"), torch.sigmoid),
    "tanh": both(lambda x: x.tanh()),
    "exp": both(lambda x: (x * 0.25).exp()),
    "sqrt": both(lambda x: (x.abs() + 0.5).sqrt()),
    "square": both(lambda x: x.square()),
    "negative": unary(S.negative, torch.neg),
    "softsign": unary(S.softsign, lambda x: x / (1 + x.abs())),
    "hard_sigmoid": unary(lambda x: S.hard_sigmoid(x, 0.3, 0.4), lambda x: (0.3 * x + 0.4).clip(0, 1)),
    "hard swish": both(lambda x: x * ((x + 3).clip(0, 6) / 6)),
    "stages out of order": both(lambda x: ((1 - (x - 0.5) * 2).clip(-1, 2) * 0.5 * 3 + 1).clip(0, 3).clip(1, 4)),
    "reciprocal": both(lambda x: 2 / (x.square() + 1)),
    "leaky": unary(lambda x: S.LeakyReLU(x, slope=0.1), lambda x: torch.where(x > 0, x, 0.1 * x)),
    "bounded": unary(lambda x: S.minimum(S.maximum(x, -0.5), 0.7), lambda x: x.clip(-0.5, 0.7)),
    "ones": unary(lambda x: x * 2 - S.ones_like(x) + S.zeros_like(x), lambda x: x * 2 - 1),
    "prelu": prelu,
    "batch_norm": batch_norm,
    "where": where,
    "add_n": add_n,
    "add": binary(S.broadcast_add, operator.add),
    "subtract": binary(S.broadcast_sub, operator.sub),
    "multiply": binary(S.broadcast_mul, operator.mul),
    "divide": binary(lambda a, b: S.broadcast_div(a, b.abs() + 1), lambda a, b: a / (b.abs() + 1)),
    "maximum": binary(S.broadcast_maximum, torch.maximum),
    "minimum": binary(S.broadcast_minimum, torch.minimum),
    ">": comparison(S.broadcast_greater, operator.gt),
    ">=": comparison(S.broadcast_greater_equal, operator.ge),
    "<": comparison(S.broadcast_lesser, operator.lt),
    "<=": comparison(S.broadcast_lesser_equal, operator.le),
    "==": comparison(S.broadcast_equal, operator.eq),
    "!=": comparison(S.broadcast_not_equal, operator.ne),
    "np arithmetic": numpy_binary(lambda a, b: (a - b) * a / (b * b + 2) + a),
    "np numbers": in_numpy(lambda x: 3 / (x * x + 1) - (1 - x) / 4 * 2 - 1, lambda x: 3 / (x * x + 1) - (3 - x) / 2),
    "np functions": in_numpy(
        lambda x: S.np.tanh(S.np.exp(S.np.negative(S.np.sqrt(S.np.square(x) + 1)))),
        lambda x: (-(x * x + 1).sqrt()).exp().tanh(),
    ),
    "npx activations": in_numpy(
        lambda x: S.npx.sigmoid(S.npx.relu(x)) * S.np.abs(x), lambda x: x.relu().sigmoid() * x.abs()
    ),
}


def apply(drawing, x, name=None):
    name = name or drawing.pick(*OPERATIONS)
    return drawing.made(*OPERATIONS[name](drawing, x), label=name)
