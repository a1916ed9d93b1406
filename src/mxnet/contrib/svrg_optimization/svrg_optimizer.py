"""Optimizers with which a store keeps full gradients beside the weights. ``SVRGModule`` itself needs neither."""

from __future__ import annotations

import inspect
from typing import Any

from mxnet.ndarray import NDArray
from mxnet.optimizer import Optimizer, create, register


@register
class _AssignmentOptimizer(Optimizer):
    """Replaces the weight by the gradient, so that a store holds the sum of what was pushed."""

    def update(self, index: Any, weight: Any, grad: Any, state: Any) -> None:
        weight[:] = grad


@register
class _SVRGOptimizer(Optimizer):
    """Assigns to the keys whose names end in ``_full``, and updates all others with another optimizer.

    Parameters
    ----------
    default_optimizer
        That optimizer, or its name. It becomes ``default_opt``, which is where to change a setting later.
    **kwargs
        The arguments of an optimizer that is given by name.
    """

    def __init__(self, default_optimizer: str | Optimizer, **kwargs: Any) -> None:
        common = inspect.signature(Optimizer).parameters
        super().__init__(**{name: value for name, value in kwargs.items() if name in common})
        is_name = isinstance(default_optimizer, str)
        self.default_opt: Any = create(str(default_optimizer), **kwargs) if is_name else default_optimizer
        self.aux_opt = _AssignmentOptimizer()

    def _optimizer_of(self, index: Any) -> Optimizer:
        return self.aux_opt if str(self.idx2name.get(index, index)).endswith("_full") else self.default_opt

    def create_state(self, index: Any, weight: NDArray) -> Any:
        return self._optimizer_of(index).create_state(index, weight)

    def update(self, index: Any, weight: Any, grad: Any, state: Any) -> None:
        self._optimizer_of(index).update(index, weight, grad, state)
