"""Optimizers that MXNet counts as experimental."""

from __future__ import annotations

from typing import Any

from mxnet import ndarray as nd
from mxnet._core.kernels import layerwise
from mxnet._core.kernels.sparse.formats import DENSE
from mxnet._core.kernels.tensor_lists import batches, numbers
from mxnet.ndarray import NDArray
from mxnet.optimizer.base import Index, State, register
from mxnet.optimizer.rule import Step, UpdateRule, limit

__all__ = ["GroupAdaGrad"]


def _joins_a_batch(step: Step) -> bool:
    """Whether this is a valid dense step on a GPU. The operator takes the others, and names what is wrong."""
    arrays = step.weight, step.grad, step.state
    if step.weight._stored.is_cpu or not all(isinstance(each, NDArray) and each._stype is DENSE for each in arrays):
        return False
    shape = step.weight.shape
    fits = len(shape) == 2 and 0 not in shape and (step.grad.shape, step.state.shape) == (shape, (shape[0], 1))
    return fits and step.weight._t.is_floating_point() and len({(each._t.dtype, each._ctx) for each in arrays}) == 1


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
        together = []
        for step in steps:
            if step.wd:
                raise AssertionError(f"GroupAdaGrad has no weight decay, but parameter {step.key} has wd={step.wd}.")
            if _joins_a_batch(step):
                together.append(step)
            else:
                self._step_rows(step)
        options = self.rescale_grad, limit(self.clip_gradient), self.float_stable_eps
        for places in batches([step.weight._t for step in together]):
            batch = [together[place] for place in places]
            weights, grads, histories = zip(
                *((each.weight._t, each.grad._t, each.state._t) for each in batch), strict=True
            )
            layerwise.group_adagrad(weights, grads, histories, numbers([each.lr for each in batch]), *options)

    def _step_rows(self, step: Step) -> None:
        options = self._common(step)
        del options["wd"]
        nd.contrib.group_adagrad_update(step.weight, step.grad, step.state, epsilon=self.float_stable_eps, **options)
