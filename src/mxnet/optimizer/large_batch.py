"""Optimizers for large batches, which scale each layer's step by the size of its weights."""

from __future__ import annotations

import math
from typing import Any

from mxnet import ndarray as nd
from mxnet._core.docstrings import fill_doc
from mxnet._frontend.stored_values import stored_values
from mxnet.ndarray import NDArray
from mxnet.optimizer._docs import BETAS, KEYWORDS, LAZY, MOMENTUM, RATE
from mxnet.optimizer.adaptive import MomentRule
from mxnet.optimizer.base import Index, State, register
from mxnet.optimizer.rule import Step, limit
from mxnet.optimizer.sgd import MomentumRule

_WARMUP_POWERS = {"linear": 1.0, "power2": 2.0, "sqrt": 0.5}


def _norms(arrays: list[NDArray]) -> list[float]:
    return nd.multi_sum_sq(*map(stored_values, arrays), num_arrays=len(arrays)).sqrt().asnumpy().tolist()


@register
@fill_doc(momentum=MOMENTUM, lazy=LAZY, keywords=KEYWORDS)
class LARS(MomentumRule):
    """SGD whose rate for each layer is multiplied by ``eta * |w| / (|g| + wd * |w| + eps)`` (You et al., 2017).

    ``|w|`` and ``|g|`` are the norms of the weight and of the rescaled gradient. The plain rate applies where either is
    0, and to parameters that ``param_idx2name`` names as a gamma, beta or bias. Of named parameters, only those that
    end in ``_weight`` decay.

    Parameters
    ----------
    {momentum}
    {lazy}
    eta
        The trust coefficient: about the share of its norm by which a layer moves at a learning rate of 1.
    eps
        Keeps the divisor above 0.
    momentum_correction
        Rescale the velocity in proportion when the learning rate changes.
    {keywords}
    """

    _decaying_names = ("_weight",)
    _master_place = 1
    _has_sparse_states = True
    _progress_fields = ("last_lr", "cur_lr", "_rate_update")

    def __init__(
        self,
        momentum: float = 0.0,
        lazy_update: bool = True,
        eta: float = 0.001,
        eps: float = 0,
        momentum_correction: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(momentum, **kwargs)
        self.lazy_update = lazy_update
        self.eta = eta
        self.eps = eps
        self.momentum_correction = momentum_correction
        self.aggregate_num = 4
        self.last_lr: float | None = None
        self.cur_lr: float | None = None
        self._rate_update: int | None = None

    def _is_lazy(self, step: Step) -> bool:
        return self.lazy_update

    def _corrected_momentum(self) -> float:
        # The rates move on once per update, however many calls (parameters or devices) that update takes.
        if getattr(self, "_rate_update", None) != self.num_update:
            self._rate_update, self.last_lr, self.cur_lr = self.num_update, self.cur_lr, self.learning_rate
        if self.momentum_correction and self.last_lr:
            return self.momentum * self.learning_rate / self.last_lr
        return self.momentum

    def _trust(self, step: Step, weight_norm: float, grad_norm: float) -> float:
        if not (weight_norm and grad_norm) or self.idx2name.get(step.key, "").endswith(("gamma", "beta", "bias")):
            return 1.0
        return self.eta * weight_norm / (grad_norm + step.wd * weight_norm + self.eps)

    def _step_all(self, steps: list[Step]) -> None:
        weight_norms, grad_norms = _norms([step.weight for step in steps]), _norms([step.grad for step in steps])
        scaled = [
            step._replace(lr=step.lr * self._trust(step, weight_norm, grad_norm * abs(self.rescale_grad)))
            for step, weight_norm, grad_norm in zip(steps, weight_norms, grad_norms, strict=True)
        ]
        self._descend(scaled, self._corrected_momentum())


@register
@fill_doc(momentum=MOMENTUM, keywords=KEYWORDS)
class LBSGD(MomentumRule):
    """SGD on the mean of every ``batch_scale`` gradients, at a rate that warms up to ``batch_scale`` times its own.

    Parameters
    ----------
    {momentum}
    multi_precision
        Update a float32 copy of each 16-bit parameter, and round the parameter from it.
    warmup_strategy
        The curve of the warm-up: "linear", "power2" or "sqrt". "lars" scales each layer by its norms instead, and any
        other name keeps the plain rate until the warm-up ends.
    warmup_epochs
        The length of the warm-up.
    batch_scale
        How many gradients make one step. The weight does not change in between.
    updates_per_epoch
        The number of gradients in an epoch.
    begin_epoch
        The epoch that training starts at, to resume within or after the warm-up.
    num_epochs
        Has no effect.
    {keywords}
    """

    _progress_fields = ("cumgrads",)
    _has_sparse_states = True

    def __init__(
        self,
        momentum: float = 0.0,
        multi_precision: bool = False,
        warmup_strategy: str = "linear",
        warmup_epochs: int = 5,
        batch_scale: int = 1,
        updates_per_epoch: int = 32,
        begin_epoch: int = 0,
        num_epochs: int = 60,
        **kwargs: Any,
    ) -> None:
        super().__init__(momentum, multi_precision=multi_precision, **kwargs)
        self.warmup_strategy = warmup_strategy
        self.warmup_epochs = warmup_epochs
        self.batch_scale = batch_scale
        self.updates_per_epoch = updates_per_epoch
        self.init_updates = begin_epoch * updates_per_epoch
        self.num_epochs = num_epochs
        self.cumgrads: dict[Index, dict[str, Any]] = {}

    def _is_lazy(self, step: Step) -> bool:
        return True

    def _boost(self, step: Step, seen: int) -> float:
        if self.warmup_strategy == "lars":
            weight_norm, grad_norm = _norms([step.weight, step.grad])
            return min(max(weight_norm / math.sqrt(grad_norm**2 + step.wd * weight_norm**2 + 1e-18), 0.01), 100.0)
        length = self.warmup_epochs * self.updates_per_epoch
        if seen >= length:
            return self.batch_scale
        return 1 + (self.batch_scale - 1) * (seen / length) ** _WARMUP_POWERS.get(self.warmup_strategy, math.inf)

    def update(self, index: Index, weight: Any, grad: Any, state: State) -> None:
        # Unlike the others, MXNet's LBSGD reads its schedule before it counts the update.
        lr, wd = self._get_lr(index), self._get_wd(index)
        self._update_count(index)
        self._step(self._prepared(Step(index, weight, grad, state, lr, wd, self._index_update_count[index])))

    def _step(self, step: Step) -> None:
        pending = self.cumgrads.setdefault(step.key, {"cum_grad": 0, "num_cums": self.init_updates})
        earlier = pending["cum_grad"]  # 0, or an array that may have been saved on another device
        if isinstance(earlier, NDArray):
            pending["cum_grad"] = step.grad + earlier.as_in_context(step.grad.context)
        else:
            pending["cum_grad"] = step.grad.copy()
        pending["num_cums"] += 1
        if pending["num_cums"] % self.batch_scale == 0:
            step = self._prepared(step._replace(grad=pending["cum_grad"] / self.batch_scale))
            pending["cum_grad"] = 0
            self._descend([step._replace(lr=step.lr * self._boost(step, pending["num_cums"]))], self.momentum)


@register
@fill_doc(rate=RATE, betas=BETAS, keywords=KEYWORDS)
class LAMB(MomentRule):
    """Adam's direction, at a length of ``lr`` times the norm of the layer's weights (You et al., 2020).

    With ``m`` and ``v`` the running means of the gradient and of its square, and ``|x|`` a norm::

        direction = m / (sqrt(v) + epsilon) + wd * weight
        weight -= lr * |weight| / |direction| * direction

    Parameters
    ----------
    {rate}
    {betas}
    epsilon
        Keeps the divisor above 0.
    lower_bound, upper_bound
        Limits for ``|weight|`` in the formula. None for no limit.
    bias_correction
        Divide ``m`` by ``1 - beta1 ** t`` and ``v`` by ``1 - beta2 ** t`` at update ``t``, since both start at 0.
    {keywords}
    """

    _has_sparse_states = True

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-6,
        lower_bound: float | None = None,
        upper_bound: float | None = None,
        bias_correction: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, beta1, beta2, **kwargs)
        self.epsilon = epsilon
        self.lower_bound = lower_bound
        self.upper_bound = upper_bound
        self.bias_correction = bias_correction
        self.aggregate_num = 45

    def _step(self, step: Step) -> None:
        mean, variance = step.state
        nd._internal._multi_lamb_update(
            step.weight,
            step.grad,
            mean,
            variance,
            out=step.weight,
            learning_rates=(step.lr,),
            wds=(step.wd,),
            step_count=(step.t,),
            beta1=self.beta1,
            beta2=self.beta2,
            epsilon=self.epsilon,
            bias_correction=self.bias_correction,
            lower_bound=limit(self.lower_bound),
            upper_bound=limit(self.upper_bound),
            rescale_grad=self.rescale_grad,
            clip_gradient=limit(self.clip_gradient),
        )
