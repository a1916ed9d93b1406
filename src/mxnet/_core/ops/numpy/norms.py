"""NumPy's norms of vectors and matrices."""

from __future__ import annotations

import enum
import math

import torch
from torch import Tensor

from mxnet._core.ops.numpy.declaring import as_type, classic, floating, floating_type, np_op, promoted
from mxnet._core.ops.numpy.reductions import axes_of, classic_formula, reduce, reduced_shape
from mxnet._core.registry.attributes import Attrs, Double, Ints
from mxnet._core.registry.rules import Shapes, require


class Flag(enum.IntEnum):
    """How MXNet's files say which norm is meant."""

    FLATTENED = -2
    BY_ORDER = -1
    SPECTRAL = 0
    FROBENIUS = 1
    NUCLEAR = 2


def _norm_shape(shapes: Shapes, attrs: Attrs) -> None:
    require(attrs.flag in list(Flag), f"flag must be between -2 and 2, got {attrs.flag}.")
    reduced_shape(shapes, attrs)
    if (data := shapes.inputs[0]) is not None and attrs.flag != Flag.FLATTENED:
        count = len(axes_of(attrs.axis, len(data)))
        require(count in (1, 2), f"a norm is over one axis or two, got {count}. Name them with axis.")
        require(count == 2 or attrs.flag != Flag.NUCLEAR, "the nuclear norm needs two axes, got one.")
        require(
            count == 1 or abs(attrs.ord) in (1, 2, math.inf),
            f"ord must be 'fro', 'nuc', or plus or minus 1, 2 or inf for matrices, got {attrs.ord:g}.",
        )


@np_op("_npi_norm", shape=_norm_shape, dtype=floating_type)
def norm(
    data: Tensor, *, ord: Double = 2.0, axis: Ints | None = None, keepdims: bool = False, flag: int = -1
) -> Tensor:
    dtype, axes = floating(data.dtype), axes_of(axis, data.dim())
    data = as_type(data, promoted(dtype, torch.float32))
    if flag in (Flag.FLATTENED, Flag.FROBENIUS) or (len(axes) == 1 and ord == 2):
        result = reduce(classic_formula(classic("norm")), data, axis, keepdims)
    else:
        result = torch.linalg.norm(data, "nuc" if flag == Flag.NUCLEAR else ord, axes, keepdims)
    return as_type(result, dtype)
