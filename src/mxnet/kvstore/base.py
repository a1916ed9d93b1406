"""The interface of a key-value store, and the making of one by name."""

from __future__ import annotations

from typing import Any, ClassVar, TypeVar

from mxnet._core.errors import NotBuiltError, warn
from mxnet._unbuilt.advice import ASYNCHRONOUS_STORES, PLUGIN_STORES
from mxnet.base import _as_list

_Store = TypeVar("_Store", bound="type[KVStoreBase]")


class KVStoreBase:
    """What ``Trainer`` and ``Module`` need of a store. Subclass it and ``register`` the subclass to add your own."""

    OPTIMIZER = "optimizer"
    kv_registry: ClassVar[dict[str, Any]] = {}

    def _undefined(self, name: str) -> NotImplementedError:
        return NotImplementedError(f"{self.__class__.__name__} does not define {name}.")

    def broadcast(self, key: Any, value: Any, out: Any, priority: int = 0) -> None:
        """Copy the first worker's ``value`` into ``out`` on every worker.

        Parameters
        ----------
        key
            An int or a string that names the value.
        value, out
            An NDArray, and an NDArray or a list of them to overwrite.
        priority
            A hint of urgency, which the built-in stores ignore.
        """
        raise self._undefined("broadcast")

    def pushpull(self, key: Any, value: Any, out: Any = None, priority: int = 0) -> None:
        """Sum ``value`` over devices and workers, into ``out`` or else in place.

        Parameters
        ----------
        key
            An int or a string that names the value.
        value, out
            Each an NDArray, or a list with one per device.
        priority
            A hint of urgency, which the built-in stores ignore.
        """
        raise self._undefined("pushpull")

    def set_optimizer(self, optimizer: Any) -> None:
        """Treat what is pushed as gradients, with which ``optimizer`` updates the stored values."""
        raise self._undefined("set_optimizer")

    def is_capable(self, capability: str) -> bool:
        """Whether the store has ``capability``. The only one is 'optimizer': that ``set_optimizer`` works."""
        raise self._undefined("is_capable")

    def save_optimizer_states(self, fname: Any, dump_optimizer: bool = False) -> None:
        """Write the optimizer's states to the file ``fname`` and, with ``dump_optimizer``, the optimizer too."""
        raise self._undefined("save_optimizer_states")

    def load_optimizer_states(self, fname: Any) -> None:
        """Go on from ``fname``, a file of ``save_optimizer_states``."""
        raise self._undefined("load_optimizer_states")

    @property
    def type(self) -> str:
        """The store's kind."""
        raise self._undefined("type")

    @property
    def rank(self) -> int:
        """This worker's number, from 0."""
        raise self._undefined("rank")

    @property
    def num_workers(self) -> int:
        """How many processes train together."""
        raise self._undefined("num_workers")

    @staticmethod
    def register(klass: _Store) -> _Store:
        """A decorator that makes the subclass ``klass`` available to ``create`` under its name, in any case."""
        name = klass.__name__.lower()
        if earlier := KVStoreBase.kv_registry.get(name):
            warn(f"The kvstore name '{name}' now means {klass!r}, overriding {earlier!r}.")
        KVStoreBase.kv_registry[name] = klass
        return klass


def check_capability(capability: str) -> None:
    if capability.lower() != KVStoreBase.OPTIMIZER:
        raise ValueError(f"Unknown capability {capability!r}. The only one is 'optimizer'.")


@KVStoreBase.register
class TestStore(KVStoreBase):
    """The least that a store can be: it keeps nothing, and takes one key per call."""

    type: Any = "teststore"
    rank: Any = 0
    num_workers: Any = 1

    def broadcast(self, key: Any, value: Any, out: Any, priority: int = 0) -> None:
        for target in _as_list(out):
            target[:] = value

    def pushpull(self, key: Any, value: Any, out: Any = None, priority: int = 0) -> None:
        first, *others = _as_list(value)
        total = sum((each.as_in_context(first.context) for each in others), first)
        self.broadcast(key, total, value if out is None else out)

    @staticmethod
    def is_capable(capability: str) -> bool:
        check_capability(capability)
        return False


def is_distributed(name: str) -> bool:
    return any(word in name.lower() for word in ("dist", "horovod", "byteps"))


def create(name: str = "local") -> Any:
    """A new store. Registered names work too.

    'local' sums on the CPU, and 'device' and 'nccl' on the first device. 'dist_sync' and 'dist_device_sync' sum over
    all workers too, and the first of them waits until the workers have met.

    ``name`` is one of these kinds, in upper or lower case.

    Examples
    --------
    >>> store, out = mx.kv.create("local"), mx.nd.zeros(2)
    >>> store.init("w", mx.nd.zeros(2))
    >>> store.push("w", [mx.nd.array([1, 2]), mx.nd.array([10, 20])])
    >>> store.pull("w", out)
    >>> out.asnumpy().tolist()
    [11.0, 22.0]
    """
    from mxnet.kvstore.kvstore import KVStore

    if not isinstance(name, str):
        raise TypeError(f"A kvstore's name must be a string such as 'device', got {name!r}.")
    if registered := KVStoreBase.kv_registry.get(name.lower()):
        return registered()
    if is_distributed(name):
        return _for_workers(name.lower())
    if not any(word in name.lower() for word in ("local", "device", "nccl")):
        warn(f"Unknown kvstore {name!r}: it acts as 'local'. The kinds are 'local', 'device' and 'nccl'.")
    return KVStore(name.lower())


def _for_workers(name: str) -> KVStoreBase:
    from mxnet._core.distributed import environment, workers
    from mxnet.kvstore.distributed import DistributedStore
    from mxnet.kvstore.kvstore import KVStore

    if "async" in name:
        raise NotBuiltError(f"The kvstore '{name}'", ASYNCHRONOUS_STORES.advice)
    if "dist" not in name:
        raise NotBuiltError(f"The kvstore '{name}'", PLUGIN_STORES.advice)
    if (job := workers.current()) is not None:
        return DistributedStore(name, job)
    if not environment.is_launched():
        warn(f"The kvstore '{name}' has this process as its only worker. Start more with `regluon run --workers N`.")
    return KVStore(name)
