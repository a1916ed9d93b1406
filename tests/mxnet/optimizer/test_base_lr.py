"""The warning about a rate that differs from a schedule's ``base_lr`` says what the rates then are."""

import pytest

import mxnet as mx
from mxnet.lr_scheduler import CosineScheduler, FactorScheduler, MultiFactorScheduler, PolyScheduler


class Fixed(PolyScheduler):
    def __call__(self, num_update):
        return self.base_lr


WARM = {"base_lr": 1, "warmup_steps": 2}


@pytest.mark.parametrize(
    ("schedule", "words", "rates"),
    [
        (FactorScheduler(9, base_lr=1), r"replaces the base_lr of its FactorScheduler \(1\)\. Give", [0.1, 0.1, 0.1]),
        (FactorScheduler(9, **WARM), "only after the warm-up, which still heads for 1", [0, 0.5, 0.1]),
        (MultiFactorScheduler([9], **WARM), "only after the warm-up, which still heads for 1", [0, 0.5, 0.1]),
        (FactorScheduler(9, **WARM, warmup_mode="constant"), r"\(1\) after the warm-up\.", [0, 0, 0.1]),
        (PolyScheduler(2, base_lr=1), r"has no effect: its PolyScheduler .* \(1\)", [1, 0.25, 0]),
        (CosineScheduler(2, base_lr=1), r"has no effect: its CosineScheduler .* \(1\)", [1, 0.5, 0]),
        (CosineScheduler(4, **WARM), "has no effect", [0, 0.5, 1]),
        (Fixed(2, base_lr=1), "only where that class reads self.base_lr", [0.1, 0.1, 0.1]),
    ],
)
def test_the_warning_is_true(schedule, words, rates):
    with pytest.warns(UserWarning, match=rf"SGD's learning_rate \(0.1\) .*{words}"):
        mx.optimizer.SGD(learning_rate=0.1, lr_scheduler=schedule)
    assert [schedule(update) for update in range(3)] == pytest.approx(rates)


@pytest.mark.filterwarnings("error")
def test_a_curve_that_has_run_still_agrees_with_its_rate():
    schedule = PolyScheduler(2, base_lr=1)
    assert schedule(1) == 0.25
    assert mx.optimizer.SGD(learning_rate=1, lr_scheduler=schedule).learning_rate == 1
