"""The dense layer's operator."""

from __future__ import annotations

import math

from torch import Tensor

from mxnet._core.kernels.dense import dense
from mxnet._core.kernels.precision import needs_wider_products
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, float_type, known, require, show


def weighted_inputs(attrs: Attrs) -> tuple[str, ...]:
    return ("data", "weight") if attrs.no_bias else ("data", "weight", "bias")


def dense_shape(shapes: Shapes, attrs: Attrs) -> None:
    data, weight, units = shapes.inputs[0], shapes.inputs[1], attrs.num_hidden
    require(units > 0, f"num_hidden must be at least 1, got {units}.")
    if data is None:
        return
    require(data, "data must have at least one dimension.")
    leading, features = (data[:1], data[1:]) if attrs.flatten else (data[:-1], data[-1:])
    width = math.prod(features) if known(features) else UNKNOWN
    if weight is not None and len(weight) == 2 and UNKNOWN not in (width, weight[1]):
        require(
            weight[1] == width,
            f"weight expects {weight[1]} input features, but data of shape {show(data)} has {width}. "
            "Check in_units and flatten.",
        )
    shapes.input(1, (units, width))
    if not attrs.no_bias and shapes.inputs[2] != (units, 1):  # a column is how row-sparse models hold their bias
        shapes.input(2, (units,))
    shapes.output(0, (*leading, units))
    if (output := shapes.outputs[0]) is not None:
        shapes.input(0, (*output[:-1], *features))


@op("FullyConnected", "_sparse_FullyConnected", shape=dense_shape, dtype=float_type, inputs=weighted_inputs)
def fully_connected(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    *,
    num_hidden: int,
    no_bias: bool = False,
    flatten: bool = True,
) -> Tensor:
    """A dense layer: ``data @ weight.T + bias``.

    Parameters
    ----------
    data : NDArray or Symbol
        A batch of samples.
    weight : NDArray or Symbol
        Of shape ``(num_hidden, features)``.
    bias : NDArray or Symbol
        Of shape ``(num_hidden,)``.
    num_hidden : int
        The number of output features.
    no_bias : bool
        Take no ``bias`` input.
    flatten : bool
        If True, every axis after the first holds features, and the result is ``(batch, num_hidden)``. If False, only
        the last does, and the other axes stay.

    Examples
    --------
    >>> weight, bias = mx.nd.array([[3, 4]]), mx.nd.array([100])
    >>> mx.nd.FullyConnected(mx.nd.array([[1, 2]]), weight, bias, num_hidden=1).asnumpy().tolist()
    [[111.0]]
    """
    if flatten and data.ndim != 2:
        data = data.reshape(data.shape[0], weight.shape[1])
    if bias is not None and bias.ndim == 2:
        bias = bias.squeeze(1)
    if needs_wider_products(data):
        return dense(data.float(), weight.float(), None if bias is None else bias.float()).to(data.dtype)
    return dense(data, weight, bias)
