"""``Custom`` for an operator whose CustomOpProp asks for sparse arrays."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core.errors import MXNetError
from mxnet._core.kernels.sparse import formats, linking
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE, Sparse, Stored, stype_of
from mxnet._core.ops.custom import Definition, _definition, _Run
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.rules import require
from mxnet._core.registry.storage import Stypes, gradient_storage, kernel


def _ask(own: Definition, method: str, counts: Sequence[int], *given: Sequence[str]) -> list[Stypes]:
    """The groups of storage types that the method answers with. Those that it leaves out at the end are dense."""
    try:
        answer = [tuple(group) for group in getattr(own.prop, method)(*map(list, given))]
    except Exception as error:
        raise MXNetError(f"{type(own.prop).__name__}.{method} raised {error!r}.") from error
    answer += [(DENSE,) * count for count in counts[len(answer) :]]
    require(list(map(len, answer)) == list(counts), f"{method} must give lists of {counts} names, got {answer}.")
    known = all(stype in (DENSE, ROW_SPARSE, CSR) for group in answer for stype in group)
    require(known, f"{method} must give 'default', 'row_sparse' or 'csr' for each array, got {answer}.")
    return answer


def _forward_stypes(own: Definition, given: Stypes) -> list[Stypes]:
    """Of the arguments, the outputs and the states."""
    counts = len(own.arguments), len(own.outputs), len(own.states)
    return _ask(own, "infer_storage_type", counts, given[: len(own.arguments)])


def _backward_stypes(own: Definition, given: Stypes, heads: Stypes) -> tuple[Stypes, Stypes]:
    """Of the gradients of the outputs, and of the arguments."""
    arguments, outputs, states = _forward_stypes(own, given)
    groups = heads, arguments, outputs, arguments, states
    answer = _ask(own, "infer_storage_type_backward", list(map(len, groups)), *groups)
    return answer[0], answer[3]


def _is_dense(*groups: Stypes) -> bool:
    return all(stype == DENSE for group in groups for stype in group)


def _makes_sparse_of_dense(attrs: Attrs) -> bool:
    own = _definition(attrs)
    dense = (DENSE,) * len(own.arguments)
    try:
        outputs = _forward_stypes(own, dense)[1]
        return not _is_dense(outputs, _backward_stypes(own, dense, outputs)[1])
    except MXNetError:  # it expects sparse arguments, and may still compute on dense ones
        return False


def _rule(attrs: Attrs, stypes: Stypes) -> Stypes | None:
    answer = _forward_stypes(_definition(attrs), stypes)
    return None if _is_dense(*answer) and not _is_dense(stypes) else answer[1]


def _gradient_rule(attrs: Attrs, stypes: Stypes, heads: Stypes) -> Stypes:
    own = _definition(attrs)
    if _is_dense(stypes) and not _makes_sparse_of_dense(attrs):
        return stypes
    return *_backward_stypes(own, stypes, heads)[1], *stypes[len(own.arguments) :]


gradient_storage("Custom", _gradient_rule)


def _copy(value: Stored) -> Stored:
    return value.clone() if isinstance(value, Tensor) else value.to(value.device, copy=True)


def _write_back(states: Sequence[Stored], arrays: Sequence[Any]) -> None:
    """An operator that assigns to a sparse state gives it other positions too."""
    for state, array in zip(states, arrays, strict=True):
        for field in ("data", "indices", "indptr") if isinstance(state, Sparse) else ():
            if hasattr(state, field):
                setattr(state, field, getattr(array._stored, field))


@kernel("Custom", _rule, on_dense=_makes_sparse_of_dense, links=True)
def _custom(*data: Stored, op_type: str, training: bool, device: torch.device, **keywords: Any) -> list[Stored]:
    attrs = Attrs(**keywords)
    own, given = _definition(attrs), tuple(map(stype_of, data))
    argument_stypes, output_stypes, _ = _forward_stypes(own, given)
    arguments, states = data[: len(own.arguments)], data[len(own.arguments) :]
    converted = map(formats.converted, map(linking.unlinked, arguments), argument_stypes)
    run = _Run(attrs, [*converted, *states], device, output_stypes)
    outputs = run.forward(training)
    _write_back(states, run.states)

    def backward(grads: Sequence[Stored], needed: Sequence[bool]) -> list[Stored]:
        head_stypes, result_stypes = _backward_stypes(own, given, tuple(map(stype_of, grads)))
        heads = [_copy(formats.converted(*each)) for each in zip(grads, head_stypes, strict=True)]
        results = run.backward(heads, needed, result_stypes)
        _write_back(states, run.states)
        return results

    if any(each.requires_grad for each in arguments):
        own.awaiting_backward.add(run)
    return linking.linked(outputs, arguments, backward)
