"""The schedulers from before ``mx.lr_scheduler``."""

from __future__ import annotations


class LearningRateScheduler:
    """A function from the iteration to the learning rate, which starts at ``base_lr``."""

    def __init__(self) -> None:
        self.base_lr = 0.01

    def __call__(self, iteration: int) -> float:
        raise NotImplementedError(f"{type(self).__name__} must define __call__(iteration).")


class FactorScheduler(LearningRateScheduler):
    """Multiplies the rate by ``factor``, which is below 1, every ``step`` iterations.

    The rate starts at the attribute ``base_lr``, 0.01. New code uses ``mx.lr_scheduler.FactorScheduler``.
    """

    def __init__(self, step: int, factor: float = 0.1) -> None:
        super().__init__()
        if step < 1 or factor >= 1:
            raise ValueError(f"FactorScheduler needs step >= 1 and factor < 1, got {step} and {factor}.")
        self.step, self.factor = step, factor

    def __call__(self, iteration: int) -> float:
        return self.base_lr * self.factor ** int(iteration // self.step)
