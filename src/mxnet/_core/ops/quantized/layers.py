"""The layers with weights that ``quantize_model`` writes, each a node of its own."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.ops.nn.convolution import LayoutName, Tuning
from mxnet._core.ops.nn.fully_connected import weighted_inputs
from mxnet._core.ops.nn.recurrent import rnn
from mxnet._core.ops.nn.windows import FILTERS_DOC, WINDOW_DOC, is_channels_last
from mxnet._core.ops.quantized.arithmetic import (
    LEVELS,
    bound_of,
    convolution_sums,
    dense_sums,
    int32_step,
    product_levels,
    rounded,
    scale_of,
    step_of,
    to_floats,
    to_int32,
    to_range,
)
from mxnet._core.ops.quantized.conversion import Quantized
from mxnet._core.ops.quantized.ranges import (
    CALIBRATION_DOC,
    DATA_RANGE_DOC,
    check_calibration,
    quantized_op,
    range_shapes,
    range_types,
    require_codes,
    shape_like,
)
from mxnet._core.ops.tensor.gathering import embedding
from mxnet._core.registry.attributes import Attrs, Double, DType, Ints
from mxnet._core.registry.operators import OPERATORS
from mxnet._core.registry.rules import Shapes, Types, axis_index, require

_OPERANDS = """
data : NDArray or Symbol
    Int8 or uint8 codes.
weight, bias : NDArray or Symbol
    Int8 codes. With ``no_bias``, leave out the bias and its range.
min_data, max_data, min_weight, max_weight, min_bias, max_bias : NDArray or Symbol
    Their ranges, each of shape ``(1,)``.
"""


def _weighted_type(types: Types, attrs: Attrs) -> None:
    count = len(weighted_inputs(attrs))
    require_codes(types, 0)
    for index in range(1, count):
        types.input(index, torch.int8)
    range_types(types, count)
    types.output(0, torch.int32)


def _inputs(attrs: Attrs) -> list[str]:
    names = weighted_inputs(attrs)
    return [*names, *(f"{end}_{name}" for name in names for end in ("min", "max"))]


def _weighted(plain: str) -> dict[str, Any]:
    shape = shape_like(plain, lambda attrs: len(weighted_inputs(attrs)))
    return {"shape": shape, "dtype": _weighted_type, "inputs": _inputs}


def _with_bias(sums: Tensor, dtype: DType, others: Sequence[Tensor | None], no_bias: bool) -> Quantized:
    """``sums`` has its channels last. ``others`` are the inputs after the weight, which have no gaps."""
    given = [each for each in others if each is not None]
    ends = given if no_bias else given[1:]
    step = step_of(bound_of(*ends[:2]), LEVELS[dtype]) * step_of(bound_of(*ends[2:4]), LEVELS[torch.int8])
    bias = torch.zeros_like(step) if no_bias else to_floats(given[0].flatten(), bound_of(*ends[4:]))
    values = sums.float() * step + bias
    codes, low, high = to_int32(values, step, product_levels(dtype, torch.int8))
    exact = sums + rounded((bias * scale_of(step, 1)).trunc(), torch.int32)
    return torch.where(int32_step(values, step) == step, exact.int(), codes), low, high


@quantized_op("_contrib_quantized_conv", **_weighted("Convolution"))
@fill_doc(operands=_OPERANDS, window_doc=WINDOW_DOC, filters_doc=FILTERS_DOC)
def quantized_conv(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    min_data: Tensor | None = None,
    max_data: Tensor | None = None,
    min_weight: Tensor | None = None,
    max_weight: Tensor | None = None,
    min_bias: Tensor | None = None,
    max_bias: Tensor | None = None,
    *,
    kernel: Ints,
    stride: Ints = (),
    dilate: Ints = (),
    pad: Ints = (),
    num_filter: int,
    num_group: int = 1,
    workspace: int = 1024,
    no_bias: bool = False,
    cudnn_tune: Tuning | None = None,
    cudnn_off: bool = False,
    layout: LayoutName | None = None,
) -> Quantized:
    """``Convolution`` of codes. It gives the exact sums as int32, and their range.

    If the bias is too large for the step of the sums, the range grows, and the sums are rounded to it.

    Parameters
    ----------
    {operands}
    {window_doc}
    {filters_doc}
    cudnn_tune, cudnn_off
        Have no effect.
    layout : str
        The order of the axes, as in ``Convolution``.
    """
    axis = -1 if is_channels_last(layout) else 1
    sums = convolution_sums(data.movedim(axis, 1), weight.movedim(axis, 1), stride, pad, dilate, num_group)
    others = bias, min_data, max_data, min_weight, max_weight, min_bias, max_bias
    codes, low, high = _with_bias(sums.movedim(1, -1), data.dtype, others, no_bias)
    return codes.movedim(-1, axis), low, high


@quantized_op("_contrib_quantized_fully_connected", **_weighted("FullyConnected"))
@fill_doc(operands=_OPERANDS)
def quantized_fully_connected(
    data: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    min_data: Tensor | None = None,
    max_data: Tensor | None = None,
    min_weight: Tensor | None = None,
    max_weight: Tensor | None = None,
    min_bias: Tensor | None = None,
    max_bias: Tensor | None = None,
    *,
    num_hidden: int,
    no_bias: bool = False,
    flatten: bool = True,
) -> Quantized:
    """``FullyConnected`` of codes. It gives int32 codes and their range, as ``quantized_conv`` does.

    Parameters
    ----------
    {operands}
    num_hidden : int
        The number of output features.
    no_bias : bool
        Take no ``bias`` input.
    flatten : bool
        Whether every axis after the first holds features, or only the last.
    """
    others = bias, min_data, max_data, min_weight, max_weight, min_bias, max_bias
    return _with_bias(dense_sums(data, weight, flatten), data.dtype, others, no_bias)


def _check_norm(attrs: Attrs) -> None:
    check_calibration(attrs)
    require(
        attrs.min_calib_range is not None,
        "it needs min_calib_range and max_calib_range. Quantize with calibration data, or exclude this layer.",
    )
    require(not attrs.output_mean_var, "it has no batch statistics to give, so output_mean_var must be False.")


def _norm_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0], [0])
    range_shapes(shapes, 5)
    if (data := shapes.inputs[0]) is not None:
        for index in range(1, 5):
            shapes.input(index, (data[axis_index(attrs.axis, len(data))],))


def _norm_type(types: Types, attrs: Attrs) -> None:
    require_codes(types, 0)
    range_types(types, 1)
    types.output(0, torch.int8)


@quantized_op(
    "_contrib_quantized_batch_norm",
    shape=_norm_shape,
    dtype=_norm_type,
    complete=_check_norm,
    aux=("moving_mean", "moving_var"),
    mutates=lambda attrs: (),
)
@fill_doc(data_range=DATA_RANGE_DOC, calibration=CALIBRATION_DOC)
def quantized_batch_norm(
    data: Tensor,
    gamma: Tensor,
    beta: Tensor,
    moving_mean: Tensor,
    moving_var: Tensor,
    min_data: Tensor,
    max_data: Tensor,
    *,
    eps: Double = 0.0010000000474974513,
    momentum: float = 0.9,
    fix_gamma: bool = True,
    use_global_stats: bool = False,
    output_mean_var: bool = False,
    axis: int = 1,
    cudnn_off: bool = False,
    min_calib_range: float | None = None,
    max_calib_range: float | None = None,
) -> Quantized:
    """``BatchNorm`` of codes, always by the running statistics. It gives int8 codes in the calibrated range.

    Parameters
    ----------
    data : NDArray or Symbol
        Int8 or uint8 codes.
    gamma, beta, moving_mean, moving_var : NDArray or Symbol
        Float32, with one value for each channel.
    {data_range}
    eps : float
        Added to the variance.
    momentum, use_global_stats, cudnn_off
        Have no effect, since it does not train.
    fix_gamma : bool
        Compute with 1 in place of ``gamma``.
    output_mean_var : bool
        Must be False.
    axis : int
        The axis of the channels.
    {calibration}
    """
    factor = (torch.ones_like(gamma) if fix_gamma else gamma) / (moving_var + eps).sqrt()
    values = (to_floats(data, bound_of(min_data, max_data)).movedim(axis, -1) - moving_mean) * factor + beta
    return to_range(values.movedim(-1, axis), min_calib_range or 0, max_calib_range or 0, torch.int8)


def _embedding_type(types: Types, attrs: Attrs) -> None:
    types.input(1, torch.int8)
    range_types(types, 2)
    types.output(0, torch.int8)


@quantized_op("_contrib_quantized_embedding", shape=shape_like("Embedding", lambda attrs: 2), dtype=_embedding_type)
def quantized_embedding(
    data: Tensor,
    weight: Tensor,
    min_weight: Tensor,
    max_weight: Tensor,
    *,
    input_dim: int,
    output_dim: int,
    dtype: DType = torch.float32,
    sparse_grad: bool = False,
) -> Quantized:
    """The row of an int8 table for each index, clipped to the table, and the table's range.

    Parameters
    ----------
    data : NDArray or Symbol
        The indices.
    weight : NDArray or Symbol
        Int8 codes, of shape ``(input_dim, output_dim)``.
    min_weight, max_weight : NDArray or Symbol
        Their range, each of shape ``(1,)``.
    input_dim, output_dim : int
        The numbers of rows and of columns.
    dtype, sparse_grad
        Those of the layer before it was quantized. They have no effect.
    """
    rows = embedding(data, weight, input_dim=input_dim, output_dim=output_dim)
    return rows, min_weight.detach().clone(), max_weight.detach().clone()


def _rnn_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(not attrs.use_sequence_length, "it takes no sequence lengths. Exclude this layer from quantization.")
    plain = Shapes(shapes.names[:4], shapes.inputs[:4], shapes.outputs)
    OPERATORS["RNN"].shape(plain, attrs)
    shapes.inputs[:4] = plain.inputs
    for index in 4, 5:
        shapes.input(index, (1,))


def _rnn_outputs(attrs: Attrs) -> tuple[str, ...]:
    return ("output", "state_output", "statecell_ouput") if attrs.state_outputs else ("output",)  # MXNet's spelling


def _rnn_type(types: Types, attrs: Attrs) -> None:
    types.input(0, torch.uint8)
    range_types(types, 1)
    types.output(0, torch.float32)


@quantized_op("_contrib_quantized_rnn", shape=_rnn_shape, dtype=_rnn_type, outputs=_rnn_outputs)
def quantized_rnn(
    data: Tensor,
    parameters: Tensor,
    state: Tensor,
    state_cell: Tensor,
    data_scale: Tensor,
    data_shift: Tensor,
    *,
    state_size: int,
    num_layers: int,
    bidirectional: bool = False,
    mode: Literal["lstm"],
    p: float = 0.0,
    state_outputs: bool = False,
    projection_size: int | None = None,
    lstm_state_clip_min: Double | None = None,
    lstm_state_clip_max: Double | None = None,
    lstm_state_clip_nan: bool = False,
    use_sequence_length: bool = False,
    quantized: bool = True,
) -> list[Tensor]:
    """The LSTM of ``RNN`` on the codes of ``quantize_asym``, with float32 results.

    Only the input has 8 bits. MXNet also rounds the weights and the hidden state, so its results are a little noisier.

    Parameters
    ----------
    data : NDArray or Symbol
        Uint8 codes, of shape ``(steps, batch, features)``.
    parameters, state, state_cell : NDArray or Symbol
        Float32, as in ``RNN``.
    data_scale, data_shift : NDArray or Symbol
        The other results of ``quantize_asym``.
    state_size, num_layers, bidirectional, state_outputs, projection_size
        As in ``RNN``.
    lstm_state_clip_min, lstm_state_clip_max, lstm_state_clip_nan
        As in ``RNN``.
    mode : {'lstm'}
        The cell.
    p : float
        Has no effect, since it does not train.
    use_sequence_length : bool
        Must be False.
    quantized : bool
        A mark that MXNet's files have. It has no effect.
    """
    return rnn(
        ((data.float() - data_shift) / data_scale).detach(),
        parameters.detach(),
        state.detach(),
        state_cell.detach(),
        state_size=state_size,
        num_layers=num_layers,
        bidirectional=bidirectional,
        mode=mode,
        state_outputs=state_outputs,
        projection_size=projection_size,
        lstm_state_clip_min=lstm_state_clip_min,
        lstm_state_clip_max=lstm_state_clip_max,
        lstm_state_clip_nan=lstm_state_clip_nan,
        training=False,
    )
