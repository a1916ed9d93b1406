"""The operators of ``mx.npx`` that have no classic form."""

from __future__ import annotations

from torch import Tensor

from mxnet._core.errors import MXValueError
from mxnet._core.ops.numpy.declaring import boolean_type, np_op
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.rules import Shapes


def _scalar_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.output(0, ())


@np_op("_npx_constraint_check", shape=_scalar_shape, dtype=boolean_type)
def constraint_check(input: Tensor, *, msg: str = "Constraint violated.") -> Tensor:
    holds = input.bool().all()
    if not holds:
        raise MXValueError(msg)
    return holds
