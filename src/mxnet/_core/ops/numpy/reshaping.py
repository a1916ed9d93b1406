"""NumPy's operators that give the same elements another shape or order."""

from __future__ import annotations

from typing import Literal

from torch import Tensor

from mxnet._core.ops.numpy.declaring import np_op
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.rules import UNKNOWN, Shapes, require, show
from mxnet._core.registry.sizes import distinct_axes, product


def _reshaped(shapes: Shapes, attrs: Attrs) -> None:
    wanted, data = attrs.newshape, shapes.inputs[0]
    require(min(wanted, default=0) >= -1 and wanted.count(-1) < 2, f"one size at most may be -1, got {wanted}.")
    if data is not None and (size := product(data)) != UNKNOWN:
        rest = product([each for each in wanted if each != -1])
        fits = rest > 0 and size % rest == 0 if -1 in wanted else rest == size
        require(fits, f"an array of shape {show(data)} cannot take the shape {wanted}.")
        wanted = tuple(size // rest if each == -1 else each for each in wanted)
    shapes.output(0, wanted)


def _reversed_axes(a: Tensor) -> Tensor:
    return a.permute(tuple(reversed(range(a.dim()))))


@np_op("_np_reshape", shape=_reshaped, may_alias=True)
def reshape(a: Tensor, *, newshape: Ints, order: Literal["C", "F"] = "C") -> Tensor:
    return a.reshape(newshape) if order == "C" else _reversed_axes(_reversed_axes(a).reshape(newshape[::-1]))


def _transposed(shapes: Shapes, attrs: Attrs) -> None:
    if (data := shapes.inputs[0]) is not None:
        axes = range(len(data))[::-1] if attrs.axes is None else distinct_axes(attrs.axes, len(data))
        require(len(axes) == len(data), f"axes must name each of the {len(data)} axes, got {attrs.axes}.")
        shapes.output(0, tuple(data[axis] for axis in axes))


@np_op("_np_transpose", shape=_transposed, may_alias=True)
def transpose(a: Tensor, *, axes: Ints | None = None) -> Tensor:
    return _reversed_axes(a) if axes is None else a.permute(axes)
