"""Sums, means and norms of the stored values. The zeros add nothing to any of them."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.kernels import division
from mxnet._core.kernels.sparse import formats, selection
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE, Csr, RowSparse, Sparse, Stored
from mxnet._core.kernels.sparse.linking import dense_form
from mxnet._core.ops.tensor import reductions
from mxnet._core.ops.tensor.reductions import Plan
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.integer_gradients import widest_float
from mxnet._core.registry.storage import gradient_storage, kernel, takes

_ANY = takes((ROW_SPARSE, CSR), gives=DENSE)


def _plan(data: Sparse, attrs: dict[str, Any]) -> Plan:
    return reductions._plan(data.shape, attrs["axis"], attrs["keepdims"], attrs.get("exclude", False))


def _widened(data: Sparse) -> Tensor:
    return data.data.to(dtypes.accumulator(data.dtype) if data.is_floating_point() else torch.int64)


def _lines(matrix: Csr, plan: Plan) -> Tensor:
    """The element of the result that each stored value belongs to, when one axis is reduced."""
    return matrix.indices if plan.axes == (0,) else matrix.rows()


def _sums(data: Sparse, terms: Tensor, plan: Plan) -> Tensor:
    """Of ``terms``, which stand at the positions of ``data``."""
    if not plan.axes:
        return data.with_data(terms).to_dense()
    if not isinstance(data, Csr):
        sums = terms.sum(plan.axes, keepdim=True)
        return (sums if 0 in plan.axes else RowSparse(sums, data.indices, plan.kept).to_dense()).reshape(plan.result)
    if len(plan.axes) == 2:
        return terms.sum().reshape(plan.result)
    # index_add_ sums one term after another, which in float32 loses the small ones of a long line.
    wide = terms.to(widest_float(terms.device)) if terms.is_floating_point() else terms
    return wide.new_zeros(math.prod(plan.kept)).index_add_(0, _lines(data, plan), wide).reshape(plan.result)


def _spread(result: Tensor, data: Sparse, plan: Plan) -> Tensor:
    """The element of ``result`` that each stored value went into. It broadcasts to ``data.data``."""
    kept = result.reshape(plan.kept)
    return kept if isinstance(data, RowSparse) and 0 in plan.axes else selection.values_at(kept, data)


def _count(data: Sparse, plan: Plan) -> int:
    return math.prod(data.shape[axis] for axis in plan.axes)


def _even_gradient(divisor: Callable[[Sparse, Plan], int]) -> Callable[..., list[Tensor]]:
    def backward(grads: Sequence[Stored], inputs: Sequence[Sparse], *_: Any, **attrs: Any) -> list[Tensor]:
        plan = _plan(inputs[0], attrs)
        return [(dense_form(grads[0]).reshape(plan.kept) / divisor(inputs[0], plan)).expand(inputs[0].shape)]

    return backward


@kernel("sum", _ANY, backward=_even_gradient(lambda data, plan: 1))
def _sum(data: Sparse, **attrs: Any) -> Tensor:
    return _sums(data, _widened(data), _plan(data, attrs)).to(data.dtype)


@kernel("mean", _ANY, backward=_even_gradient(_count))
def _mean(data: Sparse, **attrs: Any) -> Tensor:
    plan = _plan(data, attrs)
    sums, count = _sums(data, _widened(data), plan), _count(data, plan)
    means = division.divide(sums, count) if data.is_floating_point() else sums.div(count, rounding_mode="trunc")
    return means.to(data.dtype)


def _row_gradient(grads: Sequence[Stored], inputs: Sequence[RowSparse], *_: Any, **attrs: Any) -> list[Stored]:
    grad = grads[0] if isinstance(grads[0], Tensor) else formats.converted(grads[0], ROW_SPARSE)
    pattern = grad if isinstance(grad, Sparse) else inputs[0]
    slopes = 2 * selection.values_at(inputs[0], pattern) * selection.values_at(grad, pattern)
    return [RowSparse(slopes, pattern.indices, inputs[0].shape)]


def _keeps_rows(attrs: Attrs) -> bool:
    return attrs.axis == (1,) and attrs.keepdims and not attrs.exclude


@kernel("_square_sum", takes(ROW_SPARSE, gives=ROW_SPARSE, when=_keeps_rows), backward=_row_gradient)
def _square_sum_of_rows(data: RowSparse, **attrs: Any) -> RowSparse:
    sums = _widened(data).square().sum(1, keepdim=True).to(data.dtype)
    return RowSparse(sums, data.indices, _plan(data, attrs).kept)


def _square_sum_gradient(grads: Sequence[Stored], inputs: Sequence[Sparse], *_: Any, **attrs: Any) -> list[Stored]:
    (data,) = inputs
    return [data.with_data(2 * data.data * _spread(dense_form(grads[0]), data, _plan(data, attrs)))]


@kernel("_square_sum", _ANY, backward=_square_sum_gradient)
def _square_sum(data: Sparse, **attrs: Any) -> Tensor:
    return _sums(data, _widened(data).square(), _plan(data, attrs)).to(data.dtype)


gradient_storage("_square_sum", lambda attrs, stypes, grads: stypes if stypes == (ROW_SPARSE,) else (DENSE,))


def _norm_gradient(
    grads: Sequence[Stored], inputs: Sequence[Sparse], outputs: Sequence[Tensor], needed: Any, *, ord: int, **attrs: Any
) -> list[Stored]:
    data, plan, lengths = inputs[0], _plan(inputs[0], attrs), outputs[0]
    slopes = data.data.sign() if ord == 1 else data.data / _spread(lengths.masked_fill(lengths == 0, 1), data, plan)
    return [data.with_data((slopes * _spread(dense_form(grads[0]), data, plan)).to(data.dtype))]


@kernel("norm", _ANY, backward=_norm_gradient)
def _norm(data: Sparse, *, ord: Any, out_dtype: torch.dtype | None, **attrs: Any) -> Tensor:
    plan = _plan(data, attrs)
    if len(plan.axes) == data.dim():
        return reductions.norm(data.data, ord=ord, out_dtype=out_dtype).reshape(plan.result)
    if not isinstance(data, Csr):
        norms = reductions.norm(data.data, ord=ord, axis=plan.axes, out_dtype=out_dtype, keepdims=True)
        return (norms if 0 in plan.axes else RowSparse(norms, data.indices, plan.kept).to_dense()).reshape(plan.result)
    sizes = data.data.to(widest_float(data.device)).abs()
    if ord == 1:
        return _sums(data, sizes, plan).to(out_dtype or data.dtype)
    # Squares can leave a type's range where the norm does not. Dividing by a power of two is exact.
    lines, limits = _lines(data, plan), torch.finfo(sizes.dtype)
    largest = sizes.new_zeros(math.prod(plan.kept)).scatter_reduce_(0, lines, sizes, "amax")
    scales = largest.clamp(limits.tiny, limits.max / 2).log2().floor().exp2()
    norms = _sums(data, (sizes / scales.index_select(0, lines)).square(), plan).sqrt() * scales.reshape(plan.result)
    return norms.to(out_dtype or data.dtype)
