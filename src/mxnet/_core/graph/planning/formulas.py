"""Element-wise operators as formulas, and formulas as the instructions of a native chain."""

from __future__ import annotations

import math
from array import array
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from torch import Tensor

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.passes.patterns import clip_bounds, is_relu
from mxnet._core.registry.rules import Shape


class Leaf(NamedTuple):
    source: Hashable  # a value, a weight that is derived from some, or a number's text
    shape: Shape  # with the axes of size 1 that line it up


class Derived(NamedTuple):
    """A weight that is computed from others, again whenever one of them is written."""

    function: Callable[..., Tensor]
    sources: tuple[Value, ...]
    options: tuple[Any, ...] = ()


class Finish(NamedTuple):
    """``clamp(x * scale + shift, low, high) * factor``, which any instruction can end with."""

    scale: float = 1.0
    shift: float = -0.0
    low: float = -math.inf
    high: float = math.inf
    factor: float = 1.0

    def is_idle(self, first: str = "scale") -> bool:
        """Whether its stages from ``first`` on change nothing. Adding +0 changes -0."""
        start = self._fields.index(first)
        return self[start:] == _PLAIN[start:] and (start > 1 or math.copysign(1, self.shift) < 0)


_PLAIN = Finish()


@dataclass(eq=False, slots=True)  # comparing by value would visit a shared term once for each path to it
class Formula:
    operation: str  # the name of a member of the kernel's Operation
    sources: tuple[Term, ...]
    finish: Finish = _PLAIN


Term = Formula | Leaf
_MOST_ADDENDS = 16  # more than a chain can hold


def number(value: float) -> Leaf:
    return Leaf(repr(float(value)), ())


def _apply(operation: str, *sources: Term) -> Formula:
    return Formula(operation, sources)


def _finished(term: Term, **stage: float) -> Formula:
    """The stages keep their order, so that each rounds as its own operator would."""
    if isinstance(term, Leaf) or term.operation == "GATE" or not term.finish.is_idle(next(iter(stage))):
        term = _apply("COPY", term)
    return Formula(term.operation, term.sources, term.finish._replace(**stage))


def _scaled(term: Term, by: float) -> Formula:
    is_begun = isinstance(term, Formula) and not term.finish.is_idle()
    return _finished(term, factor=by) if is_begun else _finished(term, scale=by)


def _clamped(term: Term, low: float, high: float) -> Formula:
    return _finished(term, low=low, high=high)


def _product(left: Term, right: Term) -> Formula:
    for value, gate in ((left, right), (right, left)):
        if (
            isinstance(gate, Formula)
            and (gate.operation, gate.sources) == ("COPY", (value,))
            and not gate.finish.is_idle()
        ):
            return Formula("GATE", (value,), gate.finish)
    return _apply("MULTIPLY", left, right)


def _softsign(x: Term) -> Formula:
    return _apply("DIVIDE", x, _finished(_apply("ABSOLUTE", x), shift=1))


def _not(test: Formula) -> Formula:
    return _finished(_scaled(test, -1), shift=1)


_UNARY: dict[str, Callable[[Term], Formula]] = {
    "sigmoid _npx_sigmoid": lambda x: _apply("SIGMOID", x),
    "tanh _npi_tanh": lambda x: _apply("TANH", x),
    "exp _npi_exp": lambda x: _apply("EXPONENTIAL", x),
    "sqrt _npi_sqrt": lambda x: _apply("SQUARE_ROOT", x),
    "abs _npi_absolute": lambda x: _apply("ABSOLUTE", x),
    "square _npi_square": lambda x: _apply("MULTIPLY", x, x),
    "negative _npi_negative": lambda x: _scaled(x, -1),
    "softsign": _softsign,
    "broadcast_to _npi_broadcast_to": lambda x: _apply("COPY", x),
}
# By the operators on two arrays, on an array and a number, and on a number and an array.
_BINARY: dict[tuple[str, str, str], Callable[[Term, Term], Formula]] = {
    ("elemwise_add broadcast_add _npi_add", "", ""): lambda a, b: _apply("ADD", a, b),
    ("elemwise_sub broadcast_sub _npi_subtract", "", ""): lambda a, b: _apply("SUBTRACT", a, b),
    ("elemwise_mul broadcast_mul _npi_multiply", "", ""): _product,
    (
        "elemwise_div broadcast_div _npi_true_divide",
        "_div_scalar _npi_true_divide_scalar",
        "_rdiv_scalar _npi_rtrue_divide_scalar",
    ): lambda a, b: _apply("DIVIDE", a, b),
    ("_maximum broadcast_maximum", "_maximum_scalar", ""): lambda a, b: _apply("MAXIMUM", a, b),
    ("_minimum broadcast_minimum", "_minimum_scalar", ""): lambda a, b: _apply("MINIMUM", a, b),
    ("_greater broadcast_greater", "_greater_scalar", ""): lambda a, b: _apply("GREATER", a, b),
    ("_lesser broadcast_lesser", "_lesser_scalar", ""): lambda a, b: _apply("GREATER", b, a),
    ("_greater_equal broadcast_greater_equal", "_greater_equal_scalar", ""): lambda a, b: _apply("GREATER_EQUAL", a, b),
    ("_lesser_equal broadcast_lesser_equal", "_lesser_equal_scalar", ""): lambda a, b: _apply("GREATER_EQUAL", b, a),
    ("_equal broadcast_equal", "_equal_scalar", ""): lambda a, b: _apply("EQUAL", a, b),
    ("_not_equal broadcast_not_equal", "_not_equal_scalar", ""): lambda a, b: _not(_apply("EQUAL", a, b)),
}
_WITH_NUMBER: dict[str, Callable[[Term, float], Formula]] = {
    "_plus_scalar _npi_add_scalar": lambda x, value: _finished(x, shift=value),
    "_minus_scalar _npi_subtract_scalar": lambda x, value: _finished(x, shift=-value),
    "_rminus_scalar _npi_rsubtract_scalar": lambda x, value: _finished(_scaled(x, -1), shift=value),
    "_mul_scalar _npi_multiply_scalar": _scaled,
}


def _by_name(table: dict[str, Any]) -> dict[str, Any]:
    return {name: rule for names, rule in table.items() for name in names.split()}


_UNARY, _WITH_NUMBER = _by_name(_UNARY), _by_name(_WITH_NUMBER)
_PAIRS, _NUMBER_RIGHT, _NUMBER_LEFT = (_by_name({key[at]: rule for key, rule in _BINARY.items()}) for at in range(3))
NORMS = ("BatchNorm", "BatchNorm_v1", "_contrib_SyncBatchNorm", "_fused_batch_norm")


def _norm_scale(gamma: Tensor, variance: Tensor, eps: float, fix_gamma: bool) -> Tensor:
    return ((1 if fix_gamma else gamma.double()) / (variance.double() + eps).sqrt()).float()


def _along(axis: int, size: int, rank: int) -> Shape:
    return (size, *[1] * (rank - axis % rank - 1))


def _norm(node: Node, x: Term, term: Callable[[Value], Term], shape: Shape) -> Formula | None:
    attrs, (gamma, beta, mean, variance, *addend) = node.attrs, node.inputs[1:]
    if any(value.node.op for value in (gamma, beta, mean, variance)):
        return None
    axis = getattr(attrs, "axis", 1)
    scale = Derived(_norm_scale, (gamma, variance), (attrs.eps, attrs.fix_gamma))
    result = _apply(
        "NORMALIZE", x, *(Leaf(each, _along(axis, shape[axis], len(shape))) for each in (mean, scale, beta))
    )
    result = _apply("ADD", result, term(addend[0])) if addend else result
    bounds = (0, math.inf) if getattr(attrs, "relu", False) else getattr(attrs, "clip", None)
    return _clamped(result, *bounds) if bounds else result


def formula_of(
    node: Node, term: Callable[[Value], Term], shape_of: Callable[[Value], Shape], is_exact: bool = True
) -> Formula | None:
    """What a float32 node predicts, if a chain can do it. Unless ``is_exact``, a product may replace a quotient."""
    name, attrs, shape = node.op_name, node.attrs, shape_of(Value(node))
    if name in ("zeros_like", "ones_like"):
        return _apply("COPY", number(name == "ones_like"))
    x = term(node.inputs[0])
    if is_relu(node):
        return _clamped(x, 0, math.inf)
    if bounds := clip_bounds(node):
        return _clamped(x, *bounds)
    if unary := _UNARY.get(attrs.act_type if name == "Activation" else name):
        return unary(x)
    if name in _PAIRS:
        return _PAIRS[name](x, term(node.inputs[1]))
    if name in _WITH_NUMBER:
        return _WITH_NUMBER[name](x, float(attrs.scalar))
    if name in _NUMBER_RIGHT:
        divides = "div" in name and not is_exact and 1e-30 < abs(attrs.scalar) < 1e30
        return _scaled(x, 1 / attrs.scalar) if divides else _NUMBER_RIGHT[name](x, number(attrs.scalar))
    if name in _NUMBER_LEFT:
        return _NUMBER_LEFT[name](number(attrs.scalar), x)
    if name == "hard_sigmoid":
        return _clamped(_finished(_scaled(x, attrs.alpha), shift=attrs.beta), 0, 1)
    if name == "LeakyReLU" and attrs.act_type == "leaky":
        return _apply("LEAK", x, number(attrs.slope))
    if name == "LeakyReLU" and attrs.act_type == "prelu" and len(shape) > 1 == len(slopes := shape_of(node.inputs[1])):
        return _apply("LEAK", x, Leaf(node.inputs[1], _along(1, slopes[0], len(shape))))
    if name == "where" and shape_of(node.inputs[0]) == shape:
        return _apply("SELECT", x, *map(term, node.inputs[1:]))
    if name == "add_n" and 1 < len(node.inputs) <= _MOST_ADDENDS:
        for value in node.inputs[1:]:
            x = _apply("ADD", x, term(value))
        return x if isinstance(x, Formula) else None
    return _norm(node, x, term, shape) if name in NORMS else None


def _visit(term: Term, leaves: dict[Leaf, None], steps: dict[Formula, None]) -> None:
    if isinstance(term, Leaf):
        leaves[term] = None
    elif term not in steps:
        for source in term.sources:
            _visit(source, leaves, steps)
        steps[term] = None


def flattened(formula: Formula) -> tuple[list[Leaf], list[Formula]]:
    """Its leaves, and its instructions in running order, each once."""
    leaves: dict[Leaf, None] = {}
    steps: dict[Formula, None] = {}
    _visit(formula, leaves, steps)
    return list(leaves), list(steps)


def instructions(steps: list[Formula], leaves: list[Leaf], operations: Any) -> list[tuple[Any, list[int], Any]]:
    """As the kernel takes them, with the operands in the order of ``leaves``."""
    numbers = {term: position for position, term in enumerate((*leaves, *steps))}
    return [
        (
            operations[step.operation],
            [numbers[source] for source in step.sources],
            None if step.finish.is_idle() else array("f", step.finish).tolist(),
        )
        for step in steps
    ]
