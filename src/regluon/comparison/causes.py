"""The known causes: how each is recognised, and what to tell the user."""

from __future__ import annotations

import numpy as np

from mxnet._core.tolerance import Precision, largest
from regluon.comparison.recorder import Json
from regluon.comparison.results import Cause

NO_SECOND_VALUE = "It comes from dividing by n - 1 = 0. Give this BatchNorm more than one value per channel."


def _named(layer: str) -> str:
    return layer or "the model"


def variance_rule(seen: np.ndarray, biased: np.ndarray, unbiased: np.ndarray, precision: Precision) -> str | None:
    """Which of the two running variances a side's is, if rounding cannot confuse them."""
    if np.isfinite(biased).all() and np.isnan(unbiased).all():
        return "biased" if np.isfinite(seen).any() else "unbiased"
    gap = largest(unbiased - biased)
    if gap > 16 * precision.unit * largest(biased):
        for rule, expected in (("biased", biased), ("unbiased", unbiased)):
            if largest(seen - expected) < gap / 5:
                return rule
    return None


def is_piled_up(excess: np.ndarray, earlier: np.ndarray) -> bool:
    """Whether what a gradient has too much is the gradient of the step before."""
    return excess.shape == earlier.shape and largest(excess - earlier) < largest(earlier) / 20


def statistics_in_backward(layer: str, step: int, late: str, early: str) -> Cause:
    return Cause(
        "statistics-in-backward",
        layer,
        step,
        f"The side '{late}' leaves the running statistics of {_named(layer)} alone in the forward pass and moves them "
        f"only in backward, as MXNet does on the CPU, while '{early}' moves them in forward.",
        "Follow every training forward pass with a backward pass, or give both sides one rule: "
        "batchnorm=mxnet-cpu reproduces MXNet's CPU.",
    )


def unbiased_variance(layer: str, step: int, unbiased: str, other: str) -> Cause:
    return Cause(
        "unbiased-variance",
        layer,
        step,
        f"The side '{unbiased}' moves running_var of {_named(layer)} by the unbiased variance (divided by n - 1), as "
        f"cuDNN does, while '{other}' uses the biased one (divided by n).",
        "Give both sides one rule: batchnorm=mxnet-cudnn reproduces MXNet's GPU. Larger batches narrow the gap.",
    )


def one_value_per_channel(layer: str) -> Cause:
    return Cause(
        "one-value-per-channel",
        layer,
        0,
        f"In training, BatchNorm in {_named(layer)} sees one value per channel, so its output is beta whatever the "
        "input, and its batch variance is 0 (NaN if unbiased).",
        "Use a larger batch, use_global_stats=True, predict mode, or GroupNorm.",
    )


def gradient_piles_up(layer: str, step: int, tensor: str, where: str) -> Cause:
    return Cause(
        "gradient-piles-up",
        layer,
        step,
        f"On {where}, {tensor} of {_named(layer)} piles up between steps: backward adds to the last step's gradient "
        "instead of replacing it.",
        "Set the parameter's grad_req to 'write', or call zero_grad() after each step.",
    )


def train_against_predict(layer: str, step: int, training: str, predicting: str) -> Cause:
    return Cause(
        "train-against-predict",
        layer,
        step,
        f"The side '{training}' runs in training mode and '{predicting}' in predict mode, and {_named(layer)} depends "
        "on the mode: only in training does BatchNorm use the batch's statistics, and Dropout drop.",
        "Run both in one mode. autograd.record() turns training on, unless it is given train_mode=False.",
    )


def pooling_gradient_in_predict(layer: str, step: int, side: str) -> Cause:
    return Cause(
        "pooling-gradient-in-predict",
        layer,
        step,
        f"The side '{side}' is a real MXNet, whose max pooling gives a wrong gradient after a forward pass in predict "
        f"mode, as it does in {_named(layer)}.",
        "Compare gradients in training mode. What the model predicts is not affected.",
    )


def tf32(layer: str, step: int, error: float, side: Json) -> Cause:
    if "regluon" in side["versions"]:
        why, remedy = "as the setting tf32 allows", "Give that side tf32=off"
    else:
        why = "as MXNet does by default on Ampere and later GPUs"
        remedy = "Run that side again with NVIDIA_TF32_OVERRIDE=0 in its environment"
    rounds = "rounds" if side["tf32"] else "does not say whether it used TF32, but seems to round"
    return Cause(
        "tf32",
        layer,
        step,
        f"The side '{side['label']}' {rounds} the factors of float32 products to TF32's 11 bits, {why}: the error of "
        f"{error:.1e} in {_named(layer)} has the size that this gives.",
        f"{remedy} to compare in full float32. A fault as small as TF32's error cannot be told from it.",
    )


def not_finite(layer: str, step: int, tensor: str, phase: str, where: str) -> Cause:
    return Cause(
        "not-finite",
        layer,
        step,
        f"The first NaN or overflow is in {tensor} of {_named(layer)}, in the {phase} phase, on {where}.",
        "Look at what enters this layer for huge values or a division by zero. Use a wider dtype or smaller values.",
    )
