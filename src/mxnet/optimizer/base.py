"""What every optimizer shares: its registry, update counts, and each parameter's learning rate and weight decay.

Saved states hold optimizers, so instance attributes keep the names they have in MXNet 1.9.1.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet.lr_scheduler import effect_of_base_lr
from mxnet.ndarray import NDArray
from mxnet.optimizer._docs import OPTIONS, UPDATE
from mxnet.util import is_np_array

Index = Any  # a parameter's number or name
State = Any  # None, an array, or a tuple of states


def is_half(array: NDArray) -> bool:
    """Whether the array is float16 or bfloat16."""
    return np.dtype(array.dtype).itemsize == 2


@fill_doc(options=OPTIONS)
class Optimizer:
    """The base of all optimizers. A subclass defines ``create_state`` and ``update``.

    A program usually hands one to ``gluon.Trainer`` or ``Module.fit``, which keep the states and call ``update``.

    Parameters
    ----------
    {options}

    Examples
    --------
    >>> class Plain(mx.optimizer.Optimizer):
    ...     def update(self, index, weight, grad, state):
    ...         weight -= self.learning_rate * grad
    >>> weight = mx.nd.array([1, 2])
    >>> Plain(learning_rate=0.5).update(0, weight, mx.nd.array([2, 2]), None)
    >>> weight.asnumpy().tolist()
    [0.0, 1.0]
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
        self.allow_np_array = is_np_array()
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
        """Make the class ``klass`` available to ``create`` under its name, in any case. Use it as a decorator."""
        if not isinstance(klass, type):
            raise AssertionError(f"Only a class can be registered as an optimizer, got {klass!r}.")
        name = klass.__name__.lower()
        if earlier := Optimizer.opt_registry.get(name):
            warn(f"The optimizer name '{name}' now means {klass!r}, overriding {earlier!r}.")
        Optimizer.opt_registry[name] = klass
        return klass

    @staticmethod
    def create_optimizer(name: str, **kwargs: Any) -> Optimizer:
        """Make the optimizer that is registered as ``name``, in any case. The keywords go to its class.

        Examples
        --------
        >>> mx.optimizer.create("sgd", learning_rate=0.1, momentum=0.9).learning_rate
        0.1
        """
        klass = Optimizer.opt_registry.get(str(name).lower())
        if klass is None:
            raise ValueError(f"Cannot find optimizer {name}. Use one of {', '.join(sorted(Optimizer.opt_registry))}.")
        return klass(**kwargs)

    def create_state(self, index: Index, weight: NDArray) -> State:
        """Return what ``update`` keeps between steps for one parameter, such as its momentum.

        ``index`` is the parameter's number or name, and ``weight`` its array. A state is None, an array or a tuple of
        states.
        """
        return None

    @fill_doc(update=UPDATE)
    def update(self, index: Index, weight: Any, grad: Any, state: State) -> None:
        """Change ``weight`` and ``state`` in place, by one step.

        Most built-in optimizers also take a list for each argument.

        Parameters
        ----------
        {update}
        """
        raise NotImplementedError(f"{type(self).__name__} must define update(index, weight, grad, state).")

    def create_state_multi_precision(self, index: Index, weight: NDArray) -> State:
        """Like ``create_state``, paired with a float32 copy of the weight where ``multi_precision`` applies.

        ``index`` is the parameter's number or name. A 16-bit ``weight`` without ``multi_precision`` gives a warning.
        """
        if self._has_master(weight):
            master = weight.astype(np.float32)
            state = self.create_state(index, master)
            return (state, master) if self._master_place else (master, state)
        if is_half(weight):
            warn("An optimizer that works in 16 bits loses small updates. Pass it multi_precision=True.")
        return self.create_state(index, weight)

    @fill_doc(update=UPDATE)
    def update_multi_precision(self, index: Index, weight: Any, grad: Any, state: State) -> None:
        """Like ``update``, for a state from ``create_state_multi_precision``.

        Parameters
        ----------
        {update}
        """
        if self._has_master(weight):
            master, state = self._split_master(state)
            self.update(index, master, self._for_master(grad), state)
            weight[:] = master.astype(weight.dtype)
        else:
            self.update(index, weight, grad, state)

    def _has_master(self, weight: NDArray) -> bool:
        return self.multi_precision and is_half(weight)

    def _for_master(self, grad: NDArray) -> NDArray:
        return grad.astype(np.float32)

    def _split_master(self, state: State) -> tuple[NDArray, State]:
        return state[self._master_place], state[1 - self._master_place]

    def _takes_all_parameters(self) -> bool:
        """Whether ``update_multi_precision`` takes lists of any length and of mixed dtypes."""
        return False

    @property
    def learning_rate(self) -> float:
        """The learning rate in force: with a schedule, its value at ``num_update``. ``lr_mult`` is not included."""
        return self.lr if self.lr_scheduler is None else self.lr_scheduler(self.num_update)

    def set_learning_rate(self, lr: float) -> None:
        """Use the learning rate ``lr`` from now on. An optimizer that has a schedule raises ``UserWarning``."""
        if self.lr_scheduler is not None:
            raise UserWarning("The lr_scheduler decides this optimizer's learning rate. Change or remove the schedule.")
        self.lr = lr

    def set_lr_scale(self, args_lrscale: Any) -> None:
        """Raise ``DeprecationWarning``, as MXNet does. Pass ``args_lrscale`` to ``set_lr_mult`` instead."""
        raise DeprecationWarning("set_lr_scale is gone. Use set_lr_mult.")

    def set_lr_mult(self, args_lr_mult: dict[Index, float]) -> None:
        """Replace the multipliers of the learning rate with ``args_lr_mult``, a dict by index or by name.

        They win over those of ``sym``. A parameter in ``param_dict`` keeps to its own ``lr_mult``.
        """
        self.lr_mult = self._from_symbol("__lr_mult__") | dict(args_lr_mult)

    def set_wd_mult(self, args_wd_mult: dict[Index, float]) -> None:
        """Replace the multipliers of the weight decay with ``args_wd_mult``, a dict by index or by name.

        They win over those of ``sym``, and over the 0 that a bias has by its name. A parameter in ``param_dict`` keeps
        to its own ``wd_mult``.
        """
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
