"""Conversions between storage types."""

from __future__ import annotations

from typing import Literal

import torch
from torch import Tensor

from mxnet._core.kernels.sparse import formats, linking
from mxnet._core.kernels.sparse.formats import DENSE, Stored
from mxnet._core.ops.tensor.amp_casts import amp_cast
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.mixed_precision import MIXED, common_type
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes
from mxnet._core.registry.storage import gradient_storage, kernel


def _cast_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify()
    if (shape := shapes.inputs[0]) is not None:
        formats.check_rank(attrs.stype, shape)


@op("cast_storage", shape=_cast_shape, may_alias=True)
def cast_storage(data: Tensor, *, stype: Literal["csr", "default", "row_sparse"]) -> Tensor:
    """The same values in a storage type. Of dense data, only the elements or the rows that are not zero are stored.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any storage type. For ``csr`` it must be a matrix.
    stype : {'csr', 'default', 'row_sparse'}
        The storage type of the result.
    """
    return data


@kernel(
    "cast_storage",
    lambda attrs, stypes: attrs.stype,
    backward=lambda grads, inputs, outputs, needed, **attrs: grads,
    on_dense=lambda attrs: attrs.stype != DENSE,
)
def _cast_storage(data: Stored, *, stype: str) -> Stored:
    return formats.converted(data, stype)


@kernel(
    "_identity_with_attr_like_rhs",
    lambda attrs, stypes: stypes[1],
    backward=lambda grads, inputs, outputs, needed: grads,
)
def _stored_like(lhs: Stored, rhs: Stored) -> Stored:
    return formats.converted(lhs, formats.stype_of(rhs))


@kernel("amp_cast", lambda attrs, stypes: stypes, links=True)
def _amp_cast(data: Stored, *, dtype: torch.dtype) -> Stored:
    """MXNet makes the data dense, which would put mixed precision out of a sparse model's reach."""
    if isinstance(data, Tensor):
        return amp_cast(data, dtype=dtype)
    if data.dtype is dtype or data.dtype not in MIXED:
        return data
    device, original, result = data.device, data.dtype, data.with_data(amp_cast(data.data, dtype=dtype))
    return linking.linked([result], [data], lambda grads, needed: [grads[0].to(device, original)])[0]


@kernel("amp_multicast", lambda attrs, stypes: stypes, links=True)
def _amp_multicast(*data: Stored, num_outputs: int, cast_narrow: bool) -> list[Stored]:
    common = common_type([each.dtype for each in data], cast_narrow) or torch.float32
    return [_amp_cast(each, dtype=common) for each in data]


gradient_storage("cast_storage amp_cast amp_multicast", lambda attrs, stypes, grads: grads)
gradient_storage("_identity_with_attr_like_rhs", lambda attrs, stypes, grads: (grads[0], stypes[1]))
