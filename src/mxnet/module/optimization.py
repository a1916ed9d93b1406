"""A module's optimizer, with the store that sums its gradients, and the file of its states."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from typing import Any

from mxnet import optimizer as opt
from mxnet._core.errors import MXNetError, warn
from mxnet._core.formats.atomic import FilePath, atomic_write
from mxnet.kvstore import KVStore
from mxnet.model import updates
from mxnet.module.executor_group import DataParallelExecutorGroup
from mxnet.module.row_sparse import StoredTables, stored_like
from mxnet.ndarray import NDArray
from mxnet.optimizer import state_file

# Entries among the saved states, which MXNet carries along unread. Adam and schedules need them to resume.
_COUNTS, _PROGRESS = "__update_counts__", "__progress__"


class Optimization:
    """Updates the parameters of one executor group, and of those that share them."""

    tables: StoredTables | None = None  # if one of our stores makes the updates

    def __init__(
        self,
        group: DataParallelExecutorGroup,
        values: Mapping[str, NDArray],
        kvstore: Any,
        optimizer: opt.Optimizer | str,
        optimizer_params: Any,
        compression_params: Any,
    ) -> None:
        self._names, self._contexts = list(group.param_names), list(group.contexts)
        self._trained = [name for name in self._names if group.grad_req[name] != "null"]
        self.store, self.on_store = updates._create_kvstore(kvstore, len(self._contexts), values)
        scale = 1 / (group.batch_size * updates.workers_per_update(self.store))
        names = dict(enumerate(self._names)) if self.on_store else self._numbered(self._names, len(self._contexts))
        if isinstance(optimizer, str):
            options = {"rescale_grad": scale, **dict(optimizer_params)}
            optimizer = opt.create(optimizer, sym=group.symbol, param_idx2name=names, **options)
        elif not isinstance(optimizer, opt.Optimizer):
            raise AssertionError(f"optimizer must be a name or an Optimizer, got {optimizer!r}.")
        elif optimizer.rescale_grad != scale:
            warn(
                f"The optimizer's rescale_grad is {optimizer.rescale_grad}. Gradients are sums over the batch, so "
                f"their mean would need {scale}."
            )
        optimizer.idx2name = optimizer.idx2name or names
        self.updater = opt.get_updater(optimizer)
        self._loaded: dict[Any, Any] | None = None  # under our keys. Until the next step, programs see the file's.
        if self.store is not None:
            if compression_params:
                self.store.set_gradient_compression(compression_params)
            if self.on_store:
                self.store.set_optimizer(optimizer)
                self.updater = getattr(self.store, "_updater", self.updater)
            values = {name: stored_like(copies[0], values[name]) for name, copies in group.copies_by_name().items()}
            updates._initialize_kvstore(self.store, group.param_arrays, values, self._names, self.on_store)
        if self.on_store and isinstance(self.store, KVStore):
            self.tables = StoredTables(self.store, group.copies_by_name())

    def _numbered(self, names: Sequence[str], copies: int) -> dict[Any, str]:
        """The optimizer's index of each copy of these parameters."""
        wanted = set(names)
        places = [(index, name) for index, name in enumerate(self._names) if name in wanted]
        return {index * copies + place: name for index, name in places for place in range(copies)}

    def step(self, group: DataParallelExecutorGroup) -> None:
        if group.grad_arrays is None:
            raise AssertionError("update needs gradients. Bind with for_training=True.")
        self._adopt_loaded()
        weights, grads = group.param_arrays, group.grad_arrays
        if group.param_names != self._names:  # a bucket may lack parameters, or use them in another order
            by_name = dict(zip(group.param_names, zip(weights, grads, strict=True), strict=True))
            pairs = [by_name.get(name, ([None], [None])) for name in self._names]
            weights, grads = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
        if self.tables is not None and self.tables.names:
            updates._update_and_pull_others(weights, grads, self.store, self._names, self.tables.names)
            self.tables.note_update()
        elif self.on_store:
            updates._update_params_on_kvstore(weights, grads, self.store, self._names)
        else:
            updates._update_params(weights, grads, self.updater, len(self._contexts), self.store, self._names)

    def _adopt_loaded(self) -> None:
        if self._loaded is not None:
            self.updater.states, self.updater.states_synced, self._loaded = self._loaded, {}, None

    def follow(self, values: Mapping[str, NDArray]) -> None:
        """Take over parameters that were set from outside, which the store's next update would undo."""
        if self.on_store and isinstance(self.store, KVStore):
            for name in values.keys() & self._names:
                stored = self.store._values[name]
                stored[:] = stored_like(stored, values[name])

    def save(self, fname: FilePath) -> None:
        self._adopt_loaded()
        optimizer = self.updater.optimizer
        progress = {name: getattr(optimizer, name) for name in optimizer._progress_fields}
        counts: dict[Any, int] = {}
        for per_device in optimizer._all_index_update_counts.values():
            counts.update({key: max(count, counts.get(key, 0)) for key, count in per_device.items()})
        contents = state_file.dumps({**self.updater.states, _COUNTS: counts, _PROGRESS: progress})
        with atomic_write(fname) as file:
            file.write(contents)

    def load(self, fname: FilePath) -> None:
        states, optimizer = state_file.load(fname)
        counts, progress = states.pop(_COUNTS, {}), states.pop(_PROGRESS, {})
        is_whole = isinstance(counts, dict) and isinstance(progress, dict)
        if not is_whole or not all(isinstance(count, int) for count in counts.values()):
            raise MXNetError(f"Cannot load {fname}. Its update counts are damaged.")
        optimizer = optimizer or self.updater.optimizer
        counts = self._rekeyed(counts, fname)
        self._loaded = self._rekeyed(states, fname)
        self.updater._resume(states, optimizer)
        for name in progress.keys() & optimizer._progress_fields:
            value = progress[name]
            setattr(optimizer, name, self._rekeyed(value, fname) if isinstance(value, dict) else value)
        for device_id in {0, *(ctx.device_id for ctx in self._contexts)} if counts else ():
            optimizer._set_current_context(device_id)
            optimizer._index_update_count.update(counts)
            optimizer.num_update = max(counts.values())
            self.updater._resumed_counts = None

    def _rekeyed(self, saved: dict[Any, Any], fname: FilePath) -> dict[Any, Any]:
        """Saved entries under our keys. A store knows a parameter by name, and otherwise each copy has a number."""
        ours = (
            {name: name for name in self._names} if self.on_store else self._numbered(self._names, len(self._contexts))
        )
        theirs: dict[Any, str] = {name: name for name in self._names}
        if not saved.keys() <= theirs.keys():
            theirs = self._numbered(self._trained, max(len(saved) // max(len(self._trained), 1), 1))
            if theirs.keys() != saved.keys():
                theirs = ours
        if not saved.keys() <= theirs.keys():
            raise MXNetError(f"Cannot load {fname}. Its {len(saved)} states are not those of this module's parameters.")
        names = {theirs[key] for key in saved}
        if {key: theirs[key] for key in saved} == {key: name for key, name in ours.items() if name in names}:
            return saved
        by_name = {theirs[key]: saved[key] for key in saved}
        return {key: copy.deepcopy(by_name[name]) for key, name in ours.items() if name in by_name}
