"""Optimizers for large batches, which scale each layer's step by the size of its weights."""

from __future__ import annotations

import math
import operator
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels import updates
from mxnet._core.kernels.layerwise import scale_each, vector_like
from mxnet._core.kernels.sparse.formats import DENSE
from mxnet._core.kernels.tensor_lists import norms
from mxnet._core.ops.optimizer.lamb import lamb_direction, lamb_trust
from mxnet._frontend.stored_values import stored_values
from mxnet.ndarray import NDArray
from mxnet.optimizer._docs import BETAS, KEYWORDS, LAZY, MOMENTUM, RATE
from mxnet.optimizer.adaptive import MomentRule
from mxnet.optimizer.base import Index, register
from mxnet.optimizer.rule import Step, Steps, limit, mapped, single_precision
from mxnet.optimizer.sgd import MomentumRule

_WARMUP_POWERS = {"linear": 1.0, "power2": 2.0, "sqrt": 0.5}


Vector = Any  # a tensor with one element for each parameter


class LayerwiseRule(MomentumRule):
    """SGD whose rate for each parameter is multiplied by a factor that depends on norms."""

    def _factors(self, weight_norms: Vector, grad_norms: Vector, wds: Vector) -> Vector:
        raise NotImplementedError

    def _current_momentum(self) -> float:
        return self.momentum

    def _descend_by_norms(self, steps: list[Step]) -> None:
        on_host: list[Step] = []
        on_device: list[Step] = []
        for step in steps:
            (on_host if step.weight._stored.is_cpu or step.grad._stype is not DENSE else on_device).append(step)
        if on_host:
            tensors = [stored_values(each)._t for step in on_host for each in (step.weight, step.grad)]
            weight_norms, grad_norms = norms(tensors).cpu().double().view(-1, 2).unbind(1)
            factors = self._factors(weight_norms, grad_norms, vector_like([step.wd for step in on_host], grad_norms))
            scaled = [step.at_rate(step.lr * factor) for step, factor in zip(on_host, factors.tolist(), strict=True)]
            self._descend(scaled, self._current_momentum())
        super()._step_all(on_device)

    def _step(self, step: Steps) -> None:
        """Reading the factors from a GPU would be a sync, so they scale the direction and not the rate."""
        weight_norms, grad_norms = norms(step.weight.tensors), norms(step.grad.tensors)
        lrs = vector_like([each.lr for each in step.members], grad_norms)
        wds = vector_like([each.wd for each in step.members], grad_norms)
        wide = step._replace(weight=step.weight.to(lrs.dtype), grad=step.grad.to(lrs.dtype))
        direction = self._gradient(wide).add_(wide.weight, alpha=step.wd)
        moves = scale_each(direction, lrs * self._factors(weight_norms, grad_norms, wds)).to(step.weight.dtype)
        velocities, count = step.states[0].tensors if step.states else (), len(step.members)
        momentum = single_precision(self._current_momentum())
        updates.sgd(step.weight.tensors, moves.tensors, velocities, [1] * count, [0] * count, momentum, 1, -1)


@register
@fill_doc(momentum=MOMENTUM, lazy=LAZY, keywords=KEYWORDS)
class LARS(LayerwiseRule):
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

    def _current_momentum(self) -> float:
        # The rates move on once per update, however many calls (parameters or devices) that update takes.
        if getattr(self, "_rate_update", None) != self.num_update:
            self._rate_update, self.last_lr, self.cur_lr = self.num_update, self.cur_lr, self.learning_rate
        if self.momentum_correction and self.last_lr:
            return self.momentum * self.learning_rate / self.last_lr
        return self.momentum

    def _factors(self, weight_norms: Vector, grad_norms: Vector, wds: Vector) -> Vector:
        grad_norms = grad_norms * abs(self.rescale_grad)
        trust = self.eta * weight_norms / (grad_norms + wds * weight_norms + self.eps)
        return trust.masked_fill_((weight_norms == 0) | (grad_norms == 0), 1)

    def _step_all(self, steps: list[Step]) -> None:
        plain: list[Step] = []
        scaled: list[Step] = []
        for step in steps:
            (plain if self.idx2name.get(step.key, "").endswith(("gamma", "beta", "bias")) else scaled).append(step)
        self._descend(plain, self._current_momentum())
        self._descend_by_norms(scaled)


@register
@fill_doc(momentum=MOMENTUM, keywords=KEYWORDS)
class LBSGD(LayerwiseRule):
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

    def _factors(self, weight_norms: Vector, grad_norms: Vector, wds: Vector) -> Vector:
        return (weight_norms / (grad_norms**2 + wds * weight_norms**2 + 1e-18).sqrt()).clamp(0.01, 100)

    def _warmed(self, seen: int) -> float:
        length = self.warmup_epochs * self.updates_per_epoch
        if seen >= length:
            return self.batch_scale
        return 1 + (self.batch_scale - 1) * (seen / length) ** _WARMUP_POWERS.get(self.warmup_strategy, math.inf)

    def _count_and_get_rates(self, index: Index) -> tuple[list[float], list[float]]:
        lrs, wds = [], []
        for one in index if isinstance(index, list | tuple) else [index]:
            # Unlike the others, MXNet's LBSGD reads its schedule before it counts the update.
            lrs.append(self._get_lr(one))
            wds.append(self._get_wd(one))
            self._update_count(one)
        return lrs, wds

    def _accumulate(self, steps: list[Step]) -> None:
        first: list[Step] = []
        further: list[Step] = []
        for step in steps:
            pending = self.cumgrads.setdefault(step.key, {"cum_grad": 0, "num_cums": self.init_updates})
            pending["num_cums"] += 1
            (further if isinstance(pending["cum_grad"], NDArray) else first).append(step)
        # A sum may have been saved on another device.
        earlier = [self.cumgrads[step.key]["cum_grad"].as_in_context(step.grad.context) for step in further]
        sums = mapped(lambda grad: grad * 1, [step.grad for step in first])
        sums += mapped(operator.add, [step.grad for step in further], earlier)
        for step, total in zip(first + further, sums, strict=True):
            self.cumgrads[step.key]["cum_grad"] = total

    def _step_all(self, steps: list[Step]) -> None:
        self._accumulate(steps)
        due = [step for step in steps if self.cumgrads[step.key]["num_cums"] % self.batch_scale == 0]
        means = mapped(lambda total: total / self.batch_scale, [self.cumgrads[step.key]["cum_grad"] for step in due])
        due = [self._prepared(step._replace(grad=mean)) for step, mean in zip(due, means, strict=True)]
        for step in due:
            self.cumgrads[step.key]["cum_grad"] = 0
        if self.warmup_strategy == "lars":
            self._descend_by_norms(due)
        else:
            warmed = [step.at_rate(step.lr * self._warmed(self.cumgrads[step.key]["num_cums"])) for step in due]
            self._descend(warmed, self.momentum)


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

    def _step(self, step: Steps) -> None:
        weight, (mean, variance) = step.weight, step.states
        options = self.beta1, self.beta2, self.epsilon, self.rescale_grad, limit(self.clip_gradient)
        lr, wd, *rounded = map(single_precision, (step.lr, step.wd, *options))
        direction: Any = lamb_direction(weight, step.grad, mean, variance, step.t, wd, self.bias_correction, *rounded)
        trust = lamb_trust(
            norms(weight.tensors), norms(direction.tensors), limit(self.lower_bound), limit(self.upper_bound)
        )
        weight.sub_(scale_each(direction, trust), alpha=lr)
