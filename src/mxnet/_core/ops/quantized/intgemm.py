"""The dense layers of intgemm, which Sockeye uses. Codes run from -127 to 127, and the data's scale is found per call.

intgemm rearranges weights for the processor at hand. Here a prepared weight stays row-major.
"""

from __future__ import annotations

from typing import Literal

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.ops.nn.fully_connected import dense_shape
from mxnet._core.ops.quantized.arithmetic import (
    WHOLE_LEVELS,
    bound_of,
    dense_sums,
    extremes,
    rounded,
    scale_of,
    step_of,
)
from mxnet._core.ops.tensor.gathering import checked_positions
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, Types, require

_LEVELS = WHOLE_LEVELS[torch.int8]


def _codes(values: Tensor, bound: Tensor) -> Tensor:
    return rounded(values * scale_of(bound.detach().reshape(()), _LEVELS), torch.int8).clamp(min=-int(_LEVELS))


def _one_number(shapes: Shapes, index: int) -> None:
    if shapes.inputs[index] != ():
        shapes.input(index, (1,))


def _float32(types: Types, attrs: Attrs) -> None:
    types.input(0, torch.float32)
    types.output(0, torch.float32)


@op("_contrib_intgemm_maxabsolute", shape=lambda shapes, attrs: shapes.output(0, (1,)), dtype=_float32)
def intgemm_maxabsolute(data: Tensor) -> Tensor:
    """The largest absolute value, in the shape ``(1,)``. It is 0 for an empty array, and has no gradient.

    Parameters
    ----------
    data : NDArray or Symbol
        A float32 array of any shape.

    Examples
    --------
    >>> mx.nd.contrib.intgemm_maxabsolute(mx.nd.array([2, -3])).asnumpy().tolist()
    [3.0]
    """
    return bound_of(*extremes(data))


def _prepared_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    if len(shapes.inputs) > 1:
        _one_number(shapes, 1)


def _prepared_type(types: Types, attrs: Attrs) -> None:
    for index in range(len(types.inputs)):
        types.input(index, torch.int8 if getattr(attrs, "already_quantized", False) else torch.float32)
    types.output(0, torch.int8)


@op("_contrib_intgemm_prepare_data", shape=_prepared_shape, dtype=_prepared_type)
def intgemm_prepare_data(data: Tensor, maxabs: Tensor) -> Tensor:
    """The int8 codes ``round(data * 127 / maxabs)``, held between -127 and 127.

    Halves go to the even neighbour. NaN gives 0, as does everything if ``maxabs`` is 0.

    Parameters
    ----------
    data : NDArray or Symbol
        A float32 array of any shape.
    maxabs : NDArray or Symbol
        One float32 number: the value that gets the code 127.

    Examples
    --------
    >>> mx.nd.contrib.intgemm_prepare_data(mx.nd.array([1, 4, -9]), mx.nd.array([4])).asnumpy().tolist()
    [32, 127, -127]
    """
    return _codes(data, maxabs)


@op(
    "_contrib_intgemm_prepare_weight",
    shape=_prepared_shape,
    dtype=_prepared_type,
    integer_gradients=False,
    inputs=lambda attrs: ("weight",) if attrs.already_quantized else ("weight", "maxabs"),
)
def intgemm_prepare_weight(weight: Tensor, maxabs: Tensor | None = None, *, already_quantized: bool = False) -> Tensor:
    """A weight for ``intgemm_fully_connected``: the codes that ``intgemm_prepare_data`` gives.

    MXNet's result is in an order that depends on the processor, and its sizes must be multiples of 8 and 64. So to
    exchange a weight with MXNet, save the result of ``intgemm_prepare_data``, and prepare that after loading.

    Parameters
    ----------
    weight : NDArray or Symbol
        Of shape ``(num_hidden, features)``, in float32.
    maxabs : NDArray or Symbol
        One float32 number: the value that gets the code 127.
    already_quantized : bool
        Take a ``weight`` of int8 codes, and no ``maxabs``.
    """
    return weight.clone() if maxabs is None else _codes(weight, maxabs)


def _taken_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.input(0, (UNKNOWN, UNKNOWN))
    shapes.input(1, (UNKNOWN,))
    weight, indices = shapes.inputs
    assert weight is not None and indices is not None
    shapes.output(0, (indices[0], weight[1]))


def _taken_type(types: Types, attrs: Attrs) -> None:
    types.input(0, torch.int8)
    types.output(0, torch.int8)


@op("_contrib_intgemm_take_weight", shape=_taken_shape, dtype=_taken_type, integer_gradients=False)
def intgemm_take_weight(weight: Tensor, indices: Tensor) -> Tensor:
    """The prepared weight of some of a layer's outputs, such as the words of a short list.

    Parameters
    ----------
    weight : NDArray or Symbol
        A result of ``intgemm_prepare_weight``.
    indices : NDArray or Symbol
        A vector with the positions of the outputs. One out of range raises.
    """
    return weight.index_select(0, checked_positions(indices, weight.shape[0], 0))


def _layer_inputs(attrs: Attrs) -> list[str]:
    return ["data", "weight", *["scaling"] * (attrs.out_type == "float32"), *["bias"] * (not attrs.no_bias)]


def _layer_shape(shapes: Shapes, attrs: Attrs) -> None:
    places = [index for index, name in enumerate(shapes.names) if name != "scaling"]
    dense = Shapes([shapes.names[at] for at in places], [shapes.inputs[at] for at in places], shapes.outputs)
    dense_shape(dense, attrs)
    for index, shape in zip(places, dense.inputs, strict=True):
        shapes.input(index, shape)
    if "scaling" in shapes.names:
        _one_number(shapes, 2)


def _layer_type(types: Types, attrs: Attrs) -> None:
    data, result = types.inputs[0], dtypes.to_torch(attrs.out_type)
    is_taken = data in (None, torch.float32, torch.int8)
    require(is_taken, f"data must be float32 or int8, got {data and dtypes.NAMES[data]}. Convert it with astype().")
    require(types.inputs[1] in (None, torch.int8), "weight must be int8. Make it with intgemm_prepare_weight.")
    types.input(1, torch.int8)
    for index in range(2, len(types.inputs)):
        types.input(index, result)
    types.output(0, result)


@op(
    "_contrib_intgemm_fully_connected",
    shape=_layer_shape,
    dtype=_layer_type,
    integer_gradients=False,
    inputs=_layer_inputs,
)
def intgemm_fully_connected(
    data: Tensor,
    weight: Tensor,
    scaling: Tensor | None = None,
    bias: Tensor | None = None,
    *,
    num_hidden: int,
    no_bias: bool = False,
    flatten: bool = True,
    out_type: Literal["float32", "int32"] = "float32",
) -> Tensor:
    """A dense layer in int8: ``scaling * (data @ weight.T) + bias``. The sums are exact, and it has no gradient.

    Parameters
    ----------
    data : NDArray or Symbol
        int8 codes, or float32 values. Those are quantized by their largest absolute value over the whole batch, and a
        float32 result is scaled back.
    weight : NDArray or Symbol
        A result of ``intgemm_prepare_weight``, of shape ``(num_hidden, features)``.
    scaling : NDArray or Symbol
        One float32 number: the weight's ``maxabs / 127``, times that of int8 data. An int32 result takes none.
    bias : NDArray or Symbol
        Of shape ``(num_hidden,)`` and the type ``out_type``.
    num_hidden : int
        The number of output features.
    no_bias : bool
        Take no ``bias`` input.
    flatten : bool
        Whether every axis after the first holds features, or only the last.
    out_type : {'float32', 'int32'}
        The type of the result. int32 holds the sums of the codes' products, plus the bias.

    Examples
    --------
    >>> data, weight = mx.nd.array([[1, 2]], dtype="int8"), mx.nd.array([[3, 4]], dtype="int8")
    >>> result = mx.nd.contrib.intgemm_fully_connected(data, weight, mx.nd.array([0.5]), num_hidden=1, no_bias=True)
    >>> result.asnumpy().tolist()
    [[5.5]]
    """
    bound = intgemm_maxabsolute(data) if data.is_floating_point() else None
    sums = dense_sums(data if bound is None else _codes(data, bound), weight, flatten)
    if out_type == "int32":
        offset = scaling  # without a scaling, the bias comes in its place
        total = sums if offset is None else sums.long() + offset.reshape(-1)
        return total.clamp(-(2**31), 2**31 - 1).int()
    assert scaling is not None
    multiplier = scaling.detach() if bound is None else scaling.detach() * step_of(bound, _LEVELS)
    result = sums.float() * multiplier
    return result if bias is None else result + bias.detach().reshape(-1)
