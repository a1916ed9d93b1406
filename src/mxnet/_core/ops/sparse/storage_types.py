"""The operators that exist for sparse storage, as far as they mean something for dense arrays."""

from __future__ import annotations

from typing import Literal

from torch import Tensor

from mxnet._core.errors import NotBuiltError
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shapes


def _dense_shape(shapes: Shapes, attrs: Attrs) -> None:
    if attrs.stype != "default":
        raise NotBuiltError(f"The storage type {attrs.stype!r}", "Keep the array dense.")
    shapes.unify()


@op("cast_storage", shape=_dense_shape, may_alias=True)
def cast_storage(data: Tensor, *, stype: Literal["csr", "default", "row_sparse"]) -> Tensor:
    """The data in a storage type, of which only ``default`` is built.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    stype : {'csr', 'default', 'row_sparse'}
        The storage type of the result.
    """
    return data
