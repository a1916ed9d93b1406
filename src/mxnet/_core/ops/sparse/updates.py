"""Updates from a row-sparse gradient. A lazy one is the dense update of the rows that the gradient stores."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from torch import Tensor

from mxnet._core.kernels.sparse import formats
from mxnet._core.kernels.sparse.formats import DENSE, ROW_SPARSE, Csr, RowSparse, Stored
from mxnet._core.ops.optimizer import multi, single
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.storage import StorageRule, Stypes, kernel


def filled(value: Stored) -> Tensor:
    """The memory of a weight or a state. As in MXNet, a row-sparse one stores every row from its first update on."""
    if isinstance(value, Tensor):
        return value
    assert isinstance(value, RowSparse)
    if not value.is_full:
        full = formats.all_rows(value.to_dense())
        value.data, value.indices = full.data, full.indices
    return value.data


def _update_rows(update: Callable[..., Tensor], weight: Stored, grad: RowSparse, states: Sequence[Stored]) -> None:
    """``update(weight, grad, *states)`` is a dense one: it writes the states and returns the new weight."""
    tables = [filled(each) for each in (weight, *states)]
    if not len(grad.indices):
        return
    # PyTorch gathers from a vector three times as fast as from a column.
    rows = [table.squeeze(-1).index_select(0, grad.indices).view(len(grad.data), *table.shape[1:]) for table in tables]
    rows[0] = update(rows[0], grad.data, *rows[1:])
    for table, changed in zip(tables, rows, strict=True):
        table.index_copy_(0, grad.indices, changed)


def _rule(weights: Stypes) -> StorageRule:
    """A lazy update has states stored as its weight is, and a standard one has dense states."""

    def rule(attrs: Attrs, stypes: Stypes) -> str | None:
        weight, grad, *states = stypes
        wanted = weight if getattr(attrs, "lazy_update", True) else DENSE
        return weight if weight in weights and grad == ROW_SPARSE and set(states) <= {wanted} else None

    return rule


def _declare(name: str, update: Callable[..., Tensor], weights: Stypes = (DENSE, ROW_SPARSE)) -> None:
    @kernel(name, _rule(weights), updates=True)
    def run(weight: Stored, grad: RowSparse, *states: Stored, **attrs: Any) -> Stored:
        if attrs.get("lazy_update", True):
            _update_rows(lambda *rows: update(*rows, **attrs), weight, grad, states)
        else:
            table = filled(weight)
            table.copy_(update(table, grad.to_dense(), *states, **attrs))
        return weight


def _declare_step(name: str, step: Callable[..., Any]) -> None:
    """For an optimizer's own operator, which gets only lazy updates in sparse form, and one at a time."""

    @kernel(name, lambda attrs, stypes: () if attrs.num_weights == 1 and stypes[1] == ROW_SPARSE else None)
    def run(weight: Stored, grad: RowSparse, *states: Stored, **attrs: Any) -> list[Tensor]:
        def update(*rows: Tensor) -> Tensor:
            step(*rows, **attrs)
            return rows[0]

        _update_rows(update, weight, grad, states)
        return []


@kernel("reset_arrays", lambda attrs, stypes: ())
def _reset_arrays(*data: Stored, num_arrays: int) -> list[Tensor]:
    for each in data:
        if isinstance(each, Tensor):
            each.zero_()
            continue
        empty = formats.zeros(each.layout, each.shape, each.dtype, each.device)
        each.data, each.indices = empty.data, empty.indices
        if isinstance(each, Csr):
            each.indptr = each.indptr.new_zeros(len(each.indptr))
    return []


_declare("sgd_update", single.sgd_update)
_declare("sgd_mom_update", single.sgd_mom_update)
_declare("adam_update", single.adam_update)
_declare("ftrl_update", single.ftrl_update, weights=(ROW_SPARSE,))
_declare("_sparse_adagrad_update", single.adagrad_update)
_declare("_contrib_group_adagrad_update", single.group_adagrad_update)
_declare_step("_sgd_step", multi.sgd_step)
_declare_step("_sgd_mom_step", multi.sgd_mom_step)
_declare_step("_adam_step", multi.adam_step)
