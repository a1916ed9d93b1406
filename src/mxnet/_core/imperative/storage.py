"""The call path of an operator with a sparse input, or with attributes that ask for a sparse result or gradient."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from torch import Tensor

from mxnet._core import profiling
from mxnet._core.devices import Context
from mxnet._core.imperative.array import Array, enter_graph, is_recorded
from mxnet._core.imperative.sparse_array import SparseArray, with_own_memory, wrap
from mxnet._core.modes import thread
from mxnet._core.registry.checks import check_inputs
from mxnet._core.registry.storage import Kernel, Stypes, run_kernel, warn_of_fallback


def for_dense_kernel(call: Any, arrays: Sequence[Array]) -> list[Array]:
    """The inputs in dense form, with MXNet's notice. A write to one that the operator mutates reaches the original."""
    warn_of_fallback(call.operator, tuple(array._stype for array in arrays))
    return [
        array._wrap(array._t, array._ctx) if position in call.mutated else array._dense()
        for position, array in enumerate(arrays)
    ]


def compute(
    cls: type[Array],
    call: Any,
    found: tuple[Kernel, Stypes],
    arrays: Sequence[Array],
    ctx: Context,
    in_place: bool,
    keywords: Mapping[str, Any] | None,
) -> list[Array]:
    """The results of a kernel. ``in_place`` lets one that updates its first input do so, and gives that array back."""
    operator, modes = call.operator, thread.modes
    values: list[Any] = [array._stored for array in arrays]
    kinds = modes, *[(each.shape, each.dtype) for each in values]
    if kinds not in call.checked:
        check_inputs(operator, call.attrs, values)
        call.remember(kinds)
    node, written = None, list(call.mutated)
    if found[0].updates and in_place:
        written.append(0)
    elif found[0].updates:
        values[0] = values[0].clone() if isinstance(values[0], Tensor) else values[0].to(values[0].device, copy=True)
    elif is_recorded(arrays):
        node, linked = enter_graph(arrays, call, keep_sparse=True)
        values = [values[at] if at in written else each for at, each in enumerate(linked)]
    run = profiling.timed(operator.name, run_kernel) if modes.profile_operators else run_kernel
    given = keywords or operator.keywords(call.attrs, modes.training, values[0].device)
    results = run(operator, found, values, given, call.mutated)
    for position in written:
        if isinstance(array := arrays[position], SparseArray):
            array._cell.set(values[position])
    if found[0].updates:
        return [arrays[0] if in_place else wrap(cls, results[0], ctx)]
    return [wrap(cls, with_own_memory(each, values), ctx, node, index) for index, each in enumerate(results)]
