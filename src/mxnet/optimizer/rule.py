"""The base of the built-in optimizers, which leaves them to say only how to start and how to step one parameter."""

from __future__ import annotations

import array
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.imperative import eager
from mxnet._core.registry import operators
from mxnet.ndarray import NDArray
from mxnet.optimizer.base import Index, Optimizer, State


class Step(NamedTuple):
    """One parameter's update."""

    key: Index
    weight: NDArray
    grad: NDArray
    state: State
    lr: float
    wd: float
    t: int  # the parameter's number of updates, this one included


def blank(weight: NDArray) -> NDArray:
    """Zeros to accumulate in, like ``weight``."""
    return nd.zeros(weight.shape, weight.context, dtype=weight.dtype)


def limit(bound: float | None) -> float:
    """A bound as the update operators take it: negative for none."""
    return bound or -1.0


def _float32(values: Sequence[float]) -> list[float]:
    return array.array("f", values).tolist()


def update_in_place(operator: str, arrays: list[NDArray], steps: list[Step], lrs: list[float], *options: float) -> None:
    """Run one of the in-place operators for many weights.

    Its numbers change from step to step, so they go past the cache of parsed and checked calls.
    """
    call = eager.prepare(operators.find(operator), {"num_weights": len(steps)})
    wds = _float32([step.wd for step in steps])
    keywords = {"num_weights": len(steps), "lrs": _float32(lrs), "wds": wds, "options": _float32(options)}
    eager.invoke(NDArray, call, arrays, keywords=keywords)


class UpdateRule(Optimizer):
    """A subclass defines ``create_state``, and ``_step`` or (for many parameters in one operator) ``_step_all``."""

    def _step(self, step: Step) -> None:
        raise NotImplementedError

    def _step_all(self, steps: list[Step]) -> None:
        for step in steps:
            self._step(step)

    def _common(self, step: Step) -> dict[str, Any]:
        """The arguments that most update operators share."""
        return {
            "out": step.weight,
            "lr": step.lr,
            "wd": step.wd,
            "rescale_grad": self.rescale_grad,
            "clip_gradient": limit(self.clip_gradient),
        }

    def _gradient(self, step: Step, decayed: bool = False) -> NDArray:
        """A new array with the rescaled gradient, then the weight decay if asked for, then clipped."""
        grad = step.grad * self.rescale_grad
        if decayed:
            grad += step.weight * step.wd
        bound = limit(self.clip_gradient)
        return grad if bound < 0 else grad.clip(-bound, bound)

    def update(self, index: Index, weight: Any, grad: Any, state: State) -> None:
        """Change ``weight`` and ``state`` in place, by one step. The four arguments may be lists."""
        self._update_count(index)
        if isinstance(index, list | tuple):
            lrs, wds = self._get_lrs(index), self._get_wds(index)
        else:
            lrs, wds = [self._get_lr(index)], [self._get_wd(index)]
            index, weight, grad, state = [index], [weight], [grad], [state]
        counts = [self._index_update_count[one] for one in index]
        self._step_all(list(map(Step._make, zip(index, weight, grad, state, lrs, wds, counts, strict=True))))

    def update_multi_precision(self, index: Index, weight: Any, grad: Any, state: State) -> None:
        """Like ``update``, for a state from ``create_state_multi_precision``."""
        if not isinstance(index, list | tuple):
            super().update_multi_precision(index, weight, grad, state)
        elif self._overrides("update") or self._overrides("_get_lr") or self._overrides("_get_wd"):
            # A program's own version of these expects one parameter at a time.
            for one in zip(index, weight, grad, state, strict=True):
                super().update_multi_precision(*one)
        elif self.multi_precision:
            self._update_masters(index, weight, grad, state)
        else:
            self.update(index, weight, grad, state)

    def _update_masters(
        self, indices: Sequence[Index], weights: Sequence[NDArray], grads: Sequence[NDArray], states: Sequence[State]
    ) -> None:
        masters, grads, states = list(weights), list(grads), list(states)
        halves = [place for place, weight in enumerate(weights) if self._has_master(weight)]
        for place in halves:
            masters[place], states[place] = self._split_master(states[place])
            grads[place] = grads[place].astype(np.float32)
        self.update(indices, masters, grads, states)
        for place in halves:
            weights[place][:] = masters[place].astype(weights[place].dtype)

    def _overrides(self, method: str) -> bool:
        return getattr(getattr(self, method), "__func__", None) is not getattr(UpdateRule, method)

    def _takes_all_parameters(self) -> bool:
        return not self._overrides("update_multi_precision")
