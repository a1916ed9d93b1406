"""ATen operators in terms of simpler ones. The tracer runs these in their place, so sizes need no care here.

A function that gives NotImplemented leaves the call to its rule, or to PyTorch's own decomposition.
"""

from __future__ import annotations

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core import dtypes

Function = Callable[..., Any]
Dims = list[int] | int | None
DECOMPOSITIONS: dict[str, Function] = {}
_SUM = 2  # ATen's code for this reduction of a loss


def _decomposes(*names: str) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        DECOMPOSITIONS.update(dict.fromkeys(names, function))
        return function

    return register


def _in_floats(formula: Function) -> Function:
    """Compute in float32 at least, and round once, as PyTorch's kernels do."""

    def compute(*terms: Any, **options: Any) -> Tensor:
        first = terms[0]
        dtype = torch.result_type(first, terms[1]) if len(terms) > 1 else first.dtype
        dtype = dtype if dtype.is_floating_point else torch.float32
        wide = dtypes.accumulator(dtype)
        tensors = [each.to(wide) if isinstance(each, Tensor) else torch.full((), each, dtype=wide) for each in terms]
        return formula(*tensors, **options).to(dtype)

    return compute


# Element by element


def _signbit(x: Tensor) -> Tensor:
    return (x < 0) | (x.reciprocal() < 0) if x.is_floating_point() else x < 0


def _copysign(x: Tensor, sign: Tensor) -> Tensor:
    return x.abs() * (1 - 2 * _signbit(sign).to(x.dtype))


def _log1p(x: Tensor) -> Tensor:
    # Kahan's way: the rounding error of 1 + x cancels in the quotient.
    near = 1 + x
    return torch.where((near == 1) | (x == math.inf), x, near.log() * (x / (near - 1)))


def _expm1(x: Tensor) -> Tensor:
    half = (x / 2).tanh()
    return torch.where(x.abs() < 0.5, 2 * half / (1 - half), x.exp() - 1)


def _hypot(x: Tensor, y: Tensor) -> Tensor:
    x, y = x.abs(), y.abs()
    large, small = torch.maximum(x, y), torch.minimum(x, y)
    ratio = (small / large).masked_fill(large == 0, 0)  # squares could overflow
    return (large * (1 + ratio * ratio).sqrt()).masked_fill((x == math.inf) | (y == math.inf), math.inf)


def _atan2(y: Tensor, x: Tensor) -> Tensor:
    slope = (y / x).abs().masked_fill(y.abs() == x.abs(), 1).masked_fill((y == 0) & (x == 0), 0)
    angle = slope.atan()
    return _copysign(torch.where(_signbit(x), math.pi - angle, angle), y)


def _lgamma(x: Tensor) -> Tensor:
    """Stirling's series at ``z + 10``, and the reflection formula below 0."""
    wide = x.double()
    z = torch.where(wide < 0, 1 - wide, wide)
    shifted = z + 10
    square = 1 / (shifted * shifted)
    series = 1 / 12 + square * (-1 / 360 + square * (1 / 1260 + square * (-1 / 1680 + square / 1188)))
    rising = (z.unsqueeze(-1) + torch.arange(10)).log().sum(-1)
    right = (shifted - 0.5) * shifted.log() - shifted + math.log(2 * math.pi) / 2 + series / shifted - rising
    right = right.masked_fill((z == 1) | (z == 2), 0)
    left = math.log(math.pi) - (math.pi * (wide - wide.round())).sin().abs().log() - right
    return torch.where(wide < 0, left, right).masked_fill(wide.abs() == math.inf, math.inf)


def _erfinv(x: Tensor) -> Tensor:
    """Newton's steps on the logarithm of erfc, which stay accurate where erf has rounded to 1."""
    size = x.double().abs()
    target = (-size).log1p()
    y = (-target * math.pi / 4).sqrt().minimum(size / (1 - size))
    for _ in range(4):
        scaled = _scaled_erfc(y)
        y = y + (scaled.log() - y * y - target) * scaled * (math.sqrt(math.pi) / 2)
    near_zero = (
        size * (math.sqrt(math.pi) / 2) * (1 + size * size * (math.pi / 12 + size * size * 7 * math.pi**2 / 480))
    )
    return _copysign(torch.where(size < 0.01, near_zero, y).masked_fill(size == 1, math.inf), x)


def _scaled_erfc(y: Tensor) -> Tensor:
    """``exp(y * y) * erfc(y)`` for y >= 0: an integral by the midpoint rule, plus the share of its pole."""
    step = 0.5
    nodes = (torch.arange(12, dtype=y.dtype) + 0.5) * step
    terms = (-nodes * nodes).exp() / (nodes * nodes + (y * y).unsqueeze(-1))
    return 2 * step / math.pi * y * terms.sum(-1) + 2 * (y * y).exp() / (1 + (2 * math.pi / step * y).exp())


def _softplus(x: Tensor, beta: float = 1, threshold: float = 20) -> Tensor:
    return torch.where(x * beta > threshold, x, (x * beta).exp().log1p() / beta)


_FORMULAS: dict[str, Callable[..., Tensor]] = {
    "log1p": _log1p,
    "expm1": _expm1,
    "hypot": _hypot,
    "atan2": _atan2,
    "copysign": _copysign,
    "lgamma": _lgamma,
    "erfinv": _erfinv,
    "softplus": _softplus,
    "log2": lambda x: x.log() / math.log(2),
    "log10": lambda x: x.log() / math.log(10),
    "exp2": lambda x: torch.pow(2.0, x),
    "rsqrt": lambda x: x.sqrt().reciprocal(),
    "rad2deg": lambda x: x * (180 / math.pi),
    "deg2rad": lambda x: x * (math.pi / 180),
    "lerp": lambda start, end, weight: start + weight * (end - start),
}
for _name, _formula in _FORMULAS.items():
    DECOMPOSITIONS[_name] = _in_floats(_formula)

DECOMPOSITIONS.update(
    signbit=_signbit,
    ne=lambda x, y: ~(x == y),
    sign=lambda x: x if x.dtype is torch.bool else (x > 0).to(x.dtype) - (x < 0).to(x.dtype),  # 0 for NaN
    trunc=lambda x: torch.where(x < 0, x.ceil(), x.floor()) if x.is_floating_point() else x.clone(),
    frac=lambda x: x - x.trunc(),
    relu=lambda x: NotImplemented if x.is_floating_point() else x.clamp(min=0),
    square=lambda x: x * x,
    isnan=lambda x: NotImplemented if x.is_floating_point() else torch.zeros_like(x, dtype=torch.bool),
    isinf=lambda x: x.abs() == math.inf if x.is_floating_point() else torch.zeros_like(x, dtype=torch.bool),
    isposinf=lambda x: x == math.inf,
    isneginf=lambda x: x == -math.inf,
    clamp_min=lambda x, low: x.clamp(low, None),
    clamp_max=lambda x, high: x.clamp(None, high),
    hardtanh=lambda x, low=-1, high=1: x.clamp(low, high),
    floor_divide=lambda x, y: torch.div(x, y, rounding_mode="floor"),
    add=lambda x, y, alpha=1: NotImplemented if alpha == 1 else x + y * alpha,
    sub=lambda x, y, alpha=1: NotImplemented if alpha == 1 else x - y * alpha,
    rsub=lambda x, y, alpha=1: NotImplemented if alpha == 1 else y - x * alpha,
    addcmul=lambda x, a, b, value=1: torch.add(x, a * b, alpha=value),
    addcdiv=lambda x, a, b, value=1: torch.add(x, a / b, alpha=value),
    where=lambda condition, *choices: NotImplemented if choices else condition.nonzero().unbind(1),
)


@_decomposes("div")
def _rounded_quotient(x: Tensor, y: Tensor | float, rounding_mode: str | None = None) -> Any:
    if rounding_mode is None:
        return NotImplemented
    if torch.result_type(x, y).is_floating_point:
        return (x / y).trunc() if rounding_mode == "trunc" else ((x - x % y) / y).round()
    return NotImplemented if rounding_mode == "trunc" else torch.div(x - x % y, y, rounding_mode="trunc")


@_decomposes("remainder")
def _remainder(x: Tensor, y: Tensor | float) -> Any:
    if not torch.result_type(x, y).is_floating_point:
        return NotImplemented
    rest = torch.fmod(x, y)
    return torch.where((rest != 0) & ((rest < 0) ^ (y < 0)), rest + y, rest)


@_decomposes("round")
def _round(x: Tensor, decimals: int | None = None) -> Any:
    if decimals is None:
        return NotImplemented
    wide, scale = x.to(dtypes.accumulator(x.dtype)), 10.0 ** abs(decimals)
    return ((wide * scale).round() / scale if decimals >= 0 else (wide / scale).round() * scale).to(x.dtype)


@_decomposes("nan_to_num")
def _nan_to_num(x: Tensor, nan: float | None = None, high: float | None = None, low: float | None = None) -> Tensor:
    if not x.is_floating_point():
        return x.clone()
    largest = torch.finfo(x.dtype).max
    result = x.masked_fill(x.isnan(), nan or 0).masked_fill(x == math.inf, largest if high is None else high)
    return result.masked_fill(x == -math.inf, -largest if low is None else low)


# Creation


def _filled(value: float) -> dict[str, Function]:
    return {
        "{}": lambda size, dtype=None, **_: torch.full(size, value, dtype=dtype or torch.float32),
        "new_{}": lambda x, size, dtype=None, **_: torch.full(size, value, dtype=dtype or x.dtype),
        "{}_like": lambda x, dtype=None, **_: torch.full(x.shape, value, dtype=dtype or x.dtype),
    }


for _name, _value in ("zeros", 0), ("ones", 1), ("empty", 0):
    DECOMPOSITIONS.update({form.format(_name): function for form, function in _filled(_value).items()})

DECOMPOSITIONS.update(
    new_full=lambda x, size, value, dtype=None, **_: torch.full(size, value, dtype=dtype or x.dtype),
    full_like=lambda x, value, dtype=None, **_: torch.full(x.shape, value, dtype=dtype or x.dtype),
    scalar_tensor=lambda value, dtype=None, **_: torch.full((), value, dtype=dtype or torch.float32),
    fill=lambda x, value: torch.ops.aten.copy(x, value) if isinstance(value, Tensor) else torch.full_like(x, value),
    zero=torch.zeros_like,
    copy=lambda x, values, non_blocking=False: values.to(x.dtype).expand(x.shape),
)


@_decomposes("eye")
def _eye(rows: int, columns: int | None = None, dtype: torch.dtype | None = None, **options: Any) -> Tensor:
    return (torch.arange(rows)[:, None] == torch.arange(rows if columns is None else columns)).to(
        dtype or torch.float32
    )


# Layout and indexing


@_decomposes("view", "_unsafe_view")
def _view(x: Tensor, sizes: Sequence[int] | torch.dtype) -> Any:
    return NotImplemented if isinstance(sizes, torch.dtype) else x.reshape(sizes)


@_decomposes("squeeze")
def _squeeze(x: Tensor, dims: Dims = None) -> Any:
    """Names just the axes that go, so that a dynamic one stays when its size is 1."""
    named = [dims] if isinstance(dims, int) else range(x.dim()) if dims is None else dims
    axes = [dim for dim in named if x.dim() and x.shape[dim] == 1]
    if not axes:
        return x.detach()
    return NotImplemented if axes == dims else x.squeeze(axes)


@_decomposes("transpose")
def _transpose(x: Tensor, one: int = 0, other: int = -1) -> Tensor:
    order = list(range(x.dim()))
    if order:
        order[one], order[other] = order[other], order[one]
    return x.permute(order)


@_decomposes("split_with_sizes")
def _split_with_sizes(x: Tensor, sizes: Sequence[int], dim: int = 0) -> list[Tensor]:
    edges = itertools.accumulate(sizes, initial=0)
    return [torch.ops.aten.slice(x, dim, start, end) for start, end in itertools.pairwise(edges)]


@_decomposes("split")
def _split(x: Tensor, size: int | Sequence[int], dim: int = 0) -> list[Tensor]:
    if not isinstance(size, int):
        return _split_with_sizes(x, size, dim)
    return [torch.ops.aten.slice(x, dim, at, at + size) for at in range(0, max(x.shape[dim], 1), max(size, 1))]


DECOMPOSITIONS.update(
    t=_transpose,
    unbind=lambda x, dim=0: [x.select(dim, at) for at in range(x.shape[dim])],
    stack=lambda parts, dim=0: torch.cat([each.unsqueeze(dim) for each in parts], dim),
)


@_decomposes("roll")
def _roll(x: Tensor, shifts: Sequence[int], dims: Sequence[int] = ()) -> Tensor:
    if not dims:
        return _roll(x.flatten(), shifts, [0]).reshape(x.shape)
    for shift, dim in zip(shifts, dims, strict=True):
        if size := x.shape[dim]:
            x = x.index_select(dim, (torch.arange(size) - shift) % size)
    return x


@_decomposes("rot90")
def _rot90(x: Tensor, turns: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    if turns % 2:
        return x.flip(dims[turns % 4 == 1]).transpose(*dims)
    return x.flip(*dims) if turns % 4 else x.clone()


@_decomposes("diagonal")
def _diagonal(x: Tensor, offset: int = 0, one: int = 0, other: int = 1) -> Tensor:
    x = x.movedim((one, other), (-2, -1))
    x = x[..., offset:] if offset >= 0 else x[..., -offset:, :]
    # Slices take the shorter side, where min() would settle which one that is.
    steps = torch.arange(x.shape[-2])[: x.shape[-1]]
    return x.flatten(-2).index_select(-1, steps * (x.shape[-1] + 1))


@_decomposes("diag_embed")
def _diag_embed(x: Tensor, offset: int = 0, one: int = -2, other: int = -1) -> Tensor:
    square = x.unsqueeze(-1).expand(*x.shape, x.shape[-1]).masked_fill(~_eye(x.shape[-1], dtype=torch.bool), 0)
    above, below = max(offset, 0), max(-offset, 0)
    return (torch.constant_pad_nd(square, (above, below, below, above)) if offset else square).movedim(
        (-2, -1), (one, other)
    )


@_decomposes("unfold")
def _unfold(x: Tensor, dim: int, size: int, step: int) -> Tensor:
    dim %= x.dim()
    positions = torch.arange(0, x.shape[dim] - size + 1, step)[:, None] + torch.arange(size)
    index: Any = (*[slice(None)] * dim, positions)
    return x[index].movedim(dim + 1, -1)


def _pad_by_index(reflect: bool, x: Tensor, pads: Sequence[int]) -> Tensor:
    for dim, before, after in zip(itertools.count(-1, -1), pads[::2], pads[1::2]):
        last = x.shape[dim] - 1
        positions = torch.arange(-before, last + 1 + after)
        x = x.index_select(dim, last - (last - positions.abs()).abs() if reflect else positions.clamp(0, last))
    return x


for _rank in 1, 2, 3:
    DECOMPOSITIONS[f"reflection_pad{_rank}d"] = functools.partial(_pad_by_index, True)
    DECOMPOSITIONS[f"replication_pad{_rank}d"] = functools.partial(_pad_by_index, False)


def _without_masks(indices: Sequence[Tensor | None]) -> list[Tensor | None]:
    """The same index in positions, all of one shape. The tracer refuses a mask that depends on the inputs."""
    positions: list[Tensor | None] = []
    for each in indices:
        positions += each.nonzero().unbind(1) if each is not None and each.dtype is torch.bool else [each]
    alike = iter(torch.broadcast_tensors(*(each for each in positions if each is not None)))
    return [None if each is None else next(alike) for each in positions]


def _are_plain(indices: Sequence[Tensor | None]) -> bool:
    given = [each for each in indices if each is not None]
    return all(each.dtype is not torch.bool and each.shape == given[0].shape for each in given)


@_decomposes("index")
def _index(x: Tensor, indices: Sequence[Tensor | None]) -> Any:
    return NotImplemented if _are_plain(indices) else torch.ops.aten.index(x, _without_masks(indices))


@_decomposes("index_put")
def _index_put(x: Tensor, indices: Sequence[Tensor | None], values: Tensor, accumulate: bool = False) -> Any:
    first = indices[0]
    if first is None or any(each is None for each in indices):
        positions = torch.ops.aten.index(torch.arange(x.numel()).reshape(x.shape), indices)
        return x.flatten().index_put((positions,), values, accumulate).reshape(x.shape)
    if len(indices) == 1 and first.dtype is torch.bool and not values.dim() and not accumulate:
        return torch.where(first.reshape(*first.shape, *[1] * (x.dim() - first.dim())), values, x)
    if not _are_plain(indices):
        return torch.ops.aten.index_put(x, _without_masks(indices), values, accumulate)
    shape = (*first.shape, *x.shape[len(indices) :])
    return (
        NotImplemented
        if values.shape == shape
        else torch.ops.aten.index_put(x, indices, values.expand(shape), accumulate)
    )


def _put_slices(accumulate: bool, x: Tensor, dim: int, index: Tensor, values: Tensor) -> Tensor:
    return x.movedim(dim, 0).index_put((index,), values.movedim(dim, 0), accumulate).movedim(0, dim)


DECOMPOSITIONS.update(index_copy=functools.partial(_put_slices, False), index_add=functools.partial(_put_slices, True))


@_decomposes("scatter")
def _scatter(x: Tensor, dim: int, index: Tensor, values: Tensor | float) -> Any:
    return NotImplemented if isinstance(values, Tensor) else x.scatter(dim, index, x.new_full(index.shape, values))


# Reductions and products


def _count(x: Tensor, dims: Dims) -> int:
    named = [dims] if isinstance(dims, int) else dims or range(x.dim())
    return math.prod(x.shape[dim] for dim in named) if x.dim() else 1


@_decomposes("any")
def _any(x: Tensor, dims: Dims = None, keepdim: bool = False) -> Tensor:
    found = x.bool() if dims == [] else x.bool().sum(dims, keepdim) > 0
    return found.to(torch.uint8) if x.dtype is torch.uint8 else found


@_decomposes("all")
def _all(x: Tensor, dims: Dims = None, keepdim: bool = False) -> Tensor:
    found = ~_any(~x.bool(), dims, keepdim)
    return found.to(torch.uint8) if x.dtype is torch.uint8 else found


def _extreme(name: str, x: Tensor, dim: Tensor | int | None = None, keepdim: bool = False) -> Any:
    if isinstance(dim, Tensor):
        return getattr(torch, f"{name}imum")(x, dim)
    values = getattr(x, f"a{name}")(() if dim is None else dim, keepdim)
    return values if dim is None else (values, getattr(x, f"arg{name}")(dim, keepdim))


def _flat_position(name: str, x: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    if dim is not None and x.dim():
        return NotImplemented
    position = getattr(x.reshape(-1), name)(0)
    return position.reshape([1] * x.dim()) if keepdim else position


for _name in "max", "min":
    DECOMPOSITIONS[_name] = functools.partial(_extreme, _name)
    DECOMPOSITIONS[f"arg{_name}"] = functools.partial(_flat_position, f"arg{_name}")


def _var_mean(x: Tensor, dims: Dims = None, *, correction: float | None = None, keepdim: bool = False) -> Any:
    wide = x.to(dtypes.accumulator(x.dtype))
    mean = wide.mean(dims, True)
    squares = (wide - mean).square()
    if correction == 0:
        variance = squares.mean(dims, keepdim)
    else:
        freedom = wide.new_full((), _count(x, dims)) - (1 if correction is None else correction)
        variance = squares.sum(dims, keepdim) / freedom.clamp(min=0)
    return variance, mean.reshape(variance.shape)


DECOMPOSITIONS.update(
    var_mean=lambda x, *args, **options: tuple(each.to(x.dtype) for each in _var_mean(x, *args, **options)),
    var=lambda x, *args, **options: _var_mean(x, *args, **options)[0].to(x.dtype),
    std=lambda x, *args, **options: _var_mean(x, *args, **options)[0].sqrt().to(x.dtype),
)


@_decomposes("linalg_vector_norm")
def _vector_norm(x: Tensor, order: float = 2, dims: Dims = None, keepdim: bool = False, dtype: Any = None) -> Tensor:
    dtype = dtype or x.dtype
    x = x.to(dtypes.accumulator(dtype))
    if math.isinf(order):
        result = (torch.amax if order > 0 else torch.amin)(x.abs(), () if dims is None else dims, keepdim)
    elif order in (0, 1):
        result = (x.abs() if order else x != 0).sum(dims, keepdim)
    elif order == 2:
        result = x.square().sum(dims, keepdim).sqrt()
    else:
        result = (x.abs() ** order).sum(dims, keepdim) ** (1 / order)
    return result.to(dtype)


@_decomposes("aminmax")
def _extremes(x: Tensor, dim: int | None = None, keepdim: bool = False) -> tuple[Tensor, Tensor]:
    dims = () if dim is None else dim
    return x.amin(dims, keepdim), x.amax(dims, keepdim)


@_decomposes("cross_entropy_loss")
def _cross_entropy(scores: Tensor, labels: Tensor, weight: Tensor | None = None, reduction: int = 1) -> Any:
    if weight is not None or reduction != _SUM or labels.is_floating_point():
        return NotImplemented
    return -scores.log_softmax(1).gather(1, labels.unsqueeze(1)).sum()


@_decomposes("sort")
def _sort(x: Tensor, dim: int = -1, descending: bool = False, stable: bool | None = None) -> tuple[Tensor, Tensor]:
    order = x.argsort(dim=dim, descending=descending, stable=True)
    return x.gather(dim, order), order


@_decomposes("topk")
def _topk(x: Tensor, count: int, dim: int = -1, largest: bool = True, ordered: bool = True) -> tuple[Tensor, Tensor]:
    order = x.argsort(dim=dim, descending=largest, stable=True).narrow(dim, 0, count)
    return x.gather(dim, order), order


@_decomposes("addmm", "baddbmm")
def _product_plus(x: Tensor, left: Tensor, right: Tensor, beta: float = 1, alpha: float = 1) -> Tensor:
    wide = dtypes.accumulator(x.dtype)
    product = left.to(wide) @ right.to(wide) * alpha
    return (torch.add(product, x, alpha=beta) if beta else product).to(x.dtype)
