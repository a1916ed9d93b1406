"""Gradient descent with one learning rate for all elements of a parameter."""

from __future__ import annotations

import math
from typing import Any

from mxnet import ndarray as nd
from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels import layerwise, updates
from mxnet._core.kernels.tensor_lists import numbers
from mxnet._core.ops.optimizer import single
from mxnet._frontend.stored_values import all_elements
from mxnet.ndarray import NDArray
from mxnet.optimizer._docs import KEYWORDS, LAZY, MOMENTUM, OPTIONS, RATE
from mxnet.optimizer.base import Index, Optimizer, State, register
from mxnet.optimizer.rule import Step, Steps, UpdateRule, blank, limit, single_precision, update_in_place


class MomentumRule(UpdateRule):
    """A rule whose state is a velocity, or None without momentum."""

    def __init__(self, momentum: float = 0.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.momentum = momentum

    def create_state(self, index: Index, weight: NDArray) -> State:
        return self._blank(weight) if self.momentum else None

    def _for_master(self, grad: NDArray) -> NDArray:
        return super()._for_master(grad._dense())  # MXNet's mixed-precision SGD is never lazy

    def _descend(self, steps: list[Step], momentum: float) -> None:
        """Take SGD's step for all the parameters in one operator."""
        plain = [step for step in steps if step.state is None]
        moving = [step for step in steps if step.state is not None]
        options = momentum, self.rescale_grad, limit(self.clip_gradient)
        update_in_place("_sgd_step", plain, *options)
        update_in_place("_sgd_mom_step", moving, *options)


@register
@fill_doc(momentum=MOMENTUM, lazy=LAZY, keywords=KEYWORDS)
class SGD(MomentumRule):
    """Stochastic gradient descent, with or without momentum.

    With ``g`` the rescaled and clipped gradient::

        state = momentum * state - lr * (g + wd * weight)
        weight += state

    Parameters
    ----------
    {momentum}
    {lazy}
    {keywords}

    Examples
    --------
    >>> update = mx.optimizer.get_updater(mx.optimizer.SGD(learning_rate=0.25, momentum=0.5))
    >>> weight, grad = mx.nd.array([1]), mx.nd.array([1])
    >>> update(0, grad, weight)  # moves by 0.25
    >>> update(0, grad, weight)  # moves by 0.5 * 0.25 + 0.25
    >>> weight.asnumpy().tolist()
    [0.375]
    """

    _master_place = 1
    _has_sparse_states = True

    def __init__(self, momentum: float = 0.0, lazy_update: bool = True, **kwargs: Any) -> None:
        super().__init__(momentum, **kwargs)
        self.lazy_update = lazy_update
        self.aggregate_num = 4

    def _is_lazy(self, step: Step) -> bool:
        return self.lazy_update

    def _step_all(self, steps: list[Step]) -> None:
        self._descend(steps, self.momentum)


@register
@fill_doc(momentum=MOMENTUM, lazy=LAZY, keywords=KEYWORDS)
class ccSGD(SGD):
    """An old name of ``SGD``.

    Parameters
    ----------
    {momentum}
    {lazy}
    {keywords}
    """


@register
@fill_doc(momentum=MOMENTUM, keywords=KEYWORDS)
class NAG(MomentumRule):
    """SGD with Nesterov's momentum, which takes the velocity's next move in advance.

    With ``g`` the rescaled and clipped gradient, and without weight decay::

        state = momentum * state - lr * g
        weight += momentum * state - lr * g

    Parameters
    ----------
    {momentum}
    {keywords}

    Examples
    --------
    >>> update = mx.optimizer.get_updater(mx.optimizer.NAG(learning_rate=0.25, momentum=0.5))
    >>> weight = mx.nd.array([1])
    >>> update(0, mx.nd.array([1]), weight)
    >>> weight.asnumpy().tolist()
    [0.625]
    """

    _master_place = 1

    def _step_all(self, steps: list[Step]) -> None:
        self._descend([step for step in steps if step.state is None], 0)
        super()._step_all([step for step in steps if step.state is not None])

    def _step(self, step: Steps) -> None:
        options = step.lr, step.wd, self.momentum, self.rescale_grad, limit(self.clip_gradient)
        single.nag(step.weight, step.grad, step.states[0], *map(single_precision, options))


@register
@fill_doc(rate=RATE, momentum=MOMENTUM, keywords=KEYWORDS)
class Signum(MomentumRule):
    """Steps by the sign of the averaged gradient (Bernstein et al., 2018).

    With ``g`` the rescaled and clipped gradient::

        state = momentum * state - (1 - momentum) * (g + wd * weight)
        weight += lr * (sign(state) - wd_lh * weight)

    Without momentum, ``weight -= lr * (sign(g) + (wd + wd_lh) * weight)``.

    Parameters
    ----------
    {rate}
    {momentum}
    wd_lh
        A weight decay that acts on the weight directly, and not through the sign.
    {keywords}
    """

    _has_sparse_states = True

    def __init__(self, learning_rate: float = 0.01, momentum: float = 0.9, wd_lh: float = 0.0, **kwargs: Any) -> None:
        super().__init__(momentum, learning_rate=learning_rate, **kwargs)
        self.wd_lh = wd_lh

    def _step(self, step: Steps) -> None:
        if step.states:
            self._apply(single.signum_update, step, momentum=self.momentum, wd_lh=self.wd_lh)
        else:
            self._apply(single.signsgd_update, step, wd=step.wd + self.wd_lh)


@register
@fill_doc(options=OPTIONS)
class SGLD(UpdateRule):
    """Langevin dynamics (Welling and Teh, 2011): half a step of SGD, plus normal noise of variance ``lr``.

    The weights then sample a posterior distribution instead of settling at a minimum.

    Parameters
    ----------
    {options}
    """

    def _step_all(self, steps: list[Step]) -> None:
        halved = [step.at_rate(step.lr / 2) for step in steps]
        update_in_place("_sgd_step", halved, 0, self.rescale_grad, limit(self.clip_gradient))
        # A CPU draws for each parameter, so that a seed gives the same noise however they are batched.
        super()._step_all(
            [
                step._replace(grad=nd.random.normal_like(step.weight)) if step.weight._t.is_cpu else step
                for step in steps
            ]
        )

    def _step(self, step: Steps) -> None:
        noise = step.grad if step.weight.tensors[0].is_cpu else layerwise.normal_like(step.weight)
        step.weight.add_(noise.mul_(numbers([math.sqrt(each.lr) for each in step.members])))


@register
@fill_doc(momentum=MOMENTUM, keywords=KEYWORDS)
class DCASGD(MomentumRule):
    """SGD that corrects a delayed gradient by ``lamda * g² * (weight - earlier weight)`` (Zheng et al., 2017).

    Parameters
    ----------
    {momentum}
    lamda
        The strength of the correction. The earlier weight is the one from before the last update.
    {keywords}
    """

    def __init__(self, momentum: float = 0.0, lamda: float = 0.04, **kwargs: Any) -> None:
        super().__init__(momentum, **kwargs)
        self.lamda = lamda

    def create_state(self, index: Index, weight: NDArray) -> State:
        return super().create_state(index, weight), weight.copy()

    def _step(self, step: Steps) -> None:
        weight, grad, (*velocity, earlier) = step.weight, self._gradient(step), step.states
        grad.add_(self.lamda * grad.square() * (weight - earlier))
        earlier.copy_(weight)
        lrs, wds = zip(*((single_precision(each.lr), single_precision(each.wd)) for each in step.members), strict=True)
        velocities = velocity[0].tensors if velocity else ()
        updates.sgd(weight.tensors, grad.tensors, velocities, lrs, wds, single_precision(self.momentum), 1, -1)


@register
@fill_doc(options=OPTIONS)
class Test(Optimizer):
    """Adds the rescaled gradient to the weight and keeps the result as its state, for testing what calls optimizers.

    Of the options that all optimizers take, the step uses only ``rescale_grad``.

    Parameters
    ----------
    {options}
    """

    __test__ = False  # or pytest collects it from modules that import it

    def create_state(self, index: Index, weight: NDArray) -> State:
        return blank(weight)

    def update(self, index: Index, weight: Any, grad: Any, state: State) -> None:
        weight = all_elements(weight)
        weight += self.rescale_grad * grad._dense()
        state[:] = weight
