"""The steps of a data-parallel update. Programs with their own Module import them from ``mx.model`` by these names.

``param_arrays`` and ``grad_arrays`` hold a list per parameter, with an array per context. A gradient may be None.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from mxnet import kvstore as stores
from mxnet.kvstore.base import is_distributed
from mxnet.ndarray import NDArray

Copies = Sequence[Sequence[Any]]

_LARGEST_FOR_LOCAL = 2**24  # elements. MXNet updates larger parameters per device, which shows in its state files.


def _create_kvstore(kvstore: Any, num_device: int, arg_params: Mapping[str, NDArray]) -> tuple[Any, bool]:
    """The store, or None where none is needed, and whether the optimizer runs in it."""
    if not isinstance(kvstore, str | stores.KVStoreBase | None):
        raise TypeError(f"kvstore must be a name such as 'device', a KVStore or None; got {kvstore!r}.")
    if not kvstore or (isinstance(kvstore, str) and num_device == 1 and not is_distributed(kvstore)):
        return None, False
    store = stores.create(kvstore) if isinstance(kvstore, str) else kvstore
    too_large = kvstore == "local" and any(array.size > _LARGEST_FOR_LOCAL for array in arg_params.values())
    wanted = os.environ.get("MXNET_UPDATE_ON_KVSTORE") != "0" and not too_large
    return store, wanted and store.is_capable(stores.KVStoreBase.OPTIMIZER)


def workers_per_update(kvstore: Any) -> int:
    """How many workers' gradients an update sums."""
    kind = "" if kvstore is None else kvstore.type
    return kvstore.num_workers if "dist" in kind and "_async" not in kind else 1


def _call(kvstore: Any, method: str, names: Sequence[str], values: Sequence[Any], outs: Copies) -> None:
    """One call for all keys, so that the store can send them together. A user's own store takes one key at a time."""
    if isinstance(kvstore, stores.KVStore):
        getattr(kvstore, method)(list(names), list(values), out=list(outs))
    else:
        for name, value, out in zip(names, values, outs, strict=True):
            getattr(kvstore, method)(name, value, out=out)


def _trained(grad_arrays: Copies, *columns: Sequence[Any]) -> list[list[Any]]:
    """The entries of each column whose parameter has a gradient."""
    return [
        [each for each, grads in zip(column, grad_arrays, strict=True) if grads[0] is not None] for column in columns
    ]


def _initialize_kvstore(
    kvstore: Any,
    param_arrays: Copies,
    arg_params: Mapping[str, NDArray],
    param_names: Sequence[str],
    update_on_kvstore: bool,
) -> None:
    """Start the store and every copy from the same values, wherever the optimizer runs."""
    _call(kvstore, "broadcast", param_names, [arg_params[name] for name in param_names], param_arrays)


def _update_params_on_kvstore(
    param_arrays: Copies, grad_arrays: Copies, kvstore: Any, param_names: Sequence[str]
) -> None:
    _call(kvstore, "pushpull", *_trained(grad_arrays, param_names, grad_arrays, param_arrays))


def _update_and_pull_others(
    param_arrays: Copies, grad_arrays: Copies, kvstore: Any, param_names: Sequence[str], not_pulled: Collection[str]
) -> None:
    """Update all parameters in the store, and copy all but those named in ``not_pulled`` back."""
    names, grads, weights = _trained(grad_arrays, param_names, grad_arrays, param_arrays)
    kvstore.push(names, grads)
    pulled = {name: copies for name, copies in zip(names, weights, strict=True) if name not in not_pulled}
    kvstore.pull(list(pulled), list(pulled.values()), ignore_sparse=False)


def _update_params(
    param_arrays: Copies,
    grad_arrays: Copies,
    updater: Any,
    num_device: int,
    kvstore: Any = None,
    param_names: Sequence[str] | None = None,
) -> None:
    """Update each copy, after the store has summed the gradients. Copy k of parameter i is ``i * num_device + k``."""
    if kvstore is not None:
        _call(kvstore, "pushpull", *_trained(grad_arrays, param_names or (), grad_arrays, grad_arrays))
    indices, grads, weights = _trained(grad_arrays, range(len(grad_arrays)), grad_arrays, param_arrays)
    for place in range(num_device) if indices else ():
        keys = [index * num_device + place for index in indices]
        updater(keys, [copies[place] for copies in grads], [copies[place] for copies in weights])
