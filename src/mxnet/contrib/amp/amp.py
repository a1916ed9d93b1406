"""Switches mixed precision on, and scales the loss in training. It also holds the package's other functions."""

from __future__ import annotations

import contextlib
import logging
from collections.abc import Iterator
from typing import Any

from mxnet import autograd
from mxnet._core import dtypes, modes
from mxnet._core.errors import warn
from mxnet._core.registry import mixed_precision
from mxnet._frontend.stored_values import editing_stored_values
from mxnet.contrib.amp._conversion import convert_bucketing_module, convert_hybrid_block, convert_model, convert_symbol
from mxnet.contrib.amp._policy import (
    Condition,
    list_conditional_fp32_ops,
    list_fp32_ops,
    list_loss_output_functions,
    list_lp16_fp32_ops,
    list_lp16_ops,
    list_lp16_use_fp32_params,
    list_widest_type_cast,
    make_policy,
)
from mxnet.contrib.amp.loss_scaler import LossScaler
from mxnet.gluon.trainer import Trainer
from mxnet.optimizer import Optimizer

__all__ = [
    "init",
    "init_trainer",
    "scale_loss",
    "unscale",
    "convert_symbol",
    "convert_model",
    "convert_hybrid_block",
    "convert_bucketing_module",
    "list_lp16_ops",
    "list_fp32_ops",
    "list_lp16_fp32_ops",
    "list_conditional_fp32_ops",
    "list_widest_type_cast",
    "list_loss_output_functions",
    "list_lp16_use_fp32_params",
]

bfloat16 = dtypes.BFLOAT16
_amp_initialized = False  # libraries read this


def init(
    target_dtype: Any = "float16",
    target_precision_ops: list[str] | None = None,
    conditional_fp32_ops: list[Condition] | None = None,
    fp32_ops: list[str] | None = None,
) -> None:
    """From now on, cast the inputs of operators, in eager calls and in new graphs. Call it before making the model.

    Only a process's first call counts.

    Parameters
    ----------
    target_dtype
        "float16" or "bfloat16".
    target_precision_ops
        The names of the operators that compute in that type. None stands for ``list_lp16_ops``.
    conditional_fp32_ops
        ``(operator, attribute, values)`` for those that compute in float32 with such values. None stands for
        ``list_conditional_fp32_ops``.
    fp32_ops
        The names of those that always compute in float32. None stands for ``list_fp32_ops``.
    """
    global _amp_initialized
    policy = make_policy(target_dtype, target_precision_ops, fp32_ops, conditional_fp32_ops, strict=False)
    if not _amp_initialized:
        logging.getLogger(__name__).info("Mixed precision is on, with %s.", dtypes.name(target_dtype))
        modes.change(precision=policy)
        _amp_initialized = True
    elif policy != modes.thread.modes.precision:
        warn("amp.init() was called before with other arguments, and those stay in force.")


def _trainer(optimizer_or_trainer: Any) -> Trainer:
    if not isinstance(optimizer_or_trainer, Trainer):
        advice = " Pass the optimizer to one." * isinstance(optimizer_or_trainer, Optimizer)
        raise TypeError(f"Loss scaling needs a gluon.Trainer, got {type(optimizer_or_trainer).__name__}.{advice}")
    return optimizer_or_trainer


def init_trainer(optimizer_or_trainer: Trainer) -> None:
    """Give the ``gluon.Trainer`` in ``optimizer_or_trainer`` a loss scaler. Call ``init`` first.

    Its steps then change nothing if a gradient is infinite or NaN. A bare optimizer is refused.
    """
    if not _amp_initialized:
        raise AssertionError("Mixed precision is off. Call amp.init() before amp.init_trainer().")
    trainer = _trainer(optimizer_or_trainer)
    if getattr(trainer, "_amp_loss_scaler", None) is None:
        vars(trainer).update(_amp_loss_scaler=LossScaler(), _amp_original_scale=trainer._scale)


@contextlib.contextmanager
def scale_loss(loss: Any, optimizer_or_trainer: Trainer) -> Iterator[Any]:
    """A ``with`` block that gives the loss times the loss scale. The Trainer's next step divides by it again.

    Run the backward pass inside it::

        with autograd.record():
            with amp.scale_loss(loss(net(x), y), trainer) as scaled:
                autograd.backward(scaled)

    Parameters
    ----------
    loss
        An NDArray, or a list of them.
    optimizer_or_trainer
        A ``gluon.Trainer`` that ``init_trainer`` has prepared.
    """
    trainer: Any = _trainer(optimizer_or_trainer)
    if getattr(trainer, "_amp_loss_scaler", None) is None:
        raise AttributeError("This Trainer has no loss scaler. Call amp.init_trainer(trainer) first.")
    scale = trainer._amp_loss_scaler.loss_scale
    trainer._scale = trainer._amp_original_scale / scale
    with autograd.record(autograd.is_training()):  # the loss may come from a scope that has ended
        scaled = [each * scale for each in loss] if isinstance(loss, list | tuple) else loss * scale
    earlier, mixed_precision.current.loss_scale = mixed_precision.current.loss_scale, scale
    try:
        yield scaled
    finally:
        mixed_precision.current.loss_scale = earlier


def unscale(optimizer_or_trainer: Trainer) -> None:
    """Divide the gradients by the loss scale now and not in the step, so that they can be read or clipped.

    ``optimizer_or_trainer`` is the ``gluon.Trainer``, whose parameters' gradients change in place.
    """
    trainer = _trainer(optimizer_or_trainer)
    with autograd.pause():
        for _, param in trainer._trained():
            for gradient in param.list_grad():
                with editing_stored_values(gradient) as values:
                    values *= float(trainer._scale)
    trainer._scale = 1.0
