"""Calls one operator on arrays, at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from operator import is_
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mxnet._core import profiling
from mxnet._core.devices import Context, context_of_results, place
from mxnet._core.distributed import barrier
from mxnet._core.errors import MXNetError
from mxnet._core.imperative import storage
from mxnet._core.imperative.array import (
    DENSE,
    A,
    Array,
    assign,
    check_writable,
    enter_graph,
    in_graph,
    own_memory,
    recorded_result,
)
from mxnet._core.imperative.sparse_array import zeros_of
from mxnet._core.kernels import heap
from mxnet._core.layers import current_layer
from mxnet._core.modes import thread
from mxnet._core.registry.checks import check_inputs, describe, located
from mxnet._core.registry.integer_gradients import call_with_proxies
from mxnet._core.registry.operators import OPERATORS, Operator
from mxnet._core.registry.storage import concerns_dense_inputs, find_kernel

_CACHE_LIMIT = 4096
_IMMUTABLE = (int, float, str, type(None), type, np.generic, np.dtype, torch.dtype, Context)


class Call:
    """An operator with its attributes parsed, and the kinds of input that have passed its rules."""

    __slots__ = ("attrs", "checked", "given", "keywords", "mutated", "operator", "sparse")

    def __init__(self, operator: Operator, given: Mapping[str, Any]) -> None:
        self.operator, self.given = operator, given
        try:
            self.attrs = operator.parse(given)
            self.mutated = operator.mutated(self.attrs)
        except MXNetError as error:
            raise located(error, operator.name, current_layer()) from None
        declaration = operator.declaration
        self.keywords = None if declaration.takes_training or declaration.takes_device else vars(self.attrs)
        self.checked: set[tuple[Any, ...]] = set()
        self.sparse = concerns_dense_inputs(operator, self.attrs)

    def remember(self, kinds: tuple[Any, ...]) -> None:
        if len(self.checked) >= 64:
            self.checked.clear()
        self.checked.add(kinds)


_calls: dict[tuple[Any, ...], Call] = {}


def _is_immutable(value: Any) -> bool:
    return all(map(_is_immutable, value)) if isinstance(value, tuple) else isinstance(value, _IMMUTABLE)


def prepare(operator: Operator, given: Mapping[str, Any]) -> Call:
    key: tuple[Any, ...] = (operator, *given.items())
    try:
        call = _calls[key]
        # Values can be equal and yet differ, as 0.0 and -0.0 or 1 and True do. Their text tells them apart.
        if all(map(is_, given.values(), call.given.values())):
            return call
        key += (repr(tuple(given.values())),)
        return _calls[key]
    except (KeyError, TypeError):
        pass
    call = Call(operator, given)
    # The hooks of an operator with free-form attributes run a program's own code, which may be registered anew.
    if _is_immutable(tuple(given.values())) and not operator.declaration.open_attributes:
        if len(_calls) >= _CACHE_LIMIT:
            _calls.clear()
        _calls[key] = call
    return call


def common_context(arrays: Sequence[Array]) -> Context:
    """The context of a result: the first input's. CPU contexts may be mixed, as in MXNet."""
    first = arrays[0]
    for array in arrays:
        if array._ctx is not first._ctx and array._stored.device != first._stored.device:
            raise MXNetError(
                f"the inputs must be on one device, got {first._ctx} and {array._ctx}. Move them with as_in_context()."
            )
    return context_of_results(first._ctx)


def invoke(
    cls: type[A],
    call: Call,
    arrays: Sequence[Array],
    out: Array | Sequence[Array] | None = None,
    keywords: Mapping[str, Any] | None = None,
) -> Any:
    """The operator's output, or a list if it has several. ``keywords``, unchecked, replace the call's attributes."""
    operator, modes = call.operator, thread.modes
    if modes.precision is not None and (changes := _precision_changes(call, arrays)):
        return _invoke_converted(cls, call, arrays, changes, out, keywords)
    if call.sparse:
        return _invoke_sparse(cls, call, arrays, out, keywords)
    for array in arrays:
        if array._stype is not DENSE:
            return _invoke_sparse(cls, call, arrays, out, keywords)
    heap.trim_if_grown()
    tensors = [array._t for array in arrays]
    try:
        if arrays:
            ctx = common_context(arrays)
        else:
            ctx = place(getattr(call.attrs, "ctx", None) or (out._ctx if isinstance(out, Array) else None))[0]
        kinds = modes, *[(tensor.shape, tensor.dtype) for tensor in tensors]
        if kinds not in call.checked:
            check_inputs(operator, call.attrs, tensors)
            call.remember(kinds)
        keywords = keywords or call.keywords
        if keywords is None:
            if operator.name == "_zeros" and isinstance(out, Array) and out._stype is not DENSE:
                return deliver([zeros_of(cls, out._stype, call.attrs.shape, call.attrs.dtype, ctx)], out)
            keywords = operator.keywords(call.attrs, modes.training, tensors[0].device if tensors else place(ctx)[1])
        node = None
        if modes.recording:
            for target in _as_list(out):
                check_writable(target, arrays if any(target is array for array in arrays) else ())
            if any(map(in_graph, arrays)):
                node, tensors = enter_graph(arrays, call)
                for index in call.mutated:
                    tensors[index] = arrays[index]._t
        compute = operator.compute
        if modes.profile_operators:
            compute = profiling.timed(operator.name, compute)
        if node is None or not operator.has_integer_gradients:
            result = compute(*tensors, **keywords)
        elif call.mutated:
            outer, barrier.running.call = barrier.running.call, node
            try:
                result = compute(*tensors, **keywords)
            finally:
                barrier.running.call = outer
        else:
            result = call_with_proxies(compute, *tensors, **keywords)

        if operator.merge_out is not None and out is not None:
            result = operator.merge_out(result, _as_list(out)[0]._t, call.attrs)
        shared = tensors if operator.may_alias else ()
        if isinstance(result, Tensor):
            result = own_memory(result, shared)
            results = cls._wrap(result, ctx) if node is None else recorded_result(cls, result, ctx, node)
        else:
            owned = [own_memory(each, shared) for each in result]
            several = [
                cls._wrap(each, ctx) if node is None else recorded_result(cls, each, ctx, node, index)
                for index, each in enumerate(owned)
            ]
            results = several[0] if len(several) == 1 else several  # type: ignore[assignment]
        return results if out is None else deliver(_as_list(results), out)
    except Warning:
        raise
    except Exception as error:
        failure = located(error, operator.name, current_layer(), inputs=describe(tensors))
        raise failure from (None if failure is error else error)


def _invoke_sparse(cls: type[A], call: Call, arrays: Sequence[Array], out: Any, keywords: Any) -> Any:
    stypes = tuple(array._stype for array in arrays)
    found = find_kernel(call.operator, call.attrs, stypes)
    if found is None and any(stype is not DENSE for stype in stypes):
        return invoke(cls, call, storage.for_dense_kernel(call, arrays), out, keywords)
    try:
        if found is None:
            raise MXNetError("these attributes ask for sparse storage, which it cannot make of dense inputs.")
        targets = _as_list(out)
        for target in targets:
            check_writable(target, arrays if any(target is array for array in arrays) else ())
        in_place = len(targets) == 1 and isinstance(targets[0], Array) and targets[0]._stored is arrays[0]._stored
        results = storage.compute(cls, call, found, arrays, common_context(arrays), in_place, keywords)
        if out is None:
            return results[0] if len(results) == 1 else results
        return out if results[0] is arrays[0] else deliver(results, out)
    except Warning:
        raise
    except Exception as error:
        failure = located(
            error, call.operator.name, current_layer(), inputs=describe([each._stored for each in arrays])
        )
        raise failure from (None if failure is error else error)


def _precision_changes(call: Call, arrays: Sequence[Array]) -> Mapping[int, torch.dtype]:
    demand = thread.modes.precision.demand(call.operator, call.attrs, len(arrays))
    return demand.changes([array._stored.dtype for array in arrays]) if demand else {}


def _invoke_converted(
    cls: type[A], call: Call, arrays: Sequence[Array], changes: Mapping[int, torch.dtype], out: Any, keywords: Any
) -> Any:
    """``invoke`` under mixed precision, on inputs in other types. What ``out`` receives is in its own type again."""

    def converted(array: Array, dtype: torch.dtype) -> Array:
        if array._stored.dtype is dtype:
            return array
        return invoke(cls, prepare(OPERATORS["amp_cast"], {"dtype": dtype}), [array])

    inputs = [converted(array, changes.get(index, array._stored.dtype)) for index, array in enumerate(arrays)]
    results = invoke(cls, call, inputs, None, keywords)
    if out is None:
        return results
    types = (target._stored.dtype if isinstance(target, Array) else None for target in _as_list(out))
    return deliver([converted(each, next(types, None) or each._stored.dtype) for each in _as_list(results)], out)


def _as_list(arrays: Any) -> Sequence[Array]:
    return () if arrays is None else arrays if isinstance(arrays, list | tuple) else (arrays,)


def deliver(results: Sequence[Array], out: Any) -> Any:
    targets = _as_list(out)
    if not all(isinstance(target, Array) for target in targets):
        raise MXNetError(f"out must be an {type(results[0]).__name__} or a list of them, got {type(out).__name__}.")
    wanted, given = ([(each._stored.shape, each._stored.dtype) for each in arrays] for arrays in (results, targets))
    if wanted != given:
        shown = [", ".join(describe([each._stored for each in arrays])) for arrays in (results, targets)]
        raise MXNetError(f"out must be {shown[0]}, got {shown[1]}.")
    for target, result in zip(targets, results, strict=True):
        assign(target, result)
    return out


def apply(function: Callable[..., Tensor], first: A, *others: Array, step: object = None) -> A:
    """Record a function on tensors that is no operator, such as an advanced index. It must return new memory."""
    arrays: list[Array] = [first, *others]
    ctx = context_of_results(first._ctx)
    if not (thread.modes.recording and any(map(in_graph, arrays))):
        return first._wrap(own_memory(function(*[array._t for array in arrays])), ctx)
    node, tensors = enter_graph(arrays, step)
    return recorded_result(type(first), own_memory(call_with_proxies(function, *tensors)), ctx, node)
