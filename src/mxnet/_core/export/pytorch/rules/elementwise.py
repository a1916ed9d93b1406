"""Arithmetic, comparisons, functions of one number, and casts."""

from __future__ import annotations

import functools

import torch

from mxnet._core.export.pytorch.rules.site import Site, rule
from mxnet._core.export.pytorch.text import literal
from mxnet._core.registry.operators import OPERATORS

TIES = (
    "Where the operands of a maximum or a minimum are equal, PyTorch may share out the gradient otherwise than MXNet."
)

_SAME_NAME = "sin cos tan sinh cosh tanh exp expm1 log log2 log10 log1p sqrt rsqrt reciprocal sigmoid erf erfinv"
_UNARY = {
    **{name: f"torch.{name}({{}})" for name in f"{_SAME_NAME} floor ceil trunc abs sign square".split()},
    **{f"arc{name}": f"torch.a{name}({{}})" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    "absolute": "torch.abs({})",
    "degrees": "torch.rad2deg({})",
    "radians": "torch.deg2rad({})",
    "fix": "torch.trunc({})",
    "gammaln": "torch.lgamma({})",
    "negative": "-{}",
    "relu": "F.relu({})",
    "softsign": "F.softsign({})",
}
# Each sign, with the operators that take two arrays, a number on the right, and a number on the left.
_ARITHMETIC = {
    "+": ("elemwise_add broadcast_add _npi_add", "_plus_scalar _npi_add_scalar", ""),
    "-": (
        "elemwise_sub broadcast_sub _npi_subtract",
        "_minus_scalar _npi_subtract_scalar",
        "_rminus_scalar _npi_rsubtract_scalar",
    ),
    "*": ("elemwise_mul broadcast_mul _npi_multiply", "_mul_scalar _npi_multiply_scalar", ""),
    "/": (
        "elemwise_div broadcast_div _npi_true_divide",
        "_div_scalar _npi_true_divide_scalar",
        "_rdiv_scalar _npi_rtrue_divide_scalar",
    ),
    "**": ("_power broadcast_power _npi_power", "_power_scalar _npi_power_scalar", "_rpower_scalar _npi_rpower_scalar"),
}
_COMPARISONS = {
    "equal": "==",
    "not_equal": "!=",
    "greater": ">",
    "greater_equal": ">=",
    "lesser": "<",
    "lesser_equal": "<=",
}
_CASTS = {torch.int64: "long", torch.int32: "int", torch.bool: "bool", torch.float16: "half", torch.float64: "double"}


def _unary(template: str, site: Site) -> str | None:
    return template.format(site.x) if site.is_float else None


def _operands(site: Site) -> list[str] | None:
    """None where a number would be converted to the array's type otherwise than in PyTorch."""
    if len(site.inputs) == 2:
        return site.inputs if site.dtype(0) == site.dtype(1) else None
    scalar = site.attrs.scalar
    if site.dtype().is_floating_point:
        return [site.x, literal(site.number(scalar))] if abs(scalar) <= torch.finfo(site.dtype()).max else None
    fits = site.dtype() in (torch.int32, torch.int64) and abs(scalar) < 2**31 and scalar == int(scalar)
    return [site.x, str(int(scalar))] if fits else None


def _arithmetic(sign: str, site: Site, *, mirrored: bool) -> str | None:
    operands = _operands(site)
    if operands is None or not (site.is_float or (site.keeps_type and sign in "+-*")):
        return None
    left, right = operands[::-1] if mirrored else operands
    if sign == "**":
        return f"({left})**{right}" if left.startswith("-") else f"{left}**{right}"
    return f"{left} {sign} {right}"


def _comparison(sign: str, site: Site) -> str | None:
    if (operands := _operands(site)) is None:
        return None
    test = f" {sign} ".join(operands)
    return test if site.result_type == torch.bool else f"({test}).to({site.x}.dtype)"


def _extreme(name: str, bound: str, site: Site) -> str | None:
    if not site.is_float or (operands := _operands(site)) is None:
        return None
    site.notes.append(TIES)
    return f"torch.{name}({site.x}, {operands[1]})" if site.inputs[1:] else f"{site.x}.clamp({bound}={operands[1]})"


for _name, _template in _UNARY.items():
    _spellings = [each for each in (_name, f"_npi_{_name}", f"_npx_{_name}") if each in OPERATORS]
    rule(*_spellings)(functools.partial(_unary, _template))
for _sign, (_arrays, _right, _left) in _ARITHMETIC.items():
    rule(*_arrays.split(), *_right.split())(functools.partial(_arithmetic, _sign, mirrored=False))
    rule(*_left.split())(functools.partial(_arithmetic, _sign, mirrored=True))
for _name, _sign in _COMPARISONS.items():
    _numpy = f"_npi_{_name.replace('lesser', 'less')}"
    _spellings = [f"_{_name}", f"broadcast_{_name}", f"_{_name}_scalar", _numpy, f"{_numpy}_scalar"]
    rule(*_spellings)(functools.partial(_comparison, _sign))
for _name, _bound in (("maximum", "min"), ("minimum", "max")):
    _spellings = [f"_{_name}", f"broadcast_{_name}", f"_{_name}_scalar", f"_npi_{_name}", f"_npi_{_name}_scalar"]
    rule(*_spellings)(functools.partial(_extreme, _name, _bound))


@rule("add_n")
def add_n(site: Site) -> str | None:
    return " + ".join(site.inputs) if len(site.inputs) <= 4 else f"sum([{', '.join(site.inputs)}])"


@rule("clip")
def clip(site: Site) -> str | None:
    low, high = site.attrs.a_min, site.attrs.a_max
    if not site.is_float or not low <= high or max(abs(low), abs(high)) > torch.finfo(site.dtype()).max:
        return None
    return f"{site.x}.clamp({literal(site.number(low))}, {literal(site.number(high))})"


@rule("hard_sigmoid")
def hard_sigmoid(site: Site) -> str | None:
    slope, shift = (literal(site.number(each)) for each in (site.attrs.alpha, site.attrs.beta))
    return f"F.hardtanh({slope} * {site.x} + {shift}, 0.0, 1.0)"


@rule("_contrib_div_sqrt_dim")
def div_sqrt_dim(site: Site) -> str | None:
    return f"{site.x} / {site.x}.shape[-1] ** 0.5" if site.is_float else None


@rule("_copy", "_np_copy")
def identity(site: Site) -> str | None:
    return site.x


@rule("BlockGrad")
def block_grad(site: Site) -> str | None:
    return f"{site.x}.detach()"


@rule("Cast")
def cast(site: Site) -> str | None:
    dtype = site.result_type
    if site.keeps_type:
        return site.x
    if dtype in (torch.uint8, torch.int8):  # MXNet wraps around, which PyTorch leaves undefined for floats
        return f"{site.x}.long().to({dtype})"
    if dtype in _CASTS and dtype != site.lowering.float_type:
        return f"{site.x}.{_CASTS[dtype]}()"
    return f"{site.x}.to({site.spelled_type(dtype)})"


@rule("where")
def where(site: Site) -> str | None:
    if site.rank(0) != site.rank(1):
        return None
    return f"torch.where({site.x}{' != 0' * (site.dtype() != torch.bool)}, {site.inputs[1]}, {site.inputs[2]})"
