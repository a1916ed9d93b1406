"""Normalisations that look at one sample at a time, and so keep no running statistics."""

from __future__ import annotations

import math
from typing import Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.kernels.precision import is_long_sum, widened
from mxnet._core.kernels.strides import with_plain_strides
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, axis_index, float_type, require, show


def _outputs(attrs: Attrs) -> tuple[str, ...]:
    return ("output", "mean", "std") if attrs.output_mean_var else ("output",)


def _statistics(data: Tensor, axis: int, eps: float, *, keepdim: bool) -> tuple[Tensor, Tensor]:
    variance, mean = torch.var_mean(widened(data), axis, correction=0, keepdim=keepdim)
    return mean.to(data.dtype), (variance + eps).sqrt().to(data.dtype)


def _data_shape(shapes: Shapes, least_rank: int) -> Shape | None:
    shapes.unify([0], [0])
    data = shapes.inputs[0]
    require(data is None or len(data) >= least_rank, f"data needs {least_rank} dimensions or more, got {show(data)}.")
    return data


def _affine_shapes(shapes: Shapes, length: int, statistics: Shape | None = None) -> None:
    shapes.input(1, (length,))
    shapes.input(2, (length,))
    for index in range(1, len(shapes.outputs)):
        shapes.output(index, statistics)


def _layer_shape(shapes: Shapes, attrs: Attrs) -> None:
    if data := _data_shape(shapes, 1):
        axis = axis_index(attrs.axis, len(data))
        _affine_shapes(shapes, data[axis], (*data[:axis], 1, *data[axis + 1 :]))


@op("LayerNorm", shape=_layer_shape, dtype=float_type, outputs=_outputs)
def layer_norm(
    data: Tensor, gamma: Tensor, beta: Tensor, *, axis: int = -1, eps: float = 1e-5, output_mean_var: bool = False
) -> Tensor | tuple[Tensor, ...]:
    """``(data - mean) / sqrt(variance + eps) * gamma + beta``, with the statistics taken along ``axis``.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape, which the result has too.
    gamma, beta : NDArray or Symbol
        The scale and the shift: vectors as long as ``axis``.
    axis : int
        The axis to standardise along.
    eps : float
        Added under the root, to avoid a division by 0.
    output_mean_var : bool
        Also give the mean and ``sqrt(variance + eps)``, with size 1 along ``axis``.

    Examples
    --------
    >>> mx.nd.LayerNorm(mx.nd.array([[1, 5]]), mx.nd.ones(2), mx.nd.zeros(2), eps=0).asnumpy().tolist()
    [[-1.0, 1.0]]
    """
    lines = data.movedim(axis, -1)
    if data.device.type == "cpu":  # where PyTorch sums the parameters' gradients in their own type
        lines, gamma, beta = widened(lines), widened(gamma), widened(beta)
    if (gamma.requires_grad or beta.requires_grad) and is_long_sum(data, math.prod(lines.shape[:-1])):
        result = beta.addcmul(F.layer_norm(lines, gamma.shape, eps=eps), gamma)
    else:
        result = F.layer_norm(lines, gamma.shape, gamma, beta, eps)
    result = result.to(data.dtype).movedim(-1, axis)
    return (result, *_statistics(data, axis, eps, keepdim=True)) if output_mean_var else result


def _normalize_groups(data: Tensor, groups: int, gamma: Tensor, beta: Tensor, eps: float) -> Tensor:
    if data.numel() == 0:
        return data.clone()
    # Row-major, since PyTorch's channels-last kernel loses a small spread around a large mean.
    wide, gamma, beta = with_plain_strides(widened(data), channels_last=False), widened(gamma), widened(beta)
    if (gamma.requires_grad or beta.requires_grad) and is_long_sum(data, max(len(data), math.prod(data.shape[2:]))):
        unit = torch.group_norm(wide, groups, eps=eps).flatten(2)
        gamma, beta = (each.expand(len(data), -1)[..., None] for each in (gamma, beta))  # to sum one axis at a time
        return beta.addcmul(unit, gamma).view(data.shape).to(data.dtype)
    return torch.group_norm(wide, groups, gamma, beta, eps).to(data.dtype)


def _group_shape(shapes: Shapes, attrs: Attrs) -> None:
    groups = attrs.num_groups
    require(groups > 0, f"num_groups must be at least 1, got {groups}.")
    if data := _data_shape(shapes, 3):
        channels = data[1]
        require(
            channels == UNKNOWN or channels % groups == 0, f"num_groups ({groups}) must divide {channels} channels."
        )
        _affine_shapes(shapes, groups, (data[0], groups))


@op("GroupNorm", shape=_group_shape, dtype=float_type, outputs=_outputs)
def group_norm(
    data: Tensor, gamma: Tensor, beta: Tensor, *, num_groups: int = 1, eps: float = 1e-5, output_mean_var: bool = False
) -> Tensor | tuple[Tensor, ...]:
    """Standardises each group of channels of each sample, then scales by ``gamma`` and adds ``beta``.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, *space)``, with at least one spatial axis. The result has this shape.
    gamma, beta : NDArray or Symbol
        The scale and the shift, with one value for each group, not for each channel.
    num_groups : int
        The number of groups, which must divide the channels.
    eps : float
        Added under the root, to avoid a division by 0.
    output_mean_var : bool
        Also give the mean and ``sqrt(variance + eps)``, of shape ``(batch, num_groups)``.
    """
    gamma, beta = (widened(each)[:, None].expand(-1, data.shape[1] // num_groups).flatten() for each in (gamma, beta))
    result = _normalize_groups(data, num_groups, gamma.contiguous(), beta.contiguous(), eps)
    if not output_mean_var:
        return result
    grouped = data.reshape(len(data), num_groups, math.prod(data.shape[1:]) // num_groups)
    return result, *_statistics(grouped, 2, eps, keepdim=False)


def _instance_shape(shapes: Shapes, attrs: Attrs) -> None:
    if data := _data_shape(shapes, 3):
        _affine_shapes(shapes, data[1])


@op("InstanceNorm", shape=_instance_shape, dtype=float_type)
def instance_norm(data: Tensor, gamma: Tensor, beta: Tensor, *, eps: float = 1e-3) -> Tensor:
    """Standardises each channel of each sample over its positions, then scales by ``gamma`` and adds ``beta``.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, *space)``, with at least one spatial axis. The result has this shape.
    gamma, beta : NDArray or Symbol
        The scale and the shift, with one value for each channel.
    eps : float
        Added under the root, to avoid a division by 0.
    """
    return _normalize_groups(data, data.shape[1], gamma.contiguous(), beta.contiguous(), eps)


def _l2_shape(shapes: Shapes, attrs: Attrs) -> None:
    _data_shape(shapes, 1 if attrs.mode == "instance" else 3)


@op("L2Normalization", shape=_l2_shape, dtype=float_type)
def l2_normalization(
    data: Tensor, *, eps: float = 1e-10, mode: Literal["instance", "channel", "spatial"] = "instance"
) -> Tensor:
    """Scales vectors to length 1: ``data / sqrt(sum of squares + eps)``.

    Parameters
    ----------
    data : NDArray or Symbol
        A batch. The modes ``channel`` and ``spatial`` need the shape ``(batch, channels, *space)``.
    eps : float
        Added under the root, to avoid a division by 0.
    mode : {'instance', 'channel', 'spatial'}
        The sum is over each sample (``instance``), over the channels at each position (``channel``), or over the
        positions of each channel (``spatial``).

    Examples
    --------
    >>> mx.nd.L2Normalization(mx.nd.array([[0, 4], [-2, 0]])).asnumpy().tolist()
    [[0.0, 1.0], [-1.0, 0.0]]
    """
    axes = {"instance": range(1, data.ndim), "channel": [1], "spatial": range(2, data.ndim)}[mode]
    wide = widened(data)
    squares = wide.square().sum(tuple(axes), keepdim=True) if axes else wide.square()
    return (wide / (squares + eps).sqrt()).to(data.dtype)


def _response_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.nsize > 0 and attrs.nsize % 2, f"nsize must be odd, to centre on a channel, got {attrs.nsize}.")
    _data_shape(shapes, 3)


@op("LRN", shape=_response_shape, dtype=float_type)
def local_response_norm(
    data: Tensor, *, alpha: float = 1e-4, beta: float = 0.75, knorm: float = 2, nsize: int
) -> Tensor:
    """``data / (knorm + alpha * m) ** beta``, where m is the mean square over ``nsize`` neighbouring channels.

    Parameters
    ----------
    data : NDArray or Symbol
        Of shape ``(batch, channels, *space)``, with at least one spatial axis. The result has this shape.
    alpha : float
        The weight of the mean square.
    beta : float
        The exponent of the divisor.
    knorm : float
        The constant in the divisor.
    nsize : int
        The odd number of channels in a window. Those beyond the first and the last count as zeros.
    """
    wide = widened(data)
    squares = F.avg_pool2d(wide.square().flatten(2).unsqueeze(1), (nsize, 1), 1, (nsize // 2, 0))
    return (wide * (knorm + alpha * squares.reshape(data.shape)) ** -beta).to(data.dtype)
