"""Convolutions, dense layers, embeddings and softmax."""

from __future__ import annotations

import torch

from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Term
from mxnet._core.ops.nn.windows import is_channels_last, read_windows


def channels_first(c: Context, tensor: Term) -> Term:
    return tensor.move_axis(-1, 1, c.rank) if is_channels_last(getattr(c.attrs, "layout", None)) else tensor


def in_own_layout(c: Context, tensor: Term) -> Term:
    return tensor.move_axis(1, -1, c.rank) if is_channels_last(getattr(c.attrs, "layout", None)) else tensor


def spatial_axes(c: Context) -> slice:
    return slice(1, -1) if is_channels_last(getattr(c.attrs, "layout", None)) else slice(2, None)


def _convolve(c: Context, op: str, **attrs: object) -> Term:
    kernel, strides, pads, dilations = map(list, zip(*read_windows(c.attrs), strict=True))
    data, weight = (channels_first(c, each) for each in c.inputs[:2])
    geometry = {"kernel_shape": kernel, "strides": strides, "pads": pads * 2, "dilations": dilations, **attrs}
    return data.op(op, weight, *c.inputs[2:], group=c.attrs.num_group, **geometry)


@rule("Convolution", "Convolution_v1")
def convolution(c: Context) -> Term:
    return in_own_layout(c, _convolve(c, "Conv"))


@rule("Deconvolution")
def deconvolution(c: Context) -> Term:
    if not any(c.attrs.target_shape):
        return in_own_layout(c, _convolve(c, "ConvTranspose", output_padding=list(c.attrs.adj) or None))
    result = _convolve(c, "ConvTranspose", pads=None)
    axes = zip(read_windows(c.attrs), c.sizes()[spatial_axes(c)], c.attrs.target_shape, strict=True)
    for axis, (window, size, target) in enumerate(axes, 2):
        margin = ((size - 1) * window.stride + (window.span - target + 1)) // 2
        result = result.cut(axis, margin, margin + target)
    return in_own_layout(c, result)


@rule("FullyConnected")
def fully_connected(c: Context) -> Term:
    data, weight, *bias = c.inputs
    if bias and len(c.shape(2)) == 2:
        bias = [bias[0].squeeze(1)]
    if c.attrs.flatten or c.rank == 2:
        return (data if c.rank == 2 else data.op("Flatten", axis=1)).op("Gemm", weight, *bias, transB=1)
    if data.dtype is torch.float64:  # ONNX Runtime 1.20 fuses Transpose and MatMul into a kernel that it lacks.
        rows = data.op("Flatten", axis=c.rank - 1).op("Gemm", weight, *bias, transB=1)
        return c.as_result(rows, [*c.sizes()[:-1], c.attrs.num_hidden])
    result = data.op("MatMul", weight.transpose(1, 0))
    return result + bias[0] if bias else result


@rule("Embedding", "_contrib_SparseEmbedding")
def embedding(c: Context) -> Term:
    indices, last = c.data, c.attrs.input_dim - 1
    if indices.dtype.is_floating_point:
        # A float beyond int64 has no defined cast.
        indices = indices.widened().op("Clip", 0, 2.0**62)
    return c.inputs[1].op("Gather", indices.cast(torch.int64).op("Clip", 0, last), axis=0)


@rule("softmax", "log_softmax", "softmin")
def softmax(c: Context) -> Term:
    op = "LogSoftmax" if c.node.op_name == "log_softmax" else "Softmax"
    scores = c.data.cast(torch.promote_types(c.data.dtype, c.result_type))
    temperature = (c.attrs.temperature or 1) * (-1 if c.node.op_name == "softmin" else 1)
    if temperature != 1:
        scores = scores.widened() / temperature
    if not c.rank:
        return scores.unsqueeze(0).op(op, axis=0).squeeze(0)
    axis = c.attrs.axis % c.rank
    if len(c.inputs) == 1:
        return scores.op(op, axis=axis)
    lengths = c.inputs[1].cast(torch.int64)
    positions = c.arange(c.sizes()[axis]).unsqueeze(*range(1, c.rank - axis))
    inside = positions < (lengths.unsqueeze(axis) if c.rank > 1 else lengths)
    return scores.where(inside, torch.finfo(scores.dtype).min).op(op, axis=axis).where(inside, 0)


@rule("SoftmaxActivation")
def softmax_activation(c: Context) -> Term:
    return c.data.op("Softmax", axis=1 if c.attrs.mode == "channel" else -1)
