"""Dropout."""

from __future__ import annotations

from typing import Literal

import torch
from torch import Tensor

from mxnet._core import rng
from mxnet._core.dtypes import accumulator
from mxnet._core.errors import warn
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes, axis_index, float_type, require


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    require(0 <= attrs.p <= 1, f"p must be between 0 and 1, got {attrs.p:g}.")
    shapes.unify()
    if (data := shapes.inputs[0]) is not None:
        for axis in attrs.axes:
            axis_index(axis, len(data), "each of axes")


@op("Dropout", shape=_shape, dtype=float_type, may_alias=True, random=True)
def dropout(
    data: Tensor,
    *,
    p: float = 0.5,
    mode: Literal["training", "always"] = "training",
    axes: Ints = (),
    cudnn_off: bool | None = False,
    training: bool = False,
) -> Tensor:
    """Zeroes each element with probability ``p`` and divides the rest by ``1 - p``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    p : float
        The probability of a zero, from 0 to 1.
    mode : {'training', 'always'}
        ``training`` changes nothing outside training mode, and ``always`` drops in prediction too.
    axes : tuple of int
        The axes along which one draw is shared, so that whole lines are dropped.
    cudnn_off : bool
        Has no effect.

    Examples
    --------
    >>> mx.nd.Dropout(mx.nd.ones(3), p=0.5).asnumpy().tolist()
    [1.0, 1.0, 1.0]
    >>> set(mx.nd.Dropout(mx.nd.ones(100), p=0.5, mode="always").asnumpy().tolist()) == {0, 2}
    True
    """
    if p == 0 or not (training or mode == "always"):
        return data
    if p == 1:
        warn("Dropout with p=1 divides 0 by 0, so its output is NaN. Use a rate below 1.")
    shape = list(data.shape)
    for axis in axes:
        shape[axis] = 1
    # Always float32, so that one seed gives one mask in every dtype.
    draws = torch.rand(shape, dtype=torch.float32, device=data.device, generator=rng.generator(data.device))
    return data * draws.ge_(p).to(accumulator(data.dtype)).div_(1 - p).to(data.dtype)
