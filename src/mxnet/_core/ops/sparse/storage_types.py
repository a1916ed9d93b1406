"""Conversions between storage types."""

from __future__ import annotations

from typing import Literal

from torch import Tensor

from mxnet._core.kernels.sparse import formats
from mxnet._core.kernels.sparse.formats import DENSE, Stored
from mxnet._core.registry.attributes import Attrs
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


gradient_storage("cast_storage", lambda attrs, stypes, grads: grads)
gradient_storage("_identity_with_attr_like_rhs", lambda attrs, stypes, grads: (grads[0], stypes[1]))
