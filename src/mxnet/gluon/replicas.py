"""How a Trainer keeps the copies of its parameters equal, over contexts and over workers."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

from mxnet import autograd, ndarray
from mxnet._core import dtypes
from mxnet._core.distributed import buckets
from mxnet._core.distributed.workers import Activity
from mxnet._core.errors import MXNetError
from mxnet._core.imperative.sparse_array import zeros_of
from mxnet._frontend.stored_values import all_elements
from mxnet.gluon.parameter import Parameter
from mxnet.kvstore import KVStore, KVStoreBase
from mxnet.kvstore.distributed import DistributedStore
from mxnet.ndarray import NDArray
from mxnet.optimizer import SGLD, Optimizer


def spread(value: NDArray, copies: Sequence[NDArray]) -> None:
    for copy in copies:
        if copy is not value:
            value.copyto(copy)


def zero_gradient(param: Parameter) -> NDArray:
    grad = param.list_grad()[0]
    return zeros_of(type(grad), grad._stype, grad.shape, grad._stored.dtype, grad.context)


class Replicas:
    """The copies on the contexts of one process. A parameter goes by its index in ``params``."""

    def __init__(self, store: Any, params: Sequence[Parameter]) -> None:
        self.store, self._params = store, params

    def begin_step(self, fresh: Collection[int]) -> Collection[int]:
        """Given the parameters with a new gradient here, return those that have one anywhere."""
        return fresh

    def totals(self, gradients: dict[int, list[NDArray]]) -> list[NDArray]:
        """Each parameter's summed gradient, as a new array on its first context."""
        if not gradients:
            return []
        classic = {index: [each.as_nd_ndarray() for each in copies] for index, copies in gradients.items()}
        return list(self.store._reduce(classic, self._params[0].list_ctx()[0]).values())

    def on_any_worker(self, overflowed: bool) -> bool:
        return overflowed

    def before_update(self, optimizer: Optimizer) -> None:
        """Nothing differs between the contexts of one process."""

    def after_update(self, optimizer: Optimizer) -> None:
        """Nothing differs between the contexts of one process."""

    def notice_value(self, param: Parameter) -> None:
        """Told when a parameter is set or initialized, which in one process reaches every copy."""


class CustomReplicas(Replicas):
    """Copies behind a store that a program has registered, of which only the public interface is known."""

    _broadcast = False

    def begin_step(self, fresh: Collection[int]) -> Collection[int]:
        if not self._broadcast:
            self._broadcast = True
            for index, param in enumerate(self._params):
                self.store.broadcast(index, param.list_data()[0], param.list_data())
        return fresh

    def totals(self, gradients: dict[int, list[NDArray]]) -> list[NDArray]:
        totals = [zero_gradient(self._params[index]) for index in gradients]
        for (index, copies), total in zip(gradients.items(), totals, strict=True):
            self.store.pushpull(index, copies, out=total, priority=-index)
        return totals


class WorkerReplicas(Replicas):
    """The copies on all workers. They take worker 0's values as soon as those exist, so before the first gradient."""

    def __init__(self, store: DistributedStore, params: Sequence[Parameter]) -> None:
        super().__init__(store, params)
        self._workers = store._workers
        self._indices = {id(param): index for index, param in enumerate(params)}
        # Copied again in the next step. The first copies all, because a program may write to weights unnoticed.
        self._unshared = set(range(len(params)))
        self._awaited: set[int] = set()
        self._start()

    def _start(self) -> None:
        verb = "starting a Trainer"
        terms = [f"as {dtypes.name(param.dtype)} with grad_req '{param.grad_req}'" for param in self._params]
        own = [param._data[0].shape if param._data else None for param in self._params]
        shapes = self._workers.gather_json(Activity(verb, terms, self._labels(range(len(terms)))), own)
        for rank, theirs in enumerate(shapes):
            for param, first, other in zip(self._params, shapes[0], theirs, strict=True):
                if None not in (first, other) and first != other:
                    raise MXNetError(
                        f"The workers differ while {verb}: parameter '{param.name}' has shape {tuple(first)} on worker "
                        f"0, but {tuple(other)} on worker {rank}. Every worker must build the same model."
                    )
        known = {index: shape for index, shape in enumerate(shapes[0]) if shape is not None}
        for index, shape in known.items():
            if not (param := self._params[index])._data:  # only worker 0 has run the model, as for a summary
                param.set_data(ndarray.zeros(tuple(shape), dtype=param.dtype))
                param._finish_deferred_init()
        self._share(list(known))
        self._awaited = {index for index in range(len(own)) if all(each[index] is None for each in shapes)}

    def _labels(self, indices: Collection[int]) -> list[str]:
        return [f"parameter '{self._params[index].name}'" for index in indices]

    def _share(self, indices: list[int], verb: str = "sharing worker 0's weights") -> None:
        copies = [self._params[index]._holders() for index in indices]
        activity = Activity(verb, [f"(number {index}) as" for index in indices], self._labels(indices))
        buckets.copy_from_first(self._workers, activity, [all_elements(each[0])._t for each in copies])
        with autograd.pause():
            for each in copies:
                spread(each[0], each)

    def notice_value(self, param: Parameter) -> None:
        index = self._indices.get(id(param))
        if index in self._awaited:
            self._awaited.remove(index)
            self._share([index], "initializing a parameter")
        elif index is not None and param.grad_req != "null":
            self._unshared.add(index)

    def begin_step(self, fresh: Collection[int]) -> Collection[int]:
        everyone = range(len(self._params))
        terms = ["frozen" if param.grad_req == "null" else "in training" for param in self._params]
        flags = [index in chosen for chosen in (fresh, self._unshared) for index in everyone]
        rows = self._workers.gather(Activity("taking a step", terms, self._labels(everyone)), flags)
        anywhere = rows.any(0).tolist()
        self._unshared = set()
        if unshared := [index for index in everyone if anywhere[len(everyone) + index] and self._params[index]._data]:
            self._share(unshared)
        return {index for index in everyone if anywhere[index]}

    def on_any_worker(self, overflowed: bool) -> bool:
        return bool(self._workers.gather(Activity("looking for overflowed gradients"), [overflowed]).any())

    def before_update(self, optimizer: Optimizer) -> None:
        self.store._align(optimizer)

    def after_update(self, optimizer: Optimizer) -> None:
        if isinstance(optimizer, SGLD):  # each worker has drawn its own noise
            self._share([index for index, param in enumerate(self._params) if param.grad_req != "null"])


def replicas_for(store: KVStoreBase, params: Sequence[Parameter]) -> Replicas:
    if isinstance(store, DistributedStore):
        return WorkerReplicas(store, params)
    return (Replicas if isinstance(store, KVStore) else CustomReplicas)(store, params)
