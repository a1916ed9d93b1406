"""The ATen operators that ONNX has a counterpart for. ``decompositions`` writes others in terms of these."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import torch

from mxnet._core import dtypes
from mxnet._core.export.onnx.builder import END, Unsupported
from mxnet._core.export.onnx.derived.emitter import Emitter, Number, Operand, Rule, Whole
from mxnet._core.export.onnx.derived.program import RealFormula, WholeFormula
from mxnet._core.registry.rules import UNKNOWN

RULES: dict[str, Rule] = {}
Term = Operand | Number
Dims = Sequence[int] | int | None
Function = TypeVar("Function", bound=Callable[..., Any])


def _rule(*names: str) -> Callable[[Function], Function]:
    def register(rule: Function) -> Function:
        RULES.update(dict.fromkeys(names, rule))
        return rule

    return register


def _numeric(dtype: torch.dtype) -> torch.dtype:
    """ONNX has no arithmetic or order on booleans."""
    return torch.int32 if dtype is torch.bool else dtype


# Element by element


def _unary(op: str, g: Emitter, x: Operand) -> str:
    return g.add(op, g.tensor(x, _numeric(g.dtype)))


def _rounding(op: str, g: Emitter, x: Operand) -> str | Operand:
    return g.add(op, g.tensor(x)) if x.dtype.is_floating_point else x


def _arithmetic(op: str, g: Emitter, *terms: Term, **attrs: int) -> str:
    if op in ("Mul", "Div", "Pow") and isinstance(terms[1], int | float) and terms[1] == 1:
        return g.tensor(terms[0], g.dtype)
    # Beside half precision, PyTorch keeps a number in float32.
    has_number = not all(isinstance(each, Operand) for each in terms)
    dtype = dtypes.accumulator(g.dtype) if has_number else g.dtype
    return g.add(op, *(g.tensor(each, _numeric(dtype)) for each in terms), **attrs)


def _common_type(*terms: Term) -> torch.dtype:
    def stand_in(term: Term) -> Any:
        if isinstance(term, Operand):
            return torch.empty((0,) * term.rank, dtype=term.dtype)
        return 0 if isinstance(term, WholeFormula) else 0.0 if isinstance(term, RealFormula) else term

    return torch.result_type(*map(stand_in, terms))


def _comparison(op: str, g: Emitter, left: Term, right: Term) -> str:
    dtype = _numeric(_common_type(left, right))
    return g.add(op, g.tensor(left, dtype), g.tensor(right, dtype))


def _logic(op: str, g: Emitter, *terms: Term) -> str:
    return g.add(op, *(g.tensor(each, torch.bool) for each in terms))


def _bitwise(op: str, g: Emitter, *terms: Term) -> str:
    return g.add(op if g.dtype is torch.bool else f"Bitwise{op}", *(g.tensor(each, g.dtype) for each in terms))


for _op in (
    *("Abs", "Neg", "Exp", "Log", "Sqrt", "Reciprocal", "Erf", "Sigmoid", "Relu"),
    *("Sin", "Cos", "Tan", "Asin", "Acos", "Atan", "Sinh", "Cosh", "Tanh", "Asinh", "Acosh", "Atanh"),
):
    RULES[_op.lower()] = functools.partial(_unary, _op)
for _op in "Floor", "Ceil", "Round":
    RULES[_op.lower()] = functools.partial(_rounding, _op)
for _op in "And", "Or", "Xor", "Not":
    RULES[f"logical_{_op.lower()}"] = functools.partial(_logic, _op)
    RULES[f"bitwise_{_op.lower()}"] = functools.partial(_bitwise, _op)
for _name, _op in {"mul": "Mul", "pow": "Pow", "maximum": "Max", "minimum": "Min", "remainder": "Mod"}.items():
    RULES[_name] = functools.partial(_arithmetic, _op)
for _name, _op in {"eq": "Equal", "lt": "Less", "le": "LessOrEqual", "gt": "Greater", "ge": "GreaterOrEqual"}.items():
    RULES[_name] = functools.partial(_comparison, _op)
RULES["add"] = lambda g, left, right, alpha=1: _arithmetic("Add", g, left, right)
RULES["sub"] = lambda g, left, right, alpha=1: _arithmetic("Sub", g, left, right)
RULES["rsub"] = lambda g, right, left, alpha=1: _arithmetic("Sub", g, left, right)
RULES["fmod"] = functools.partial(_arithmetic, "Mod", fmod=1)


@_rule("div")
def _quotient(g: Emitter, left: Term, right: Term, rounding_mode: str | None = None) -> str:
    return _arithmetic("Div", g, left, right)  # only integers come with a mode, and Div truncates those


@_rule("isnan")
def _is_nan(g: Emitter, x: Operand) -> str:
    return g.add("IsNaN", g.tensor(x))


@_rule("where")
def _where(g: Emitter, condition: Operand, x: Term, y: Term) -> str:
    dtype = _numeric(g.dtype)
    return g.add("Where", g.tensor(condition, torch.bool), g.tensor(x, dtype), g.tensor(y, dtype))


@_rule("masked_fill")
def _masked_fill(g: Emitter, x: Operand, mask: Operand, value: Term) -> str:
    return _where(g, mask, value, x)


@_rule("clamp")
def _clamp(g: Emitter, x: Operand, low: Term | None = None, high: Term | None = None) -> str:
    # Clip would take a missing bound as the largest finite number.
    dtype = _numeric(g.dtype)
    result = g.tensor(x, dtype)
    if isinstance(low, int | float) and isinstance(high, int | float):
        return g.add("Clip", result, g.tensor(low, dtype), g.tensor(high, dtype))
    for op, bound in ("Max", low), ("Min", high):
        if bound is not None:
            result = g.add(op, result, g.tensor(bound, dtype))
    return result


@_rule("_to_copy")
def _cast(g: Emitter, x: Operand, **options: Any) -> Operand:
    if x.dtype == g.dtype:
        return x
    is_alike = x.dtype.is_floating_point == g.dtype.is_floating_point
    is_exact = x.dtype is torch.bool or (is_alike and torch.promote_types(x.dtype, g.dtype) == g.dtype)
    return Operand(g.tensor(x, g.dtype), g.dtype, g.shape, before_widening=x if is_exact else None)


# Creation


@_rule("constant")
def _constant(g: Emitter, values: Sequence[Number], shape: Sequence[Whole], dtype: torch.dtype) -> str:
    if not values:
        return _full(g, shape, 0)
    parts = [g.add("Unsqueeze", g.tensor(each), g.ints(0)) for each in values]
    return g.builder.reshape(g.add("Concat", *parts, axis=0), map(g.resolved, shape))


@_rule("full")
def _full(g: Emitter, sizes: Sequence[Whole], value: Number, **options: Any) -> str:
    return g.add("Expand", g.tensor(value), g.ints(*sizes))


@_rule("arange")
def _arange(g: Emitter, *bounds: Number, **options: Any) -> str:
    start, stop, step = (0, *bounds, 1) if len(bounds) == 1 else (*bounds, 1)[:3]
    is_whole = all(isinstance(each, int | WholeFormula) for each in bounds)
    return g.add("Range", *(g.tensor(each, torch.int64 if is_whole else torch.float64) for each in (start, stop, step)))


# Layout


@_rule("detach")
def _same(g: Emitter, x: Operand) -> Operand:
    return x


@_rule("reshape")
def _reshape(g: Emitter, x: Operand, sizes: Sequence[Whole]) -> Operand:
    x = x.before_reshape or x
    moving = g.shape.count(UNKNOWN)
    if x.shape == g.shape and moving <= 1:
        return x
    # UNKNOWN is -1, which leaves one size to Reshape.
    name = g.builder.reshape(g.tensor(x), g.shape if moving <= 1 and 0 not in g.shape else map(g.resolved, sizes))
    return Operand(name, g.dtype, g.shape, before_reshape=x)


@_rule("unsqueeze")
def _unsqueeze(g: Emitter, x: Operand, dim: int) -> Operand:
    if x.before_reshape and g.shape.count(UNKNOWN) <= 1 and 0 not in g.shape:
        return _reshape(g, x, g.shape)
    return Operand(g.add("Unsqueeze", g.tensor(x), g.ints(dim)), g.dtype, g.shape, before_reshape=x.before_reshape or x)


def _axes(x: Operand, dims: Dims) -> list[int]:
    """Counted from the front. None or no axes mean all."""
    named = [dims] if isinstance(dims, int) else dims or range(x.rank)
    return [dim % x.rank for dim in named] if x.rank else []


@_rule("squeeze")
def _squeeze(g: Emitter, x: Operand, axes: Sequence[int]) -> Operand:
    return Operand(g.add("Squeeze", g.tensor(x), g.ints(*axes)), g.dtype, g.shape, before_reshape=x.before_reshape or x)


@_rule("permute")
def _permute(g: Emitter, x: Operand, dims: Sequence[int]) -> str | Operand:
    order = _axes(x, dims)
    return x if order == sorted(order) else g.add("Transpose", g.tensor(x), perm=order)


@_rule("expand")
def _expand(g: Emitter, x: Operand, sizes: Sequence[Whole], implicit: bool = False) -> str | Operand:
    before = (1,) * (len(sizes) - x.rank) + x.shape
    growth = [size if old == 1 and size != -1 else 1 for old, size in zip(before, sizes, strict=True)]
    return x if growth == [1] * x.rank else g.add("Expand", g.tensor(x), g.ints(*growth))


@_rule("repeat")
def _repeat(g: Emitter, x: Operand, counts: Sequence[Whole]) -> str:
    added = range(len(counts) - x.rank)
    return g.add("Tile", g.add("Unsqueeze", g.tensor(x), g.ints(*added)) if added else g.tensor(x), g.ints(*counts))


@_rule("slice")
def _slice(
    g: Emitter, x: Operand, dim: int = 0, start: Whole | None = None, end: Whole | None = None, step: Whole = 1
) -> str | Operand:
    end = END if end is None else end
    if x.shape[dim] == g.shape[dim] != UNKNOWN or (not start and end == END and step == 1):
        return x
    return g.add("Slice", g.tensor(x), g.ints(start or 0), g.ints(end), g.ints(dim), g.ints(step))


@_rule("flip")
def _flip(g: Emitter, x: Operand, dims: Sequence[int]) -> str | Operand:
    if not (dims and x.rank):
        return x
    backwards = g.ints(*[-1] * len(dims))
    return g.add("Slice", g.tensor(x), backwards, g.ints(*[-END] * len(dims)), g.ints(*dims), backwards)


@_rule("cat")
def _concatenate(g: Emitter, parts: Sequence[Operand], dim: int = 0) -> str:
    names = [g.tensor(each, g.dtype) for each in parts if each.shape != (0,) and each.shape[dim]]
    names = names or [g.tensor(parts[0], g.dtype)]
    return names[0] if len(names) == 1 else g.add("Concat", *names, axis=dim)


@_rule("constant_pad_nd")
def _pad(g: Emitter, x: Operand, pads: Sequence[Whole], value: Number = 0) -> str:
    pads = [*pads, *[0] * (2 * x.rank - len(pads))]
    return g.add("Pad", g.tensor(x), g.ints(*pads[-2::-2], *pads[::-2]), g.tensor(value))


def _triangle(upper: int, g: Emitter, x: Operand, diagonal: Whole = 0) -> str:
    return g.add("Trilu", g.tensor(x), g.tensor(diagonal, torch.int64), upper=upper)


RULES["tril"], RULES["triu"] = functools.partial(_triangle, 0), functools.partial(_triangle, 1)


# Indexing


@_rule("select")
def _select(g: Emitter, x: Operand, dim: int, index: Term) -> str:
    return g.add("Gather", g.tensor(x), g.tensor(index, torch.int64), axis=dim)


@_rule("index_select")
def _index_select(g: Emitter, x: Operand, dim: int, index: Operand) -> str | Operand:
    if not x.rank:
        return x
    return _select(g, x, dim, index) if index.rank else g.add("Unsqueeze", _select(g, x, dim, index), g.ints(dim))


@_rule("embedding")
def _embedding(g: Emitter, table: Operand, index: Operand, *options: Any) -> str:
    return _select(g, table, 0, index)


@_rule("index")
def _index(g: Emitter, x: Operand, indices: Sequence[Operand | None]) -> str:
    given = {axis: each for axis, each in enumerate(indices) if each is not None}
    if len(given) == 1:
        return _select(g, x, *given.popitem())
    if len(given) != len(indices):
        raise Unsupported("it indexes several axes after the first")
    return g.add("GatherND", g.tensor(x), _coordinates(g, list(given.values())))


def _coordinates(g: Emitter, indices: Sequence[Operand]) -> str:
    """From indices of one shape."""
    columns = [g.add("Unsqueeze", g.tensor(each, torch.int64), g.ints(-1)) for each in indices]
    return columns[0] if len(columns) == 1 else g.add("Concat", *columns, axis=-1)


@_rule("index_put")
def _index_put(g: Emitter, x: Operand, indices: Sequence[Operand], values: Operand, accumulate: bool = False) -> str:
    dtype = dtypes.accumulator(_numeric(g.dtype)) if accumulate else g.dtype
    operands = g.tensor(x, dtype), _coordinates(g, indices), g.tensor(values, dtype)
    return g.add("ScatterND", *operands, reduction="add" if accumulate else None)


@_rule("gather")
def _gather(g: Emitter, x: Operand, dim: int, index: Operand, sparse_grad: bool = False) -> str | Operand:
    return g.add("GatherElements", g.tensor(x), g.tensor(index), axis=dim) if x.rank else x


@_rule("scatter")
def _scatter(g: Emitter, x: Operand, dim: int, index: Operand, values: Operand) -> str:
    return g.add("ScatterElements", g.tensor(x), g.tensor(index), g.tensor(values), axis=dim)


@_rule("scatter_add")
def _scatter_add(g: Emitter, x: Operand, dim: int, index: Operand, values: Operand) -> str:
    dtype = dtypes.accumulator(_numeric(g.dtype))
    operands = g.tensor(x, dtype), g.tensor(index), g.tensor(values, dtype)
    return g.add("ScatterElements", *operands, axis=dim, reduction="add")


@_rule("grid_sampler_2d")
def _grid_sample(g: Emitter, x: Operand, grid: Operand, mode: int, padding: int, align_corners: bool) -> str:
    modes = ("linear", "nearest", "cubic") if g.builder.opset >= 20 else ("bilinear", "nearest", "bicubic")
    attrs = {"mode": modes[mode], "padding_mode": ("zeros", "border", "reflection")[padding]}
    return g.add("GridSample", g.tensor(x), g.tensor(grid), align_corners=int(align_corners), **attrs)


@_rule("avg_pool2d")
def _window_mean(
    g: Emitter, x: Operand, window: Sequence[int], steps: Sequence[int] = (), pads: Sequence[int] = (0, 0), *more: Any
) -> str:
    are_fixed = all(isinstance(each, int) for each in (*window, *steps, *pads))
    if more or x.rank != 4 or not are_fixed or {len(window), len(steps or window), len(pads)} != {2}:
        raise Unsupported("it pools in a way that has no ONNX form")
    attrs = {"kernel_shape": window, "strides": steps or window, "pads": [*pads, *pads], "count_include_pad": 1}
    return g.add("AveragePool", g.tensor(x), **attrs)


# Reductions and products


def _reduced(op: str, g: Emitter, name: str, axes: Sequence[int], keepdim: bool) -> str:
    return g.add(op, name, g.ints(*axes), keepdims=int(keepdim)) if axes else name


def _accumulated(op: str, g: Emitter, x: Operand, dims: Dims = None, keepdim: bool = False, dtype: Any = None) -> str:
    return _reduced(op, g, g.tensor(x, dtypes.accumulator(_numeric(g.dtype))), _axes(x, dims), keepdim)


@_rule("sum")
def _sum(g: Emitter, x: Operand, dims: Dims = None, keepdim: bool = False, dtype: Any = None) -> str:
    if not x.dtype is g.dtype is torch.int64:
        return _accumulated("ReduceSum", g, x, dims, keepdim)
    # ONNX Runtime sums integers in float64, which is exact for each half of their bits.
    half = g.tensor(2**32)
    high = g.add("Div", g.tensor(x), half)
    low = g.add("Sub", g.tensor(x), g.add("Mul", high, half))
    high, low = (_reduced("ReduceSum", g, each, _axes(x, dims), keepdim) for each in (high, low))
    return g.add("Add", g.add("Mul", high, half), low)


def _nan_flags(g: Emitter, x: Operand) -> str:
    return g.cast(_is_nan(g, x), torch.int32)


def _extreme(op: str, g: Emitter, x: Operand, dims: Dims = None, keepdim: bool = False) -> str:
    axes = _axes(x, dims)
    result = _reduced(op, g, g.tensor(x, _numeric(x.dtype)), axes, keepdim)
    if not x.dtype.is_floating_point:
        return result
    has_nan = g.cast(_reduced("ReduceMax", g, _nan_flags(g, x), axes, keepdim), torch.bool)  # ONNX Runtime skips NaN
    return g.add("Where", has_nan, g.tensor(torch.nan), result)


def _position(op: str, g: Emitter, x: Operand, dim: int, keepdim: bool = False) -> str:
    result = g.add(op, g.tensor(x, _numeric(x.dtype)), axis=dim, keepdims=int(keepdim))
    if not x.dtype.is_floating_point:
        return result
    flags = _nan_flags(g, x)  # the first NaN wins
    has_nan = g.cast(_reduced("ReduceMax", g, flags, _axes(x, dim), keepdim), torch.bool)
    return g.add("Where", has_nan, g.add("ArgMax", flags, axis=dim, keepdims=int(keepdim)), result)


for _name in "mean", "prod":
    RULES[_name] = functools.partial(_accumulated, f"Reduce{_name.title()}")
for _name in "max", "min":
    RULES[f"a{_name}"] = functools.partial(_extreme, f"Reduce{_name.title()}")
    RULES[f"arg{_name}"] = functools.partial(_position, f"Arg{_name.title()}")


@_rule("cumsum")
def _running_sum(g: Emitter, x: Operand, dim: int, dtype: Any = None) -> str:
    terms = g.tensor(x, dtypes.accumulator(g.dtype))
    return g.add("CumSum", terms, g.tensor(dim, torch.int64)) if x.rank else terms


@_rule("argsort")
def _order(g: Emitter, x: Operand, dim: int = -1, descending: bool = False, stable: bool = False) -> str:
    def order_of(keys: str) -> str:
        return g.builder.add_many("TopK", [keys, g.ints(g.size(x, dim))], 2, axis=dim, largest=int(descending))[1]

    if not x.rank:
        return g.tensor(0)
    if not x.dtype.is_floating_point:
        return order_of(g.tensor(x, _numeric(x.dtype)))
    # NaN is the largest, but TopK has no place for it. TopK is stable, so a second pass can move it.
    order = order_of(g.add("Where", _is_nan(g, x), g.tensor(0, x.dtype), g.tensor(x)))
    return g.add(
        "GatherElements", order, order_of(g.add("GatherElements", _nan_flags(g, x), order, axis=dim)), axis=dim
    )


def _softmax(op: str, g: Emitter, x: Operand, dim: int, half_to_float: bool) -> str:
    return g.add(op, g.tensor(x, g.dtype), axis=dim)


RULES["_softmax"] = functools.partial(_softmax, "Softmax")
RULES["_log_softmax"] = functools.partial(_softmax, "LogSoftmax")


@_rule("matmul", "mm", "bmm", "mv", "dot")
def _matrix_product(g: Emitter, left: Operand, right: Operand) -> str:
    return g.add("MatMul", g.tensor(left), g.tensor(right))


@_rule("linalg_det")
def _determinant(g: Emitter, x: Operand) -> str:
    return g.add("Det", g.tensor(x))
