"""What every optimizer shares: its registry, update counts, and each parameter's learning rate and weight decay.

Saved states hold optimizers, so instance attributes keep the names they have in MXNet 1.9.1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from mxnet._core.errors import warn
from mxnet.lr_scheduler import effect_of_base_lr
from mxnet.ndarray import NDArray

Index = Any  # a parameter's number or name
State = Any  # None, an array, or a tuple of states


def is_half(array: NDArray) -> bool:
    """Whether the array is float16 or bfloat16."""
    return np.dtype(array.dtype).itemsize == 2


class Optimizer:
    """The base of all optimizers. A subclass defines ``create_state`` and ``update``.

    Parameters
    ----------
    rescale_grad
        Multiplies each gradient; usually one over the batch size.
    param_idx2name
        The name of each index. Named parameters decay only if they end in ``_weight`` or ``_gamma``.
    wd
        The weight decay.
    clip_gradient
        Limits each element of a gradient to this magnitude.
    learning_rate
        0.01 by default. With ``lr_scheduler``, it replaces the schedule's ``base_lr``. A warm-up,
        ``PolyScheduler`` and ``CosineScheduler`` keep to the ``base_lr`` that they were made with.
    lr_scheduler
        Gives the learning rate from the number of updates.
    sym
        A symbol whose arguments may carry ``lr_mult`` and ``wd_mult``.
    begin_num_update
        The number of updates to start counting from.
    multi_precision
        Update a float32 copy of each 16-bit parameter, and round the parameter from it.
    param_dict
        The Gluon parameter of each index, for its ``lr_mult`` and ``wd_mult``.
    """

    opt_registry: ClassVar[dict[str, type[Optimizer]]] = {}

    _decaying_names: ClassVar[tuple[str, ...]] = ("_weight", "_gamma")
    # Where the float32 copy stands in the pair that a 16-bit parameter has as its state. Saved states fix this.
    _master_place: ClassVar[int] = 0
    # The attributes that updates change, besides the counts. A Module saves them with the states.
    _progress_fields: ClassVar[tuple[str, ...]] = ()

    def __init__(
        self,
        rescale_grad: float = 1.0,
        param_idx2name: dict[Index, str] | None = None,
        wd: float = 0.0,
        clip_gradient: float | None = None,
        learning_rate: float | None = None,
        lr_scheduler: Any = None,
        sym: Any = None,
        begin_num_update: int = 0,
        multi_precision: bool = False,
        param_dict: dict[Index, Any] | None = None,
    ) -> None:
        if not isinstance(param_idx2name, dict | None):
            raise AssertionError(f"param_idx2name must be a dict from indices to names, got {param_idx2name!r}.")
        self.rescale_grad = rescale_grad
        self.clip_gradient = clip_gradient
        self.wd = wd
        self.multi_precision = multi_precision
        self.allow_np_array = False
        self.aggregate_num = 0  # above 0, ``update_multi_precision`` is given lists of up to that many parameters

        self.lr_scheduler = lr_scheduler
        self.lr: Any = 0.01 if learning_rate is None and lr_scheduler is None else learning_rate
        if lr_scheduler is not None and learning_rate is not None:
            if effect := effect_of_base_lr(lr_scheduler, learning_rate):
                warn(f"{type(self).__name__}'s learning_rate ({learning_rate}) {effect}. Give both the same value.")
            if lr_scheduler.base_lr != learning_rate:
                lr_scheduler.base_lr = learning_rate

        self.begin_num_update = self.num_update = begin_num_update
        self._index_update_count: dict[Index, int] = {}
        self._all_index_update_counts = {0: self._index_update_count}

        self.param_dict = param_dict or {}
        self.idx2name = dict(param_idx2name or {})
        self.sym_info: tuple[Any, ...] = () if sym is None else (sym.attr_dict(), sym.list_arguments())
        self.lr_mult: dict[Index, float] = {}
        self.wd_mult: dict[Index, float] = {}
        self.set_lr_mult({})
        self.set_wd_mult({})

    @staticmethod
    def register(klass: Any) -> Any:
        """Make a subclass available to ``create`` under its name, in any case. Use it as a decorator."""
        if not isinstance(klass, type):
            raise AssertionError(f"Only a class can be registered as an optimizer, got {klass!r}.")
        name = klass.__name__.lower()
        if earlier := Optimizer.opt_registry.get(name):
            warn(f"The optimizer name '{name}' now means {klass!r}, overriding {earlier!r}.")
        Optimizer.opt_registry[name] = klass
        return klass

    @staticmethod
    def create_optimizer(name: str, **kwargs: Any) -> Optimizer:
        """Make the optimizer that is registered as ``name``."""
        klass = Optimizer.opt_registry.get(str(name).lower())
        if klass is None:
            raise ValueError(f"Cannot find optimizer {name}. Use one of {', '.join(sorted(Optimizer.opt_registry))}.")
        return klass(**kwargs)

    def create_state(self, index: Index, weight: NDArray) -> State:
        """Return what ``update`` keeps between steps for one parameter, such as its momentum."""
        return None

    def update(self, index: Index, weight: Any, grad: Any, state: State) -> None:
        """Change ``weight`` and ``state`` in place, by one step."""
        raise NotImplementedError(f"{type(self).__name__} must define update(index, weight, grad, state).")

    def create_state_multi_precision(self, index: Index, weight: NDArray) -> State:
        """Like ``create_state``, paired with a float32 copy of the weight where ``multi_precision`` applies."""
        if self._has_master(weight):
            master = weight.astype(np.float32)
            state = self.create_state(index, master)
            return (state, master) if self._master_place else (master, state)
        if is_half(weight):
            warn("An optimizer that works in 16 bits loses small updates. Pass it multi_precision=True.")
        return self.create_state(index, weight)

    def update_multi_precision(self, index: Index, weight: Any, grad: Any, state: State) -> None:
        """Like ``update``, for a state from ``create_state_multi_precision``."""
        if self._has_master(weight):
            master, state = self._split_master(state)
            self.update(index, master, grad.astype(np.float32), state)
            weight[:] = master.astype(weight.dtype)
        else:
            self.update(index, weight, grad, state)

    def _has_master(self, weight: NDArray) -> bool:
        return self.multi_precision and is_half(weight)

    def _split_master(self, state: State) -> tuple[NDArray, State]:
        return state[self._master_place], state[1 - self._master_place]

    def _takes_all_parameters(self) -> bool:
        """Whether ``update_multi_precision`` takes lists of any length and of mixed dtypes."""
        return False

    @property
    def learning_rate(self) -> float:
        """The learning rate in force."""
        return self.lr if self.lr_scheduler is None else self.lr_scheduler(self.num_update)

    def set_learning_rate(self, lr: float) -> None:
        """Set the learning rate of an optimizer that has no schedule."""
        if self.lr_scheduler is not None:
            raise UserWarning("The lr_scheduler decides this optimizer's learning rate. Change or remove the schedule.")
        self.lr = lr

    def set_lr_scale(self, args_lrscale: Any) -> None:
        """Refuse, as MXNet does: ``set_lr_mult`` has replaced this."""
        raise DeprecationWarning("set_lr_scale is gone. Use set_lr_mult.")

    def set_lr_mult(self, args_lr_mult: dict[Index, float]) -> None:
        """Set multipliers of the learning rate, by index or by name. They win over those of ``sym``."""
        self.lr_mult = self._from_symbol("__lr_mult__") | dict(args_lr_mult)

    def set_wd_mult(self, args_wd_mult: dict[Index, float]) -> None:
        """Set multipliers of the weight decay, by index or by name. They win over those of ``sym``."""
        exempt = {name: 0.0 for name in self.idx2name.values() if not name.endswith(self._decaying_names)}
        self.wd_mult = exempt | self._from_symbol("__wd_mult__") | dict(args_wd_mult)

    def _from_symbol(self, key: str) -> dict[Index, float]:
        attributes, names = self.sym_info or ({}, [])
        return {name: float(attributes[name][key]) for name in names if key in attributes.get(name, ())}

    def _multiplier(self, index: Index, kind: str) -> float:
        parameter = self.param_dict.get(index)
        if parameter is not None:
            return getattr(parameter, kind)
        table = getattr(self, kind)
        return table.get(index, table.get(self.idx2name.get(index), 1.0))

    def _get_lrs(self, indices: Sequence[Index]) -> list[float]:
        rate = self.learning_rate
        return [rate * self._multiplier(index, "lr_mult") for index in indices]

    def _get_lr(self, index: Index) -> float:
        return self._get_lrs([index])[0]

    def _get_wds(self, indices: Sequence[Index]) -> list[float]:
        return [self.wd * self._multiplier(index, "wd_mult") for index in indices]

    def _get_wd(self, index: Index) -> float:
        return self._get_wds([index])[0]

    def _set_current_context(self, device_id: int) -> None:
        """Count for this device from here on: each copy of a parameter has its own number of updates."""
        self._index_update_count = self._all_index_update_counts.setdefault(device_id, {})

    def _update_count(self, index: Index) -> None:
        counts = self._index_update_count
        for one in index if isinstance(index, list | tuple) else (index,):
            counts[one] = count = counts.get(one, self.begin_num_update) + 1
            if count > self.num_update:
                self.num_update = count

    def __getstate__(self) -> dict[str, Any]:
        # Parameters belong to the model, which is saved apart.
        return {name: value for name, value in vars(self).items() if name != "param_dict"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, param_dict={})


register = Optimizer.register
create = Optimizer.create_optimizer
