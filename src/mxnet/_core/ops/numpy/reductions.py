"""NumPy's reductions. No axis means all of them, an empty tuple means none, and a result may have no axes."""

from __future__ import annotations

import torch
from torch import Tensor

from mxnet._core.ops.numpy.declaring import as_type, np_op, result_type
from mxnet._core.registry.attributes import Attrs, DType, Ints, Scalar
from mxnet._core.registry.rules import Shapes
from mxnet._core.registry.sizes import distinct_axes


def axes_of(axis: Ints | None, rank: int) -> list[int]:
    return list(range(rank)) if axis is None else distinct_axes(axis, rank)


def reduced_shape(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        axes = axes_of(attrs.axis, len(data))
        sizes = [1 if axis in axes else size for axis, size in enumerate(data) if attrs.keepdims or axis not in axes]
        for index in range(len(shapes.outputs)):
            shapes.output(index, tuple(sizes))


def _summed_type(dtype: torch.dtype | None, of_data: torch.dtype) -> torch.dtype:
    return dtype or (torch.int64 if of_data is torch.bool else of_data)


@np_op("_np_sum", shape=reduced_shape, dtype=result_type(lambda attrs, dtype: _summed_type(attrs.dtype, dtype)))
def total(
    a: Tensor,
    *,
    axis: Ints | None = None,
    dtype: DType | None = None,
    keepdims: bool = False,
    initial: Scalar | None = None,
) -> Tensor:
    dtype = _summed_type(dtype, a.dtype)
    a = as_type(a, dtype)
    result = a.clone() if axis == () else a.sum(axis, keepdims)  # to PyTorch, no axes would mean all of them
    return as_type(result if initial is None else result + initial, dtype)
