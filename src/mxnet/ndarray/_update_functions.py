"""The functions of ``mx.nd.contrib`` that arrange the inputs of the AdamW and LAMB operators."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.ops.optimizer.passages import BETAS, DECAY, EPSILON, GRAD, MASTER, MOMENTS, RATE, WEIGHT
from mxnet.ndarray import _internal
from mxnet.ndarray.creation import array
from mxnet.ndarray.ndarray import NDArray

__all__ = [
    "adamw_update", "mp_adamw_update", "multi_adamw_update", "multi_mp_adamw_update", "multi_lamb_update",
    "multi_mp_lamb_update",
]  # fmt: skip

Arrays = Sequence[NDArray]
Numbers = Sequence[float]

_SCALING = """
rescale_grad : NDArray or float
    Multiplies the gradient first: a number, or an array of shape ``(1,)``. 0, infinity or NaN skips the step.
"""
_LISTS = """
weights, grads : list of NDArray
    The weights and their gradients.
mean, var : list of NDArray
    For each weight, the running means of its gradient and of its square. They are written in place.
lrs, wds : list of float
    The learning rate and the weight decay of each weight.
out
    The arrays to write the new weights to. Pass ``weights`` to update them in place.
"""


def _scale(rescale_grad: NDArray | float, weight: NDArray) -> NDArray:
    if isinstance(rescale_grad, NDArray):
        return rescale_grad.as_in_context(weight.context)
    return array([rescale_grad], weight.context)


def _interleaved(*columns: Arrays) -> list[NDArray]:
    if len({len(column) for column in columns}) > 1:
        raise ValueError(f"Each weight needs its gradient and states, got lists of {list(map(len, columns))} arrays.")
    return [each for group in zip(*columns, strict=True) for each in group]


@fill_doc(
    weight=WEIGHT, grad=GRAD, moments=MOMENTS, scaling=_SCALING, rate=RATE, betas=BETAS, epsilon=EPSILON, decay=DECAY
)
def adamw_update(
    weight: NDArray,
    grad: NDArray,
    mean: NDArray,
    var: NDArray,
    rescale_grad: NDArray | float,
    lr: float,
    eta: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    wd: float = 0,
    clip_gradient: float = -1,
    out: NDArray | None = None,
    name: str | None = None,
    **kwargs: Any,
) -> NDArray:
    """Adam with the weight decay outside its running means.

    The new weight is ``weight - eta * (lr * mean / (sqrt(var) + epsilon) + wd * weight)``.

    Parameters
    ----------
    {weight}
    {grad}
    {moments}
    {scaling}
    {rate}
    eta : float
        Multiplies the whole step, decay included, as a schedule would.
    {betas}
    {epsilon}
    {decay}
    clip_gradient : float
        The largest magnitude of an element of the scaled gradient. A negative value means no clipping.
    out : NDArray
        The array to write the new weight to. None makes a new one.
    name : str
        Has no effect on arrays.
    **kwargs
        Passed on to the operator, which has no further attributes.
    """
    inputs = weight, grad, mean, var, _scale(rescale_grad, weight)
    return _internal._adamw_update(*inputs, lr, beta1, beta2, epsilon, wd, eta, clip_gradient, out, name, **kwargs)


@fill_doc(
    weight=WEIGHT,
    grad=GRAD,
    moments=MOMENTS,
    master=MASTER,
    scaling=_SCALING,
    rate=RATE,
    betas=BETAS,
    epsilon=EPSILON,
    decay=DECAY,
)
def mp_adamw_update(
    weight: NDArray,
    grad: NDArray,
    mean: NDArray,
    var: NDArray,
    weight32: NDArray,
    rescale_grad: NDArray | float,
    lr: float,
    eta: float,
    beta1: float = 0.9,
    beta2: float = 0.999,
    epsilon: float = 1e-8,
    wd: float = 0,
    clip_gradient: float = -1,
    out: NDArray | None = None,
    name: str | None = None,
    **kwargs: Any,
) -> NDArray:
    """``adamw_update`` on the float32 copy of a weight.

    Parameters
    ----------
    {weight}
    {grad}
    {moments}
    {master}
    {scaling}
    {rate}
    eta : float
        Multiplies the whole step, decay included, as a schedule would.
    {betas}
    {epsilon}
    {decay}
    clip_gradient : float
        The largest magnitude of an element of the scaled gradient. A negative value means no clipping.
    out : NDArray
        The array to write the new weight to. None makes a new one.
    name : str
        Has no effect on arrays.
    **kwargs
        Passed on to the operator, which has no further attributes.
    """
    inputs = weight, grad, mean, var, weight32, _scale(rescale_grad, weight)
    return _internal._mp_adamw_update(*inputs, lr, beta1, beta2, epsilon, wd, eta, clip_gradient, out, name, **kwargs)


@fill_doc(lists=_LISTS, scaling=_SCALING)
def multi_adamw_update(
    weights: Arrays,
    grads: Arrays,
    mean: Arrays,
    var: Arrays,
    rescale_grad: NDArray | float,
    lrs: Numbers,
    wds: Numbers,
    etas: Numbers,
    out: Any = None,
    name: str | None = None,
    size: int = 0,
    **kwargs: Any,
) -> Any:
    """``adamw_update`` for lists of weights.

    Parameters
    ----------
    {lists}
    {scaling}
    etas : list of float
        For each weight, a factor on its whole step, decay included.
    name : str
        Has no effect on arrays.
    size : int
        The number of weights. 0 counts them.
    **kwargs
        ``beta1``, ``beta2``, ``epsilon`` and ``clip_gradient``, as in ``adamw_update``.
    """
    inputs = *_interleaved(weights, grads, mean, var), _scale(rescale_grad, weights[0])
    kwargs.update(num_weights=size or len(weights), lrs=lrs, wds=wds, etas=etas)
    return _internal._multi_adamw_update(*inputs, out=out, name=name, **kwargs)


@fill_doc(lists=_LISTS, scaling=_SCALING)
def multi_mp_adamw_update(
    weights: Arrays,
    grads: Arrays,
    mean: Arrays,
    var: Arrays,
    weights32: Arrays,
    rescale_grad: NDArray | float,
    lrs: Numbers,
    wds: Numbers,
    etas: Numbers,
    out: Any = None,
    name: str | None = None,
    size: int = 0,
    **kwargs: Any,
) -> Any:
    """``mp_adamw_update`` for lists of weights.

    Parameters
    ----------
    {lists}
    weights32 : list of NDArray
        A float32 copy of each 16-bit weight. The step writes them in place, and returns them rounded.
    {scaling}
    etas : list of float
        For each weight, a factor on its whole step, decay included.
    name : str
        Has no effect on arrays.
    size : int
        The number of weights. 0 counts them.
    **kwargs
        ``beta1``, ``beta2``, ``epsilon`` and ``clip_gradient``, as in ``adamw_update``.
    """
    inputs = *_interleaved(weights, grads, mean, var, weights32), _scale(rescale_grad, weights[0])
    kwargs.update(num_weights=size or len(weights), lrs=lrs, wds=wds, etas=etas)
    return _internal._multi_mp_adamw_update(*inputs, out=out, name=name, **kwargs)


@fill_doc(lists=_LISTS)
def multi_lamb_update(
    weights: Arrays,
    grads: Arrays,
    mean: Arrays,
    var: Arrays,
    step_count: Sequence[int],
    lrs: Numbers,
    wds: Numbers,
    out: Any = None,
    num_tensors: int = 0,
    **kwargs: Any,
) -> Any:
    """LAMB's step for lists of weights.

    Parameters
    ----------
    {lists}
    step_count : list of int
        For each weight, the number of this update, counted from 1.
    num_tensors : int
        The number of weights. 0 counts them.
    **kwargs
        ``beta1``, ``beta2``, ``epsilon``, ``bias_correction``, ``rescale_grad`` and ``clip_gradient``, as in
        ``lamb_update_phase1``, and ``lower_bound`` and ``upper_bound``, as in ``lamb_update_phase2``.
    """
    kwargs.update(num_tensors=num_tensors or len(weights), step_count=step_count, learning_rates=lrs, wds=wds)
    return _internal._multi_lamb_update(*_interleaved(weights, grads, mean, var), out=out, **kwargs)


@fill_doc(lists=_LISTS)
def multi_mp_lamb_update(
    weights: Arrays,
    grads: Arrays,
    mean: Arrays,
    var: Arrays,
    weights32: Arrays,
    step_count: Sequence[int],
    lrs: Numbers,
    wds: Numbers,
    out: Any = None,
    num_tensors: int = 0,
    **kwargs: Any,
) -> Any:
    """``multi_lamb_update`` on the float32 copies of the weights.

    Parameters
    ----------
    {lists}
    weights32 : list of NDArray
        A float32 copy of each 16-bit weight. The step writes them in place, and returns them rounded.
    step_count : list of int
        For each weight, the number of this update, counted from 1.
    num_tensors : int
        The number of weights. 0 counts them.
    **kwargs
        ``beta1``, ``beta2``, ``epsilon``, ``bias_correction``, ``rescale_grad`` and ``clip_gradient``, as in
        ``lamb_update_phase1``, and ``lower_bound`` and ``upper_bound``, as in ``lamb_update_phase2``.
    """
    kwargs.update(num_tensors=num_tensors or len(weights), step_count=step_count, learning_rates=lrs, wds=wds)
    return _internal._multi_mp_lamb_update(*_interleaved(weights, grads, mean, var, weights32), out=out, **kwargs)
