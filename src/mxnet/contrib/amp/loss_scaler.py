"""Finds the largest factor for the loss at which its gradients stay finite."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from mxnet import autograd, ndarray
from mxnet._core.errors import warn
from mxnet._frontend.stored_values import stored_values
from mxnet.context import Context
from mxnet.gluon.parameter import Parameter
from mxnet.ndarray import NDArray

_LEAST_SCALE = 2.0**-24


def _are_finite(gradients: Iterable[NDArray]) -> bool:
    by_context: dict[Context, list[NDArray]] = {}
    for gradient in gradients:
        by_context.setdefault(gradient.context, []).append(stored_values(gradient).as_nd_ndarray())
    with autograd.pause():
        flags = [ndarray.multi_all_finite(*group, num_arrays=len(group)) for group in by_context.values()]
    return all(flag.asscalar() for flag in flags)


def _overflowed(params: Iterable[Parameter]) -> bool:
    return not _are_finite(grad for param in params if param.grad_req != "null" for grad in param.list_grad())


class LossScaler:
    """Starts at 2**16, halves after an overflow, and doubles, up to 2**24, after 2,000 steps without one.

    As in MXNet, a new scale is first used in the second step after the one that called for it.
    """

    def __init__(self) -> None:
        self._loss_scale = self._next_loss_scale = 2.0**16
        self._max_loss_scale = 2.0**24
        self._scale_seq_len = 2000
        self._unskipped = 0

    @property
    def loss_scale(self) -> float:
        """What ``scale_loss`` multiplies by now."""
        return self._loss_scale

    def has_overflow(self, params: Iterable[Parameter]) -> bool:
        """Whether a gradient of the Gluon parameters ``params`` holds an infinity or a NaN.

        Each call counts as a step, and adapts the scale.
        """
        return self._adapt(not _overflowed(params))

    def _adapt(self, finite: bool) -> bool:
        self._unskipped = (self._unskipped + 1) % self._scale_seq_len if finite else 0
        factor = 0.5 if not finite else 1 if self._unskipped else 2
        scale = self._loss_scale = self._next_loss_scale
        self._next_loss_scale = min(max(scale * factor, _LEAST_SCALE), self._max_loss_scale)
        if not finite and scale == _LEAST_SCALE:
            warn("amp: the gradients are not finite at any loss scale, so every step is skipped. Look for NaN losses.")
        return not finite

    def drops_step(self, params: Sequence[Parameter], on_any_worker: Callable[[bool], bool]) -> bool:
        """For the Trainer: whether this step's gradients overflowed, in which case they count as used.

        Parameters
        ----------
        params
            The Trainer's parameters. Only those with a gradient from the latest backward pass are looked at.
        on_any_worker
            Takes this worker's answer, and returns whether that of any worker is True.
        """
        # An infinity in a gradient that no later pass writes must not stop all later steps.
        trained = [param for param in params if param.grad_req != "null"]
        reached = [param for param in trained if any(weight._fresh_grad for weight in param._copies())]
        if not self._adapt(not on_any_worker(_overflowed(reached))):
            return False
        for param in reached:
            for weight in param._copies():
                weight._fresh_grad = False
        return True
