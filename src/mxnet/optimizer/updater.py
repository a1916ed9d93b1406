"""The pairing of an optimizer with the states of one copy of a model's parameters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from mxnet import autograd
from mxnet.context import Context
from mxnet.ndarray import NDArray
from mxnet.optimizer import state_file
from mxnet.optimizer.base import Index, Optimizer, State


def _batches(weights: Sequence[NDArray], size: int) -> Iterator[list[int]]:
    """Positions in ``weights``, in runs of at most ``size`` that have one dtype."""
    by_dtype: dict[Any, list[int]] = {}
    for place, weight in enumerate(weights):
        by_dtype.setdefault(weight.dtype, []).append(place)
    for places in by_dtype.values():
        for start in range(0, len(places), size):
            yield places[start : start + size]


class Updater:
    """Applies ``optimizer``. It makes each parameter's state on first use, and saves and restores them all.

    Call it as ``updater(index, grad, weight)``: the gradient comes first, unlike in ``Optimizer.update``.

    Examples
    --------
    >>> updater = mx.optimizer.Updater(mx.optimizer.SGD(learning_rate=0.5, momentum=0.9))
    >>> weight = mx.nd.array([3])
    >>> updater(0, mx.nd.array([2]), weight)
    >>> weight.asnumpy().tolist(), updater.states[0].asnumpy().tolist()
    ([2.0], [-1.0])
    """

    def __init__(self, optimizer: Optimizer) -> None:
        self.optimizer = optimizer
        self.states: dict[Index, State] = {}
        self.states_synced: dict[Index, bool] = {}
        self.aggregate_updates = optimizer.aggregate_num > 0
        self._count_key: int | None = None  # under which the optimizer counts our updates; by default the device's id
        self._resumed_counts: dict[Index, int] | None = None

    def __call__(self, index: Any, grad: Any, weight: Any) -> None:
        """Update ``weight`` in place. The three arguments may be lists, for parameters on one device."""
        if autograd.is_recording():
            with autograd.pause():
                self(index, grad, weight)
            return
        if not isinstance(index, list | tuple):
            index, grad, weight = [index], [grad], [weight]
        if not index:
            return
        if weight[0]._is_numpy or grad[0]._is_numpy:  # as in MXNet, every optimizer works on classic arrays
            weight, grad = ([array.as_nd_ndarray() for array in arrays] for arrays in (weight, grad))
        optimizer = self.optimizer
        optimizer._set_current_context(weight[0].context.device_id if self._count_key is None else self._count_key)
        if self._resumed_counts is not None:
            optimizer._index_update_count.update(self._resumed_counts)
            self._resumed_counts = None

        indices = [one.decode() if isinstance(one, bytes) else one for one in index]
        states = [self._state(*pair) for pair in zip(indices, weight, strict=True)]
        columns = indices, weight, grad, states
        if optimizer._takes_all_parameters():
            optimizer.update_multi_precision(*columns)
        elif self.aggregate_updates:
            for places in _batches(weight, max(optimizer.aggregate_num, 1)):
                optimizer.update_multi_precision(*([column[place] for place in places] for column in columns))
        else:
            for row in zip(*columns, strict=True):
                optimizer.update_multi_precision(*row)

    def _state(self, index: Index, weight: NDArray) -> State:
        if index not in self.states:
            self.states[index] = self.optimizer.create_state_multi_precision(index, weight)
            self.states_synced[index] = True
        elif not self.states_synced.get(index):
            self.states[index] = self.sync_state_context(self.states[index], weight.context)
            self.states_synced[index] = True
        return self.states[index]

    def sync_state_context(self, state: State, context: Context) -> State:
        """Return ``state`` with all its arrays on ``context``."""
        if isinstance(state, list | tuple):
            moved = [self.sync_state_context(part, context) for part in state]
            return moved if isinstance(state, list) else tuple(moved)
        return state.as_in_context(context) if isinstance(state, NDArray) else state

    def _resume(self, states: dict[Index, State], optimizer: Optimizer) -> None:
        """Go on from ``states`` and from the optimizer's update counts, on whichever device the next call names."""
        self.optimizer = optimizer
        self.aggregate_updates = optimizer.aggregate_num > 0
        self.states = states
        self.states_synced = dict.fromkeys(states, False)
        merged: dict[Index, int] = {}
        for counts in optimizer._all_index_update_counts.values():
            merged.update({index: max(count, merged.get(index, 0)) for index, count in counts.items()})
        self._resumed_counts = merged

    def set_states(self, states: bytes) -> None:
        """Restore ``states``, the bytes that ``get_states`` returned here or in MXNet 1.9.1.

        An optimizer that was saved with them replaces the present one.
        """
        restored, optimizer = state_file.loads(states)
        self._resume(restored, optimizer or self.optimizer)

    def get_states(self, dump_optimizer: bool = False) -> bytes:
        """Return the states as bytes. With ``dump_optimizer``, the optimizer, its counts and its schedule go along."""
        return state_file.dumps((self.states, self.optimizer) if dump_optimizer else self.states)


def get_updater(optimizer: Optimizer) -> Updater:
    """Return an ``Updater`` for ``optimizer``: a function of ``(index, grad, weight)`` that keeps the states."""
    return Updater(optimizer)
