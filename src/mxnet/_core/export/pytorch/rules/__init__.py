"""The idiomatic code for everyday operators. A rule gives an expression, or None to leave the node to ``derived``."""

from mxnet._core.export.pytorch.rules import (
    control_flow,
    elementwise,
    indexing,
    layers,
    recurrent,
    reductions,
    shapes,
)
