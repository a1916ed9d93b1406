"""The functions of ``mx.nd.contrib`` that arrange the inputs of the AdamW and LAMB operators."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet.ndarray import _internal
from mxnet.ndarray.creation import array
from mxnet.ndarray.ndarray import NDArray

__all__ = [
    "adamw_update", "mp_adamw_update", "multi_adamw_update", "multi_mp_adamw_update", "multi_lamb_update",
    "multi_mp_lamb_update",
]  # fmt: skip

Arrays = Sequence[NDArray]
Numbers = Sequence[float]


def _scale(rescale_grad: NDArray | float, weight: NDArray) -> NDArray:
    if isinstance(rescale_grad, NDArray):
        return rescale_grad.as_in_context(weight.context)
    return array([rescale_grad], weight.context)


def _interleaved(*columns: Arrays) -> list[NDArray]:
    if len({len(column) for column in columns}) > 1:
        raise ValueError(f"Each weight needs its gradient and states, got lists of {list(map(len, columns))} arrays.")
    return [each for group in zip(*columns, strict=True) for each in group]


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
    """Adam with the weight decay outside its running means. A ``rescale_grad`` of 0, infinity or NaN skips the step."""
    inputs = weight, grad, mean, var, _scale(rescale_grad, weight)
    return _internal._adamw_update(*inputs, lr, beta1, beta2, epsilon, wd, eta, clip_gradient, out, name, **kwargs)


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
    """``adamw_update`` on the float32 copy of a weight."""
    inputs = weight, grad, mean, var, weight32, _scale(rescale_grad, weight)
    return _internal._mp_adamw_update(*inputs, lr, beta1, beta2, epsilon, wd, eta, clip_gradient, out, name, **kwargs)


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
    """``adamw_update`` for lists of weights."""
    inputs = *_interleaved(weights, grads, mean, var), _scale(rescale_grad, weights[0])
    kwargs.update(num_weights=size or len(weights), lrs=lrs, wds=wds, etas=etas)
    return _internal._multi_adamw_update(*inputs, out=out, name=name, **kwargs)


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
    """``mp_adamw_update`` for lists of weights."""
    inputs = *_interleaved(weights, grads, mean, var, weights32), _scale(rescale_grad, weights[0])
    kwargs.update(num_weights=size or len(weights), lrs=lrs, wds=wds, etas=etas)
    return _internal._multi_mp_adamw_update(*inputs, out=out, name=name, **kwargs)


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
    """LAMB's step for lists of weights."""
    kwargs.update(num_tensors=num_tensors or len(weights), step_count=step_count, learning_rates=lrs, wds=wds)
    return _internal._multi_lamb_update(*_interleaved(weights, grads, mean, var), out=out, **kwargs)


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
    """``multi_lamb_update`` on the float32 copies of the weights."""
    kwargs.update(num_tensors=num_tensors or len(weights), step_count=step_count, learning_rates=lrs, wds=wds)
    return _internal._multi_mp_lamb_update(*_interleaved(weights, grads, mean, var, weights32), out=out, **kwargs)
