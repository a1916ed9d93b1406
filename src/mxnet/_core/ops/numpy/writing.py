"""NumPy's operators for writes through a mask, and for the question whether a write to one array reaches another."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.dtypes import fill_value
from mxnet._core.ops.numpy.declaring import boolean_type, np_op
from mxnet._core.registry.attributes import Attrs, Scalar
from mxnet._core.registry.rules import Shapes, broadcast, require, show, type_of


def _masked_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify([0])
    data, mask = shapes.inputs[:2]
    if data is not None and mask is not None:
        start = attrs.start_axis
        require(0 <= start <= len(data), f"start_axis must be between 0 and {len(data)}, got {start}.")
        shapes.input(1, data[start : start + len(mask)])


@np_op("_npi_boolean_mask_assign_scalar", shape=_masked_shape, dtype=type_of(0))
def mask_assign_scalar(data: Tensor, mask: Tensor, *, value: Scalar, start_axis: int = 0) -> Tensor:
    trailing = (1,) * (data.dim() - start_axis - mask.dim())
    return data.masked_fill(mask.bool().reshape((*mask.shape, *trailing)), fill_value(value, data.dtype))


@np_op("_npi_boolean_mask_assign_tensor", shape=_masked_shape, dtype=type_of(0))
def mask_assign_tensor(data: Tensor, mask: Tensor, value: Tensor, *, start_axis: int = 0) -> Tensor:
    before, after = data.shape[:start_axis], data.shape[start_axis + mask.dim() :]
    positions = mask.reshape(-1).nonzero().squeeze(1)
    selected, given = (*before, len(positions), *after), tuple(value.shape)
    require(broadcast(given, selected) == selected, f"a value of shape {show(given)} does not fit {show(selected)}.")
    rows = data.reshape(*before, mask.numel(), *after)
    return rows.index_copy(start_axis, positions, value.to(data.dtype).expand(selected)).reshape(data.shape)


def _end(tensor: Tensor) -> int:
    last = sum((size - 1) * stride for size, stride in zip(tensor.shape, tensor.stride(), strict=True))
    return tensor.data_ptr() + (last + 1) * tensor.element_size()


def overlap(a: Tensor, b: Tensor) -> bool:
    """Whether the runs of memory meet. For arrays, which are row-major, they then share an element."""
    return bool(a.numel() and b.numel()) and a.device == b.device and a.data_ptr() < _end(b) and b.data_ptr() < _end(a)


@np_op("_npi_share_memory", shape=lambda shapes, attrs: shapes.output(0, ()), dtype=boolean_type)
def share_memory(a: Tensor, b: Tensor) -> Tensor:
    return torch.tensor(overlap(a, b), device=a.device)
