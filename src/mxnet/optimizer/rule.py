"""The base of the built-in optimizers, which leaves them to say only how to start and how to step one parameter."""

from __future__ import annotations

import array
from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

from mxnet._core.imperative import eager
from mxnet._core.imperative.sparse_array import zeros_of
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE
from mxnet._core.registry import operators
from mxnet._frontend.stored_values import all_elements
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

    def at_rate(self, lr: float) -> Step:
        """Faster than ``_replace``, which counts for a model of many small parameters."""
        return Step(self.key, self.weight, self.grad, self.state, lr, self.wd, self.t)


def blank(weight: NDArray, stype: str = DENSE, shape: tuple[int, ...] | None = None) -> NDArray:
    """Zeros to accumulate in, like ``weight``."""
    return zeros_of(NDArray, stype, shape or weight.shape, weight._stored.dtype, weight.context)


def limit(bound: float | None) -> float:
    """A bound as the update operators take it: negative for none."""
    return bound or -1.0


def _float32(values: Sequence[float]) -> list[float]:
    return array.array("f", values).tolist()


def _listed(state: State) -> Sequence[NDArray]:
    return () if state is None else (state,) if isinstance(state, NDArray) else state


def update_in_place(operator: str, steps: list[Step], *options: float) -> None:
    """Run one of the in-place operators: once for all the dense gradients, and once for each sparse one."""
    if dense := [step for step in steps if step.grad._stype is DENSE]:
        _run_in_place(operator, dense, options)
    for step in steps:
        if step.grad._stype is not DENSE:
            _run_in_place(operator, [step], options)


def _run_in_place(operator: str, steps: list[Step], options: Sequence[float]) -> None:
    # The numbers change from step to step, so they go past the cache of parsed and checked calls.
    arrays = [each for step in steps for each in (step.weight, step.grad, *_listed(step.state))]
    call = eager.prepare(operators.find(operator), {"num_weights": len(steps)})
    lrs, wds = _float32([step.lr for step in steps]), _float32([step.wd for step in steps])
    keywords = {"num_weights": len(steps), "lrs": lrs, "wds": wds, "options": _float32(options)}
    eager.invoke(NDArray, call, arrays, keywords=keywords)


class UpdateRule(Optimizer):
    """A subclass defines ``create_state``, and ``_step`` or (for many parameters in one operator) ``_step_all``."""

    # Whether a row-sparse weight has row-sparse states, unless ``lazy_update`` is off. Saved states fix this.
    _has_sparse_states: ClassVar[bool] = False

    def _blank(self, weight: NDArray, shape: tuple[int, ...] | None = None) -> NDArray:
        follows = self._has_sparse_states and getattr(self, "lazy_update", True)
        return blank(weight, weight.stype if follows else DENSE, shape)

    def _is_lazy(self, step: Step) -> bool:
        """Whether ``_step`` takes this row-sparse gradient as it is, and changes only its rows."""
        return False

    def _prepared(self, step: Step) -> Step:
        """Every step but a lazy one is given dense arrays. The gradient's dense form lasts only as long as it."""
        weight, grad = step.weight, step.grad
        if grad._stype is DENSE and weight._stype is DENSE:
            return step
        if grad._stype == ROW_SPARSE and weight._stype != CSR and self._is_lazy(step):
            return step
        return step._replace(weight=all_elements(weight), grad=grad._dense(), state=all_elements(step.state))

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
        steps = map(Step._make, zip(index, weight, grad, state, lrs, wds, counts, strict=True))
        self._step_all(list(map(self._prepared, steps)))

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
            grads[place] = self._for_master(grads[place])
        self.update(indices, masters, grads, states)
        for place in halves:
            weights[place][:] = masters[place].astype(weights[place].dtype)

    def _overrides(self, method: str) -> bool:
        return getattr(getattr(self, method), "__func__", None) is not getattr(UpdateRule, method)

    def _takes_all_parameters(self) -> bool:
        return not self._overrides("update_multi_precision")
