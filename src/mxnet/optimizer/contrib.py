"""Optimizers that MXNet counts as experimental."""

from __future__ import annotations

from typing import Any

from mxnet import ndarray as nd
from mxnet.ndarray import NDArray
from mxnet.optimizer.base import Index, State, register
from mxnet.optimizer.rule import Step, UpdateRule

__all__ = ["GroupAdaGrad"]


@register
class GroupAdaGrad(UpdateRule):
    """AdaGrad with one history for each row of a matrix, as suits embeddings. It has no weight decay.

    Every parameter must have two axes. With ``g`` the rescaled and clipped gradient::

        history += mean(g², axis=1, keepdims=True)
        weight -= lr * g / sqrt(history + eps)

    Parameters
    ----------
    eps
        Keeps the divisor above 0.
    **kwargs
        The options of ``Optimizer``, except ``wd``.
    """

    _has_sparse_states = True

    def __init__(self, eps: float = 1e-5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.float_stable_eps = eps

    def create_state(self, index: Index, weight: NDArray) -> State:
        if weight.ndim != 2:
            raise AssertionError(f"GroupAdaGrad updates matrices, but parameter {index} has shape {weight.shape}.")
        return self._blank(weight, (weight.shape[0], 1))

    def _is_lazy(self, step: Step) -> bool:
        return True

    def _step_all(self, steps: list[Step]) -> None:
        for step in steps:  # PyTorch cannot take the means of the rows of many matrices at once
            self._step_rows(step)

    def _step_rows(self, step: Step) -> None:
        options = self._common(step)
        if options.pop("wd"):
            raise AssertionError(f"GroupAdaGrad has no weight decay, but parameter {step.key} has wd={step.wd}.")
        nd.contrib.group_adagrad_update(step.weight, step.grad, step.state, epsilon=self.float_stable_eps, **options)
