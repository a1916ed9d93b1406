"""Element-wise operators that keep zeros, or are taken to. Each applies its dense function to the stored values."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core import torch_private
from mxnet._core.dtypes import scalar_as
from mxnet._core.kernels.sparse import formats, selection
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE, Csr, Sparse, Stored
from mxnet._core.ops.tensor import arithmetic
from mxnet._core.registry.attributes import Attrs, Scalar
from mxnet._core.registry.operators import OPERATORS, op
from mxnet._core.registry.rules import broadcast, same_shape
from mxnet._core.registry.storage import StorageRule, Stypes, computes_densely, gradient_storage, kernel, takes

SPARSE = ROW_SPARSE, CSR


@op("_scatter_plus_scalar", shape=same_shape)
def scatter_plus_scalar(data: Tensor, *, scalar: Scalar = 1.0, is_int: bool = True) -> Tensor:
    """Adds ``scalar`` to the stored values of ``data``, and leaves the rest zero. ``is_int`` has no effect."""
    return data + scalar_as(scalar, data.dtype)


@op("_scatter_minus_scalar", shape=same_shape)
def scatter_minus_scalar(data: Tensor, *, scalar: Scalar = 1.0, is_int: bool = True) -> Tensor:
    """Subtracts ``scalar`` from the stored values of ``data``, and leaves the rest zero. ``is_int`` has no effect."""
    return data - scalar_as(scalar, data.dtype)


@op("_scatter_elemwise_div", shape=same_shape)
def scatter_elemwise_div(lhs: Tensor, rhs: Tensor) -> Tensor:
    """Divides the stored rows of ``lhs`` by those rows of ``rhs``, and leaves the rest zero."""
    return arithmetic._divide(lhs, rhs)


def _alike(when: Callable[[Attrs], bool] = lambda attrs: True) -> StorageRule:
    """The inputs have one format, and so has the result."""
    return lambda attrs, stypes: stypes[0] if len(set(stypes)) == 1 and when(attrs) else None


def _all_stored(inputs: Sequence[Stored]) -> Sparse:
    return selection.union([each for each in inputs if isinstance(each, Sparse)])


def _trimmed(result: Sparse, inputs: Sequence[Stored]) -> Sparse:
    """As in MXNet, the result of two CSR matrices stores no zeros."""
    if isinstance(result, Csr) and sum(isinstance(each, Csr) for each in inputs) > 1:
        return selection.kept_elements(result, result.data != 0)
    return result


def _on_values(name: str, where: Callable[[Sequence[Any]], Sparse], *inputs: Stored, **attrs: Any) -> Any:
    pattern = where(inputs)
    if any(broadcast(tuple(each.shape), tuple(pattern.shape)) != pattern.shape for each in inputs[1:]):
        return NotImplemented
    values = OPERATORS[name].function(*[selection.values_at(each, pattern) for each in inputs], **attrs)
    return _trimmed(pattern.with_data(values), inputs)


def _gradients(
    name: str, grads: Sequence[Stored], inputs: Sequence[Stored], outputs: Any, needed: Sequence[bool], **attrs: Any
) -> Any:
    """They are zero wherever the result's gradient is, so a sparse one bounds the work."""
    if not isinstance(pattern := grads[0], Sparse):
        return NotImplemented
    pattern = formats.converted(pattern, outputs[0].layout)
    assert isinstance(pattern, Sparse)
    if name in _WITH_INPUT_ROWS:
        pattern = _all_stored([pattern, *inputs])
    leaves = [
        (selection.values_at(each, pattern) if isinstance(each, Sparse) else each).detach().requires_grad_(needs)
        for each, needs in zip(inputs, needed, strict=True)
    ]
    with torch.enable_grad():
        pairs = zip(inputs, leaves, strict=True)
        values = [leaf if isinstance(each, Sparse) else selection.values_at(leaf, pattern) for each, leaf in pairs]
        result = OPERATORS[name].compute(*values, **attrs)
    wanted = [leaf for leaf in leaves if leaf.requires_grad]
    found = iter(torch_private.gradients([result], [selection.values_at(grads[0], pattern)], wanted, False, False))
    results = [next(found) if needs else None for needs in needed]
    return [
        pattern.with_data(grad.contiguous()) if grad is not None and isinstance(each, Sparse) else grad
        for each, grad in zip(inputs, results, strict=True)
    ]


def _declare(
    names: str, rule: StorageRule, where: Callable[[Sequence[Any]], Sparse] = _all_stored, **properties: Any
) -> None:
    """``where`` gives, from the inputs, an array with the positions to compute."""
    for name in names.split():
        backward = {"backward": functools.partial(_gradients, name)}
        kernel(name, rule, **backward | properties)(functools.partial(_on_values, name, where))


# As in MXNet, their gradients also store what their inputs do. A lazy update decays those rows.
_WITH_INPUT_ROWS = ("abs", "sign", "square", "relu")
_LINEAR = (
    "negative _copy _mul_scalar _div_scalar _scatter_plus_scalar _scatter_minus_scalar _contrib_gradientmultiplier "
    "_contrib_round_ste _contrib_sign_ste"
)
_FLAT = "round rint ceil floor trunc fix BlockGrad"
_COMPARISONS = {
    "equal": operator.eq,
    "not_equal": operator.ne,
    "greater": operator.gt,
    "greater_equal": operator.ge,
    "lesser": operator.lt,
    "lesser_equal": operator.le,
}


def _false_of_zero(compare: Callable[[float, float], bool], attrs: Attrs) -> bool:
    return not compare(0, attrs.scalar)


def _compared(name: str, data: Sparse, **attrs: Any) -> Any:
    # The scalar is first converted to the array's type, so for integers 0.5 is 0.
    compare = OPERATORS[name].function
    return (
        NotImplemented
        if compare(data.data.new_zeros(1), **attrs).item()
        else data.with_data(compare(data.data, **attrs))
    )


_declare(" ".join(_WITH_INPUT_ROWS), _alike())
_declare(_LINEAR, _alike())
_declare("sqrt cbrt expm1 log1p sin tan arcsin arctan sinh tanh arcsinh arctanh degrees radians", _alike())
# These link nothing, so that no later operator works out a gradient only for it to be dropped.
_declare(_FLAT, _alike(), links=True)
_declare("make_loss", _alike(), backward=None)
_declare("clip", _alike(lambda attrs: attrs.a_min <= 0 <= attrs.a_max))
_declare("_contrib_quadratic", takes(CSR, gives=CSR, when=lambda attrs: attrs.c == 0))
_declare("_plus_scalar _minus_scalar", _alike(lambda attrs: attrs.scalar == 0))
computes_densely("_plus_scalar _minus_scalar", takes(SPARSE, gives=DENSE))
for _name, _compare in _COMPARISONS.items():
    kernel(f"_{_name}_scalar", _alike(functools.partial(_false_of_zero, _compare)), links=True)(
        functools.partial(_compared, f"_{_name}_scalar")
    )

_declare("elemwise_sub elemwise_mul _maximum _minimum _hypot", _alike())
for _stype in SPARSE:
    _declare("elemwise_mul", takes(_stype, DENSE, gives=_stype))
    _declare("elemwise_mul", takes(DENSE, _stype, gives=_stype))
_declare("broadcast_mul broadcast_div", takes(CSR, DENSE, gives=CSR))
_declare("_scatter_elemwise_div", takes(ROW_SPARSE, (DENSE, *SPARSE), gives=ROW_SPARSE), operator.itemgetter(0))

# Their results are dense, and as large as the dense forms.
computes_densely("elemwise_div", takes(ROW_SPARSE, ROW_SPARSE, gives=DENSE))
computes_densely("elemwise_div", lambda attrs, stypes: DENSE if DENSE in stypes else None)
computes_densely("broadcast_add broadcast_sub", lambda attrs, stypes: DENSE if set(stypes) == {CSR, DENSE} else None)
computes_densely("where", takes(CSR, DENSE, DENSE, gives=DENSE))
computes_densely("LinearRegressionOutput LogisticRegressionOutput MAERegressionOutput", takes(DENSE, CSR, gives=DENSE))


@kernel("zeros_like", _alike(), links=True)
def _zeros_like(data: Sparse) -> Sparse:
    return formats.zeros(data.layout, data.shape, data.dtype, data.device)


def _to_every_term(grads: Sequence[Stored], inputs: Sequence[Stored], *_: Any, **attrs: Any) -> list[Stored]:
    return [grads[0]] * len(inputs)


@kernel("elemwise_add", _alike(), backward=_to_every_term)
@kernel("add_n", lambda attrs, stypes: ROW_SPARSE if set(stypes) == {ROW_SPARSE} else None, backward=_to_every_term)
def _sparse_sum(*terms: Sparse, **attrs: Any) -> Sparse:
    return _trimmed(formats.added(*terms), terms)


@kernel("elemwise_add add_n", lambda attrs, stypes: DENSE, backward=_to_every_term)
def _dense_sum(*terms: Stored, **attrs: Any) -> Tensor:
    first = terms[0]
    dense = [each for each in terms if isinstance(each, Tensor)]
    if len(dense) > 1:
        total = arithmetic.add_n(*dense, num_args=len(dense)).contiguous()
    elif dense:
        total = dense[0].clone(memory_format=torch.contiguous_format)
    else:
        total = torch.zeros(first.shape, dtype=first.dtype, device=first.device)
    for term in terms:
        if isinstance(term, Csr):
            total.view(-1).index_add_(0, formats.flattened(term).indices, term.data)
        elif isinstance(term, Sparse):
            total.index_add_(0, term.indices, term.data)
    return total


def _negated(value: Stored) -> Stored:
    return value.with_data(-value.data) if isinstance(value, Sparse) else -value


@kernel(
    "elemwise_sub",
    lambda attrs, stypes: DENSE,
    backward=lambda grads, inputs, outputs, needed: (grads[0], _negated(grads[0]) if needed[1] else None),
)
def _dense_difference(lhs: Stored, rhs: Stored) -> Tensor:
    return _dense_sum(lhs, _negated(rhs))


def _as_gradient_of_result(attrs: Attrs, stypes: Stypes, grads: Stypes) -> Stypes:
    return grads * len(stypes)


gradient_storage(f"{_LINEAR} _plus_scalar _minus_scalar elemwise_add elemwise_sub add_n", _as_gradient_of_result)
gradient_storage(" ".join(_WITH_INPUT_ROWS), lambda attrs, stypes, grads: grads if grads == stypes else (DENSE,))
gradient_storage("where", lambda attrs, stypes, grads: (stypes[0], DENSE, DENSE))
# A gradient that is all zeros is stored as its input is.
gradient_storage(f"{_FLAT} zeros_like ones_like logical_not", lambda attrs, stypes, grads: stypes)
for _name in (*_COMPARISONS, "logical_and", "logical_or", "logical_xor"):
    gradient_storage(f"_{_name} _{_name}_scalar", lambda attrs, stypes, grads: stypes)
