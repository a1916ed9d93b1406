"""Optimizers that give each element its own step size, from the history of its gradient."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from mxnet import ndarray as nd
from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.tensor_lists import numbers
from mxnet._core.kernels.updates import Operand
from mxnet._core.ops.optimizer import single
from mxnet.ndarray import NDArray
from mxnet.optimizer._docs import BETAS, KEYWORDS, LAZY, RATE
from mxnet.optimizer.base import Index, State, register
from mxnet.optimizer.rule import Step, Steps, UpdateRule, blank, limit, update_in_place


def _average_into(average: Operand, value: Operand, memory: float) -> None:
    average.mul_(memory).add_(value, alpha=1 - memory)


class MomentRule(UpdateRule):
    """A rule whose state is the gradient's running mean (by ``beta1``) and running size (by ``beta2``)."""

    def __init__(self, learning_rate: float | None, beta1: float, beta2: float, **kwargs: Any) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.beta1 = beta1
        self.beta2 = beta2

    def create_state(self, index: Index, weight: NDArray) -> State:
        return self._blank(weight), self._blank(weight)


@register
@fill_doc(rate=RATE, betas=BETAS, lazy=LAZY, keywords=KEYWORDS)
class Adam(MomentRule):
    """Steps by the gradient's running mean over its running root mean square (Kingma and Ba, 2015).

    With ``g`` the rescaled gradient plus ``wd * weight``, then clipped, and ``t`` the number of the update::

        m = beta1 * m + (1 - beta1) * g
        v = beta2 * v + (1 - beta2) * g²
        weight -= lr * sqrt(1 - beta2 ** t) / (1 - beta1 ** t) * m / (sqrt(v) + epsilon)

    Parameters
    ----------
    {rate}
    {betas}
    epsilon
        Keeps the divisor above 0.
    {lazy}
    {keywords}

    Examples
    --------
    The first step has the length ``learning_rate``, whatever the gradient's size.

    >>> update = mx.optimizer.get_updater(mx.optimizer.Adam(learning_rate=0.1))
    >>> weight = mx.nd.array([1, 1])
    >>> update(0, mx.nd.array([100, -2]), weight)
    >>> [round(each, 3) for each in weight.asnumpy().tolist()]
    [0.9, 1.1]
    """

    _has_sparse_states = True

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        lazy_update: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, beta1, beta2, **kwargs)
        self.epsilon = epsilon
        self.lazy_update = lazy_update

    def _is_lazy(self, step: Step) -> bool:
        return self.lazy_update

    def _step_all(self, steps: list[Step]) -> None:
        beta1, beta2 = self.beta1, self.beta2
        steps = [step.at_rate(step.lr * math.sqrt(1 - beta2**step.t) / (1 - beta1**step.t)) for step in steps]
        options = beta1, beta2, self.epsilon, self.rescale_grad, limit(self.clip_gradient)
        update_in_place("_adam_step", steps, *options)


@register
@fill_doc(rate=RATE, betas=BETAS, keywords=KEYWORDS)
class Adamax(MomentRule):
    """Adam with a decaying maximum of the gradient's magnitude in place of its root mean square.

    With ``g``, ``m`` and ``t`` as in ``Adam``::

        u = maximum(beta2 * u, abs(g))
        weight -= lr / (1 - beta1 ** t) * m / u

    An element whose gradient has always been 0 stays where it is.

    Parameters
    ----------
    {rate}
    {betas}
    {keywords}
    """

    def __init__(self, learning_rate: float = 0.002, beta1: float = 0.9, beta2: float = 0.999, **kwargs: Any) -> None:
        super().__init__(learning_rate, beta1, beta2, **kwargs)

    def _step(self, step: Steps) -> None:
        grad, (mean, peak) = self._gradient(step, decayed=True), step.states
        _average_into(mean, grad, self.beta1)
        peak.mul_(self.beta2).clamp_min_(grad.abs())
        # An element that has had no gradient yet stays where it is, instead of becoming 0 / 0.
        divisor = single.nonzero_where_unused(peak.abs(), peak)
        step.weight.sub_(step.lr / (1 - self.beta1**step.t) * mean / divisor)


@register
@fill_doc(rate=RATE, betas=BETAS, keywords=KEYWORDS)
class Nadam(MomentRule):
    """Adam with Nesterov's momentum (Dozat, 2016).

    Parameters
    ----------
    {rate}
    {betas}
    epsilon
        Added to the root mean square, to keep the divisor above 0.
    schedule_decay
        The pace of the momentum's warm-up: at update ``t`` it is ``beta1 * (1 - 0.96 ** (t * schedule_decay) / 2)``.
    {keywords}
    """

    _progress_fields = ("m_schedule",)

    def __init__(
        self,
        learning_rate: float = 0.001,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        schedule_decay: float = 0.004,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate, beta1, beta2, **kwargs)
        self.epsilon = epsilon
        self.schedule_decay = schedule_decay
        self.m_schedule = 1.0  # the product of the momenta so far; as in MXNet, all parameters advance the same one

    def _momentum(self, t: int) -> float:
        return self.beta1 * (1 - 0.96 ** (t * self.schedule_decay) / 2)

    def _step_all(self, steps: list[Step]) -> None:
        advanced = []
        for step in steps:  # in the caller's order, which batches do not keep
            now, ahead = self._momentum(step.t), self._momentum(step.t + 1)
            self.m_schedule *= now
            shares = (1 - now) / (1 - self.m_schedule), ahead / (1 - self.m_schedule * ahead)
            advanced.append(step._replace(coefficients=shares))
        super()._step_all(advanced)

    def _step(self, step: Steps) -> None:
        grad, (mean, variance) = self._gradient(step, decayed=True), step.states
        _average_into(mean, grad, self.beta1)
        _average_into(variance, grad.square(), self.beta2)
        of_grad, of_mean = map(numbers, zip(*(each.coefficients for each in step.members), strict=True))
        direction = of_grad * grad + of_mean * mean
        step.weight.sub_(step.lr * direction / ((variance / (1 - self.beta2**step.t)).sqrt() + self.epsilon))


@register
@fill_doc(keywords=KEYWORDS)
class AdaGrad(UpdateRule):
    """Divides the gradient by the root of the sum of its squares so far (Duchi et al., 2011).

    With ``g`` the rescaled and clipped gradient::

        history += g²
        weight -= lr * (g / sqrt(history + eps) + wd * weight)

    Without weight decay, a row-sparse gradient costs only as much as its rows.

    Parameters
    ----------
    eps
        Keeps the divisor above 0.
    {keywords}

    Examples
    --------
    >>> update = mx.optimizer.get_updater(mx.optimizer.AdaGrad(learning_rate=1))
    >>> weight = mx.nd.array([2])
    >>> update(0, mx.nd.array([3]), weight)  # moves by 3 / 3
    >>> update(0, mx.nd.array([4]), weight)  # moves by 4 / 5
    >>> round(float(weight.asscalar()), 3)
    0.2
    """

    _has_sparse_states = True

    def __init__(self, eps: float = 1e-7, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.float_stable_eps = eps

    def create_state(self, index: Index, weight: NDArray) -> State:
        return self._blank(weight)

    def _is_lazy(self, step: Step) -> bool:
        return not step.wd

    def _step_rows(self, step: Step) -> None:
        options = self._common(step)
        nd.sparse.adagrad_update(step.weight, step.grad, step.state, epsilon=self.float_stable_eps, **options)

    def _step(self, step: Steps) -> None:
        weight, grad, (history,) = step.weight, self._gradient(step), step.states
        history.add_(grad.square())
        weight.sub_(step.lr * (grad / (history + self.float_stable_eps).sqrt() + step.wd * weight))


@register
@fill_doc(keywords=KEYWORDS)
class AdaDelta(UpdateRule):
    """Scales the gradient by the size of recent steps over that of recent gradients (Zeiler, 2012).

    The method has no learning rate. With ``g`` the rescaled and clipped gradient::

        a = rho * a + (1 - rho) * g²
        move = g * sqrt((b + epsilon) / (a + epsilon))
        b = rho * b + (1 - rho) * move²
        weight -= move + wd * weight

    Parameters
    ----------
    rho
        How much of its earlier value each running mean keeps at each update.
    epsilon
        Keeps the divisor above 0, and sets the size of the first steps.
    {keywords}
    """

    def __init__(self, rho: float = 0.9, epsilon: float = 1e-5, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.rho = rho
        self.epsilon = epsilon

    def create_state(self, index: Index, weight: NDArray) -> State:
        return blank(weight), blank(weight)

    def _step(self, step: Steps) -> None:
        weight, grad, (grad_power, move_power) = step.weight, self._gradient(step), step.states
        _average_into(grad_power, grad.square(), self.rho)
        move = grad * ((move_power + self.epsilon) / (grad_power + self.epsilon)).sqrt()
        _average_into(move_power, move.square(), self.rho)
        weight.sub_(move + step.wd * weight)


@register
@fill_doc(rate=RATE, keywords=KEYWORDS)
class RMSProp(UpdateRule):
    """Divides the gradient by its running root mean square.

    With ``g`` the rescaled gradient plus ``wd * weight``, then clipped::

        n = gamma1 * n + (1 - gamma1) * g²
        weight -= lr * g / sqrt(n + epsilon)

    Parameters
    ----------
    {rate}
    gamma1
        How much of its earlier value a running mean keeps at each update.
    gamma2
        The momentum of the steps. It is used only with ``centered``.
    epsilon
        Keeps the divisor above 0.
    centered
        Divide by the running standard deviation instead, and add momentum (Graves, 2013).
    clip_weights
        Limits each weight to this magnitude after the step. None for no limit.
    {keywords}

    Examples
    --------
    >>> update = mx.optimizer.get_updater(mx.optimizer.RMSProp(learning_rate=0.1, gamma1=0.75))
    >>> weight = mx.nd.array([1])
    >>> update(0, mx.nd.array([4]), weight)  # n becomes 4
    >>> round(float(weight.asscalar()), 3)
    0.8
    """

    _has_sparse_states = True

    def __init__(
        self,
        learning_rate: float = 0.001,
        gamma1: float = 0.9,
        gamma2: float = 0.9,
        epsilon: float = 1e-8,
        centered: bool = False,
        clip_weights: float | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(learning_rate=learning_rate, **kwargs)
        self.gamma1 = gamma1
        self.gamma2 = gamma2
        self.epsilon = epsilon
        self.centered = centered
        self.clip_weights = clip_weights

    def create_state(self, index: Index, weight: NDArray) -> State:
        return tuple(self._blank(weight) for _ in range(3 if self.centered else 1))

    def _step(self, step: Steps) -> None:
        options: dict[str, Any] = {
            "gamma1": self.gamma1,
            "epsilon": self.epsilon,
            "clip_weights": limit(self.clip_weights),
        }
        if self.centered:
            self._apply(single.rmspropalex_update, step, gamma2=self.gamma2, **options)
        else:
            self._apply(single.rmsprop_update, step, **options)


@register
@fill_doc(keywords=KEYWORDS)
class Ftrl(UpdateRule):
    """Follow the regularised leader (McMahan et al., 2013), which makes many weights exactly 0.

    With ``g`` the rescaled and clipped gradient::

        z += g - (sqrt(n + g²) - sqrt(n)) * weight / lr
        n += g²
        weight = (sign(z) * lamda1 - z) / ((beta + sqrt(n)) / lr + wd)

    If the weight and the gradient are both row-sparse, only the gradient's rows change.

    Parameters
    ----------
    lamda1
        The L1 penalty. A weight is 0 while ``abs(z)`` is no more than this.
    learning_rate
        The ``lr`` of the update. It has no effect with ``lr_scheduler``.
    beta
        Damps the first steps, while ``n`` is small.
    {keywords}
    """

    _has_sparse_states = True

    def __init__(self, lamda1: float = 0.01, learning_rate: float = 0.1, beta: float = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.lr = learning_rate  # as in MXNet, Ftrl alone leaves a schedule's base_lr as it is
        self.lamda1 = lamda1
        self.beta = beta

    def create_state(self, index: Index, weight: NDArray) -> State:
        return self._blank(weight), self._blank(weight)

    def _is_lazy(self, step: Step) -> bool:
        return step.weight.stype == "row_sparse"

    def _step(self, step: Steps) -> None:
        self._apply(single.ftrl_update, step, lamda1=self.lamda1, beta=self.beta)

    def _step_rows(self, step: Step) -> None:
        z, n = step.state
        nd.ftrl_update(step.weight, step.grad, z, n, lamda1=self.lamda1, beta=self.beta, **self._common(step))


@register
@fill_doc(betas=BETAS, keywords=KEYWORDS)
class FTML(UpdateRule):
    """Follow the moving leader (Zheng and Kwok, 2017).

    It is like ``Ftrl``, but recent gradients count for more than old ones.

    Parameters
    ----------
    {betas}
    epsilon
        Added to the root mean square, to keep the divisor above 0.
    {keywords}
    """

    def __init__(self, beta1: float = 0.6, beta2: float = 0.999, epsilon: float = 1e-8, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.beta1 = beta1
        self.beta2 = beta2
        self.epsilon = epsilon

    def create_state(self, index: Index, weight: NDArray) -> State:
        return blank(weight), blank(weight), blank(weight)

    def _step(self, step: Steps) -> None:
        update = partial(single.ftml_update, epsilon=self.epsilon, t=step.t)  # these two are not rounded
        self._apply(update, step, "clip_grad", beta1=self.beta1, beta2=self.beta2)
