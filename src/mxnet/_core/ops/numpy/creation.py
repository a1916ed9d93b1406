"""NumPy's operators that make arrays from their attributes."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.ops.numpy.declaring import np_op
from mxnet._core.registry.attributes import Attrs, DType, Ints
from mxnet._core.registry.rules import Shapes, declared_type


def given_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.output(0, attrs.shape)


def is_open(attrs: Attrs) -> bool:
    """In a graph, a size of -1 is inferred from the array's users, as for a recurrent cell's first state."""
    return -1 in attrs.shape


@np_op("_npi_zeros", shape=given_shape, dtype=declared_type, open_shape=is_open)
def zeros(*, shape: Ints = (), device: torch.device, dtype: DType = torch.float32) -> Tensor:
    return torch.zeros(shape, dtype=dtype, device=device)


@np_op("_npi_ones", shape=given_shape, dtype=declared_type, open_shape=is_open)
def ones(*, shape: Ints = (), device: torch.device, dtype: DType = torch.float32) -> Tensor:
    return torch.ones(shape, dtype=dtype, device=device)
