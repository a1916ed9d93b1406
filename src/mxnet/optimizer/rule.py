"""The base of the built-in optimizers, which leaves them to say only how to start and how to take a step."""

from __future__ import annotations

import array
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np

from mxnet._core import dtypes, profiling
from mxnet._core.errors import MXNetError
from mxnet._core.imperative import eager
from mxnet._core.imperative.sparse_array import zeros_of
from mxnet._core.kernels.sparse.formats import CSR, DENSE, ROW_SPARSE
from mxnet._core.kernels.tensor_lists import Numbers, TensorList, batches, numbers, write_all
from mxnet._core.kernels.updates import Operand, clipped
from mxnet._core.modes import thread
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
    coefficients: tuple[float, ...] = ()  # further numbers that a formula needs for each parameter

    def at_rate(self, lr: float) -> Step:
        """Faster than ``_replace``, which counts for a model of many small parameters."""
        return _step_of((*self[:4], lr, *self[5:]))


_step_of = functools.partial(tuple.__new__, Step)  # of all its fields, without a call of Python code


class Steps(NamedTuple):
    """The updates of a batch of dense parameters, in a form that a formula can treat as one."""

    weight: Operand
    grad: Operand
    states: list[Operand]  # without those that are None
    lr: Numbers
    wd: Numbers
    t: Numbers
    members: list[Step]


def blank(weight: NDArray, stype: str = DENSE, shape: tuple[int, ...] | None = None) -> NDArray:
    """Zeros to accumulate in, like ``weight``."""
    return zeros_of(NDArray, stype, shape or weight.shape, weight._stored.dtype, weight.context)


def limit(bound: float | None) -> float:
    """A bound as the update operators take it: negative for none."""
    return bound or -1.0


def _float32(values: Sequence[float]) -> list[float]:
    return array.array("f", values).tolist()


def single_precision(value: Numbers) -> Numbers:
    """Rounded as an operator's attribute is."""
    return numbers(_float32(np.ravel(value).tolist()))


def _listed(state: State) -> Sequence[NDArray]:
    if isinstance(state, NDArray):
        return (state,)
    return () if state is None else [each for each in state if each is not None]


def mapped(function: Callable[..., Any], *columns: Sequence[NDArray]) -> list[NDArray]:
    """``function`` of each row of arrays. Dense rows go through it together, as a ``TensorList`` for each column."""
    rows = list(zip(*columns, strict=True))
    results = {place: function(*row) for place, row in enumerate(rows) if any(each._stype is not DENSE for each in row)}
    dense = [place for place in range(len(rows)) if place not in results]
    for batch in batches([rows[place][0]._t for place in dense]):
        places = [dense[each] for each in batch]
        tensors = function(*(TensorList([column[place]._t for place in places]) for column in columns)).tensors
        for place, tensor in zip(places, tensors, strict=True):
            results[place] = NDArray._wrap(tensor, rows[place][0]._ctx)
    return [results[place] for place in range(len(rows))]


def _batched(steps: list[Step], optimizer: str) -> Iterator[Steps]:
    by_width: dict[int, list[tuple[Step, list[Operand]]]] = {}
    for step in steps:
        arrays = step.weight, step.grad, *_listed(step.state)
        kinds = [(each._t.shape, each._t.dtype, each._ctx) for each in arrays]
        if kinds.count(kinds[0]) < len(kinds) or not kinds[0][1].is_floating_point:
            found = ", ".join(f"{tuple(shape)} {dtypes.NAMES[dtype]} on {ctx}" for shape, dtype, ctx in kinds)
            raise MXNetError(
                f"{optimizer} needs the weight, gradient and states of parameter {step.key} to have one shape, one "
                f"floating-point dtype and one context, got {found}. Check that they belong together."
            )
        by_width.setdefault(len(arrays), []).append((step, [each._t for each in arrays]))
    for rows in by_width.values():
        for places in batches([tensors[0] for _, tensors in rows]):
            members = [rows[place][0] for place in places]
            weight, grad, *states = map(TensorList, zip(*(rows[place][1] for place in places), strict=True))
            lr, wd, t = map(numbers, zip(*((step.lr, step.wd, step.t) for step in members), strict=True))
            yield Steps(weight, grad, states, lr, wd, t, members)


def update_in_place(operator: str, steps: list[Step], *options: float) -> None:
    """Run one of the in-place operators: once for all the dense gradients, and once for each sparse one."""
    if dense := [step for step in steps if step.grad._stype is DENSE]:
        _run_in_place(operator, dense, options)
    for step in steps:
        if step.grad._stype is not DENSE:
            _run_in_place(operator, [step], options)


def _run_in_place(operator: str, steps: list[Step], options: Sequence[float]) -> None:
    # The numbers change from step to step, so they go past the cache of parsed and checked calls.
    arrays: list[NDArray] = []
    for step in steps:
        arrays += step.weight, step.grad, *_listed(step.state)
    call = eager.prepare(operators.find(operator), {"num_weights": len(steps)})
    lrs, wds = _float32([step.lr for step in steps]), _float32([step.wd for step in steps])
    keywords = {"num_weights": len(steps), "lrs": lrs, "wds": wds, "options": _float32(options)}
    eager.invoke(NDArray, call, arrays, keywords=keywords)


class UpdateRule(Optimizer):
    """A subclass defines ``create_state``, and the formula ``_step`` or (to run operators instead) ``_step_all``."""

    # Whether a row-sparse weight has row-sparse states, unless ``lazy_update`` is off. Saved states fix this.
    _has_sparse_states: ClassVar[bool] = False

    def _blank(self, weight: NDArray, shape: tuple[int, ...] | None = None) -> NDArray:
        follows = self._has_sparse_states and getattr(self, "lazy_update", True)
        return blank(weight, weight.stype if follows else DENSE, shape)

    def _is_lazy(self, step: Step) -> bool:
        """Whether the rule takes this row-sparse gradient as it is, and changes only its rows."""
        return False

    def _prepared(self, step: Step) -> Step:
        """Every step but a lazy one is given dense arrays. The gradient's dense form lasts only as long as it."""
        weight, grad = step.weight, step.grad
        if grad._stype is DENSE and weight._stype is DENSE:
            return step
        if grad._stype == ROW_SPARSE and weight._stype != CSR and self._is_lazy(step):
            return step
        return step._replace(weight=all_elements(weight), grad=grad._dense(), state=all_elements(step.state))

    def _step(self, step: Steps) -> None:
        raise NotImplementedError

    def _step_rows(self, step: Step) -> None:
        """Take a lazy step."""
        raise NotImplementedError

    def _step_all(self, steps: list[Step]) -> None:
        for step in steps:
            if step.grad._stype is not DENSE:
                self._step_rows(step)
        name, formula = type(self).__name__, self._step
        if thread.modes.profile_operators:
            formula = profiling.timed(f"{name.lower()}_update", formula)
        for batch in _batched([step for step in steps if step.grad._stype is DENSE], name):
            formula(batch)

    def _apply(self, update: Callable[..., Any], step: Steps, clip: str = "clip_gradient", **options: Any) -> None:
        """Take the step by the function of an update operator, whose bound on the gradient is named ``clip``."""
        shared = {"lr": step.lr, "wd": step.wd, "rescale_grad": self.rescale_grad, clip: limit(self.clip_gradient)}
        rounded = {name: single_precision(value) for name, value in (shared | options).items()}
        step.weight.copy_(update(step.weight, step.grad, *step.states, **rounded))

    def _common(self, step: Step) -> dict[str, Any]:
        """The arguments that most update operators share."""
        return {
            "out": step.weight,
            "lr": step.lr,
            "wd": step.wd,
            "rescale_grad": self.rescale_grad,
            "clip_gradient": limit(self.clip_gradient),
        }

    def _gradient(self, step: Steps, decayed: bool = False) -> Operand:
        """A temporary with the rescaled gradient, then the weight decay if asked for, then clipped."""
        grad = step.grad * self.rescale_grad
        if decayed:
            grad.add_(step.weight * step.wd)
        return clipped(grad, limit(self.clip_gradient))

    def _count_and_get_rates(self, index: Index) -> tuple[list[float], list[float]]:
        self._update_count(index)
        if isinstance(index, list | tuple):
            return self._get_lrs(index), self._get_wds(index)
        return [self._get_lr(index)], [self._get_wd(index)]

    def update(self, index: Index, weight: Any, grad: Any, state: State) -> None:
        """Change ``weight`` and ``state`` in place, by one step. The four arguments may be lists."""
        lrs, wds = self._count_and_get_rates(index)
        if not isinstance(index, list | tuple):
            index, weight, grad, state = [index], [weight], [grad], [state]
        counts = [self._index_update_count[one] for one in index]
        steps = map(_step_of, zip(index, weight, grad, state, lrs, wds, counts, [()] * len(index), strict=True))
        is_dense = {array._stype for array in (*weight, *grad)} == {DENSE}
        self._step_all(list(steps if is_dense else map(self._prepared, steps)))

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
            if grads[place]._stype is not DENSE:
                grads[place] = self._for_master(grads[place])
        narrow = [place for place in halves if grads[place]._stype is DENSE]
        widened = mapped(TensorList.widened, [grads[place] for place in narrow])
        for place, grad in zip(narrow, widened, strict=True):
            grads[place] = grad
        self.update(indices, masters, grads, states)
        dense = [place for place in halves if weights[place]._stype is DENSE and masters[place]._stype is DENSE]
        write_all("copy_", [weights[place]._t for place in dense], [masters[place]._t for place in dense])
        for place in set(halves).difference(dense):
            weights[place][:] = masters[place].astype(weights[place].dtype)

    def _overrides(self, method: str) -> bool:
        return getattr(getattr(self, method), "__func__", None) is not getattr(UpdateRule, method)

    def _takes_all_parameters(self) -> bool:
        return not self._overrides("update_multi_precision")
