"""Activation functions."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core import rng
from mxnet._core.kernels.precision import widened
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, float_type, require, same_shape, show

_ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "relu": torch.relu,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "softrelu": F.softplus,
    "softsign": lambda data: F.softsign(widened(data)).to(data.dtype),
}


@op("Activation", shape=same_shape, dtype=float_type)
def activation(data: Tensor, *, act_type: Literal["relu", "sigmoid", "softrelu", "softsign", "tanh"]) -> Tensor:
    """One function of each element. ``softrelu`` is ``log(1 + exp(x))``, and ``softsign`` is ``x / (1 + |x|)``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    act_type : {'relu', 'sigmoid', 'softrelu', 'softsign', 'tanh'}
        The function to apply.

    Examples
    --------
    >>> mx.nd.Activation(mx.nd.array([-1, 3]), act_type="softsign").asnumpy().tolist()
    [-0.5, 0.75]
    """
    return _ACTIVATIONS[act_type](data)


def _leaky_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    if attrs.act_type == "rrelu":
        bounds = attrs.lower_bound, attrs.upper_bound
        require(
            bounds[0] <= bounds[1], f"lower_bound must not exceed upper_bound, got {bounds[0]:g} and {bounds[1]:g}."
        )
    data = shapes.inputs[0]
    if attrs.act_type != "prelu" or data is None:
        return
    gamma, channels = shapes.inputs[1], data[1:2] or data or (1,)
    if gamma is None or gamma == (UNKNOWN,):
        shapes.input(1, channels)
        return
    against = channels if len(gamma) == 1 else data[: len(gamma)]
    require(
        len(gamma) == len(against)
        and all(slopes in (1, size, UNKNOWN) or size == UNKNOWN for slopes, size in zip(gamma, against, strict=True)),
        f"gamma must hold one slope, one for each channel, or broadcast to the data's {show(data)}, got {show(gamma)}.",
    )


@op(
    "LeakyReLU",
    shape=_leaky_shape,
    dtype=float_type,
    inputs=lambda attrs: ("data", "gamma") if attrs.act_type == "prelu" else ("data",),
    input_init={"gamma": '["Constant", {"value": 0.25}]'},
    outputs=lambda attrs: ("output", "mask") if attrs.act_type == "rrelu" else ("output",),
    random=True,
)
def leaky_relu(
    data: Tensor,
    gamma: Tensor | None = None,
    *,
    act_type: Literal["elu", "gelu", "leaky", "prelu", "rrelu", "selu"] = "leaky",
    slope: float = 0.25,
    lower_bound: float = 0.125,
    upper_bound: float = 0.334,
    training: bool = False,
) -> Tensor | tuple[Tensor, Tensor]:
    """Rectifiers that let negative values through.

    Below zero, ``leaky`` gives ``slope * x``, ``prelu`` gives ``gamma * x`` and ``elu`` gives ``slope * (exp(x) - 1)``.
    ``rrelu`` draws each element's slope between the bounds in training, and takes their mean otherwise; its second
    output holds the slopes. ``selu`` is the self-normalising ELU, and
    ``gelu`` is ``x`` times the normal distribution function of ``x``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    gamma : NDArray or Symbol
        The learned slopes, for ``prelu`` only: one value, one for each channel on axis 1, or an array that broadcasts
        to the data's first axes.
    act_type : {'elu', 'gelu', 'leaky', 'prelu', 'rrelu', 'selu'}
        The function to apply.
    slope : float
        The factor below zero, for ``leaky`` and ``elu``.
    lower_bound, upper_bound : float
        The range of the slopes of ``rrelu``.

    Examples
    --------
    >>> mx.nd.LeakyReLU(mx.nd.array([-4, 3]), slope=0.5).asnumpy().tolist()
    [-2.0, 3.0]
    """
    if gamma is not None:
        if gamma.ndim == 1 and (data.ndim > 1 or len(gamma) == 1):
            return F.prelu(data, gamma)
        return torch.where(data > 0, data, data * gamma.reshape(*gamma.shape, *[1] * (data.ndim - gamma.ndim)))
    if act_type == "leaky":
        return F.leaky_relu(data, slope)
    if act_type == "elu":
        return F.elu(data, slope)
    if act_type == "selu":
        return F.selu(data)
    if act_type == "gelu":
        return F.gelu(data)
    slopes = data.new_full(data.shape, (lower_bound + upper_bound) / 2)
    if training:
        slopes.uniform_(lower_bound, upper_bound, generator=rng.generator(data.device))
    return torch.where(data > 0, data, data * slopes), slopes
