"""The casts of mixed precision. They convert float32 and the 16-bit floats, and let every other type through."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from mxnet._core.kernels.casting import convert
from mxnet._core.ops.tensor.elementwise import cast
from mxnet._core.registry.attributes import Attrs, DType
from mxnet._core.registry.mixed_precision import MIXED, common_type
from mxnet._core.registry.operators import numbered, op, require_plausible
from mxnet._core.registry.rules import Shapes, Types, no_rule, require, same_shape


def _cast_type(types: Types, attrs: Attrs) -> None:
    if (given := types.inputs[0]) is not None:
        types.output(0, attrs.dtype if given in MIXED else given)


@op("amp_cast", shape=same_shape, dtype=_cast_type, may_alias=True)
def amp_cast(data: Tensor, *, dtype: DType) -> Tensor:
    """float32, float16 or bfloat16 data in the type ``dtype``. Data of any other type stays as it is.

    Parameters
    ----------
    data : NDArray or Symbol
        An array of any shape.
    dtype : str or numpy.dtype
        The type to convert to.
    """
    if data.dtype not in MIXED:
        return data
    return convert(data, dtype) if dtype in MIXED else cast(data, dtype=dtype)


def _pairs(attrs: Attrs) -> list[str]:
    require_plausible(attrs.num_outputs, "num_outputs")
    require(attrs.num_outputs, "num_outputs must be at least 1, got 0.")
    return [f"data_{index}" for index in range(attrs.num_outputs)]


def _pairwise_shape(shapes: Shapes, attrs: Attrs) -> None:
    for index in range(attrs.num_outputs):
        shapes.unify([index], [index])


def _multicast_type(types: Types, attrs: Attrs) -> None:
    given = [each for each in types.inputs if each is not None]
    if len(given) == len(types.inputs):
        common = common_type(given, attrs.cast_narrow)
        for index, dtype in enumerate(given):
            types.output(index, common if dtype in MIXED else dtype)


@op(
    "amp_multicast",
    shape=_pairwise_shape,
    dtype=_multicast_type,
    inputs=_pairs,
    outputs=lambda attrs: numbered(attrs.num_outputs),
    may_alias=True,
)
def amp_multicast(*data: Tensor, num_outputs: int, cast_narrow: bool = False) -> Sequence[Tensor]:
    """The arrays, with float32, float16 and bfloat16 ones in the widest type among those, or the narrowest.

    Parameters
    ----------
    *data : NDArray or Symbol
        The arrays, of any shapes. Each gives one output.
    num_outputs : int
        How many arrays there are.
    cast_narrow : bool
        Convert to the narrowest of their types instead of the widest.
    """
    common = common_type([each.dtype for each in data], cast_narrow) or torch.float32
    return [amp_cast(each, dtype=common) for each in data]


@op("_kept_cast", internal=True, cached=True, shape=no_rule, dtype=no_rule)
def kept_cast(weight: Tensor, *, dtype: DType) -> Tensor:
    """A weight in the type that its layer computes in."""
    return weight.to(dtype)
