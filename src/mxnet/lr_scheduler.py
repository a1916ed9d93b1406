"""Learning rates as a function of the number of updates.

Saved optimizer states hold these objects, so their attributes keep the names they have in MXNet 1.9.1.
"""

from __future__ import annotations

import logging
import math
from itertools import pairwise
from numbers import Integral

from mxnet._core.docstrings import fill_doc

__all__ = ["LRScheduler", "FactorScheduler", "MultiFactorScheduler", "PolyScheduler", "CosineScheduler"]

_WARMUP = """
base_lr
    The rate at the end of the warm-up, or at the start if there is none.
warmup_steps
    The number of updates in the warm-up. They count towards all other numbers of updates.
warmup_begin_lr
    The rate at the start of the warm-up. It must not exceed ``base_lr``.
warmup_mode
    "linear" rises from ``warmup_begin_lr`` to ``base_lr``, and "constant" stays at ``warmup_begin_lr``.
"""

_CURVE = """
max_update
    The update at which the rate reaches ``final_lr``.
final_lr
    The rate from then on.
"""


def _whole_number(name: str, value: int, least: int) -> int:
    if not isinstance(value, Integral):
        raise AssertionError(f"{name} must be an integer, got {value!r}.")
    if value < least:
        raise ValueError(f"{name} must be at least {least}, got {value}.")
    return int(value)


def _decay_factor(factor: float) -> float:
    if factor > 1:
        raise ValueError(f"factor lowers the learning rate, so it must be at most 1, got {factor}.")
    return factor


def _log_change(num_update: int, rate: float) -> None:
    logging.info("Update[%d]: Change learning rate to %0.5e", num_update, rate)


@fill_doc(warmup=_WARMUP)
class LRScheduler:
    """The base of all schedules. A subclass defines ``__call__(num_update)``.

    Give a schedule to an optimizer as ``lr_scheduler``. It counts updates (batches), not epochs.

    Parameters
    ----------
    {warmup}
    """

    def __init__(
        self, base_lr: float = 0.01, warmup_steps: int = 0, warmup_begin_lr: float = 0, warmup_mode: str = "linear"
    ) -> None:
        self.warmup_steps = _whole_number("warmup_steps", warmup_steps, least=0)
        if warmup_begin_lr > base_lr:
            raise ValueError(f"warmup_begin_lr must be at most base_lr ({base_lr}), got {warmup_begin_lr}.")
        if warmup_mode not in ("linear", "constant"):
            raise ValueError(f"warmup_mode must be 'linear' or 'constant', got {warmup_mode!r}.")
        self.base_lr = self.warmup_final_lr = base_lr
        self.warmup_begin_lr = warmup_begin_lr
        self.warmup_mode = warmup_mode

    def get_warmup_lr(self, num_update: int) -> float:
        """Return the rate at update ``num_update``, which must be below ``warmup_steps``."""
        if num_update >= self.warmup_steps:
            raise AssertionError(f"Update {num_update} is past the warm-up of {self.warmup_steps} updates.")
        if self.warmup_mode == "constant":
            return self.warmup_begin_lr
        return self.warmup_begin_lr + (self.warmup_final_lr - self.warmup_begin_lr) * num_update / self.warmup_steps

    def __call__(self, num_update: int) -> float:
        """Return the rate once the most often updated parameter has had ``num_update`` updates."""
        raise NotImplementedError(f"{type(self).__name__} must define __call__(num_update).")


@fill_doc(warmup=_WARMUP)
class FactorScheduler(LRScheduler):
    """Multiplies the rate by ``factor`` after every ``step`` updates, down to ``stop_factor_lr``.

    It remembers its decays, so asking for an earlier update does not raise the rate again.

    Parameters
    ----------
    step
        The number of updates between decays. The first decay shows at update ``step + 1``.
    factor
        The multiplier, at most 1.
    stop_factor_lr
        The lowest rate that decays lead to.
    {warmup}

    Examples
    --------
    >>> schedule = mx.lr_scheduler.FactorScheduler(step=10, factor=0.5, base_lr=1.0)
    >>> [schedule(update) for update in (1, 10, 11, 21)]
    [1.0, 1.0, 0.5, 0.25]
    """

    def __init__(
        self,
        step: int,
        factor: float = 1,
        stop_factor_lr: float = 1e-8,
        base_lr: float = 0.01,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        if step < 1:
            raise ValueError(f"step must be at least 1, got {step}.")
        self.step = step
        self.factor = _decay_factor(factor)
        self.stop_factor_lr = stop_factor_lr
        self.count = 0  # the updates whose decay base_lr already holds

    def __call__(self, num_update: int) -> float:
        if num_update < self.warmup_steps:
            return self.get_warmup_lr(num_update)
        # base_lr itself decays, because optimizers and programs assign to it in mid-run.
        for _ in range(math.ceil((num_update - self.count) / self.step) - 1):
            self.count += self.step
            self.base_lr = max(self.base_lr * self.factor, self.stop_factor_lr)
            _log_change(num_update, self.base_lr)
        return self.base_lr


@fill_doc(warmup=_WARMUP)
class MultiFactorScheduler(LRScheduler):
    """Multiplies the rate by ``factor`` after each of the update counts in the list ``step``.

    It remembers its decays, so asking for an earlier update does not raise the rate again.

    Parameters
    ----------
    step
        An increasing list of update counts. Each decay shows at the update after its count.
    factor
        The multiplier, at most 1.
    {warmup}

    Examples
    --------
    >>> schedule = mx.lr_scheduler.MultiFactorScheduler(step=[10, 30], factor=0.5, base_lr=1.0)
    >>> [schedule(update) for update in (10, 11, 30, 31)]
    [1.0, 0.5, 0.5, 0.25]
    """

    def __init__(
        self,
        step: list[int],
        factor: float = 1,
        base_lr: float = 0.01,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        if not isinstance(step, list) or not step:
            raise AssertionError(f"step must be a list of one or more update counts, got {step!r}.")
        if step[0] < 1 or any(later <= earlier for earlier, later in pairwise(step)):
            raise ValueError(f"step must be increasing and start at 1 or more, got {step}.")
        self.step = step
        self.factor = _decay_factor(factor)
        self.cur_step_ind = 0
        self.count = 0

    def __call__(self, num_update: int) -> float:
        if num_update < self.warmup_steps:
            return self.get_warmup_lr(num_update)
        for milestone in self.step[self.cur_step_ind :]:
            if num_update > milestone:
                self.count = milestone
                self.cur_step_ind += 1
                self.base_lr *= self.factor
                _log_change(num_update, self.base_lr)
        return self.base_lr


class _CurveScheduler(LRScheduler):
    """Falls from ``base_lr`` at the end of the warm-up to ``final_lr`` at ``max_update``, and stays there."""

    def __init__(
        self,
        max_update: int,
        base_lr: float = 0.01,
        final_lr: float = 0,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(base_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        self.max_update = _whole_number("max_update", max_update, least=1)
        self.max_steps = self.max_update - self.warmup_steps
        self.base_lr_orig = base_lr
        self.final_lr = final_lr

    def _height(self, progress: float) -> float:
        """The curve: 1 at ``progress`` 0, and 0 at 1."""
        raise NotImplementedError

    def __call__(self, num_update: int) -> float:
        if num_update < self.warmup_steps:
            return self.get_warmup_lr(num_update)
        progress = 1.0 if num_update >= self.max_update else (num_update - self.warmup_steps) / self.max_steps
        self.base_lr = self.final_lr + (self.base_lr_orig - self.final_lr) * self._height(progress)
        return self.base_lr


@fill_doc(curve=_CURVE, warmup=_WARMUP)
class PolyScheduler(_CurveScheduler):
    """Falls to ``final_lr`` at ``max_update`` along ``(1 - progress) ** pwr``.

    ``progress`` runs from 0 at the end of the warm-up to 1 at ``max_update``.

    Parameters
    ----------
    {curve}
    pwr
        The exponent. 1 gives a straight line.
    {warmup}

    Examples
    --------
    >>> schedule = mx.lr_scheduler.PolyScheduler(max_update=100, base_lr=1.0, pwr=2)
    >>> [schedule(update) for update in (0, 50, 100)]
    [1.0, 0.25, 0.0]
    """

    def __init__(
        self,
        max_update: int,
        base_lr: float = 0.01,
        pwr: float = 2,
        final_lr: float = 0,
        warmup_steps: int = 0,
        warmup_begin_lr: float = 0,
        warmup_mode: str = "linear",
    ) -> None:
        super().__init__(max_update, base_lr, final_lr, warmup_steps, warmup_begin_lr, warmup_mode)
        self.power = pwr

    def _height(self, progress: float) -> float:
        return (1 - progress) ** self.power


@fill_doc(curve=_CURVE, warmup=_WARMUP)
class CosineScheduler(_CurveScheduler):
    """Falls to ``final_lr`` at ``max_update`` along half a period of a cosine.

    The rate is ``final_lr + (base_lr - final_lr) * (1 + cos(pi * progress)) / 2``, where ``progress`` runs from 0 at
    the end of the warm-up to 1 at ``max_update``.

    Parameters
    ----------
    {curve}
    {warmup}

    Examples
    --------
    >>> schedule = mx.lr_scheduler.CosineScheduler(max_update=110, base_lr=1.0, warmup_steps=10)
    >>> [round(schedule(update), 3) for update in (0, 5, 10, 60, 110)]
    [0.0, 0.5, 1.0, 0.5, 0.0]
    """

    def _height(self, progress: float) -> float:
        return (1 + math.cos(math.pi * progress)) / 2


def effect_of_base_lr(schedule: LRScheduler, rate: float) -> str | None:
    """What assigning ``rate`` to ``base_lr`` does to a schedule, in the words of a warning. None if the two agree."""
    name, call = type(schedule).__name__, type(schedule).__call__
    if isinstance(schedule, _CurveScheduler) and call is _CurveScheduler.__call__:
        if rate == schedule.base_lr_orig:
            return None
        return f"has no effect: its {name} keeps to the base_lr that it was made with ({schedule.base_lr_orig})"
    if rate == schedule.base_lr:
        return None
    replaces = f"replaces the base_lr of its {name} ({schedule.base_lr})"
    if call not in (FactorScheduler.__call__, MultiFactorScheduler.__call__):
        return f"{replaces}, which changes the rates only where that class reads self.base_lr"
    if schedule.warmup_steps and schedule.warmup_mode == "linear":
        return f"{replaces} only after the warm-up, which still heads for {schedule.warmup_final_lr}"
    return f"{replaces} after the warm-up" if schedule.warmup_steps else replaces
