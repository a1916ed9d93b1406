"""Layers that enlarge data by moving channels into the spatial axes."""

from __future__ import annotations

import math
from collections.abc import Sequence

from mxnet.gluon._types import Operators, PerAxis, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn._arguments import per_axis

# The codes of the reshape operator.
_KEEP, _INFER, _MERGE, _SPLIT = 0, -1, -3, -4


def _split_off_factors(F: Operators, x: Tensor, factors: Sequence[int]) -> Tensor:
    """(N, C * f, ...) to (N, C, f, ...), where f is the product of ``factors``."""
    return F.reshape(x, shape=(_KEEP, _SPLIT, _INFER, math.prod(factors)) + (_KEEP,) * len(factors))


class PixelShuffle1D(HybridBlock):
    """Turns (N, C * factor, W) into (N, C, W * factor), by interleaving each ``factor`` neighbouring channels.

    Examples
    --------
    >>> mx.gluon.contrib.nn.PixelShuffle1D(2)(mx.nd.array([[[1, 2], [10, 20]]])).asnumpy().tolist()
    [[[1.0, 10.0, 2.0, 20.0]]]
    """

    def __init__(self, factor: int) -> None:
        super().__init__()
        (self._factor,) = per_axis(self, "factor", factor, 1)

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        interleaved = F.transpose(_split_off_factors(F, x, [self._factor]), axes=(0, 1, 3, 2))
        return F.reshape(interleaved, shape=(_KEEP, _KEEP, _MERGE))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._factor})"


class PixelShuffle2D(HybridBlock):
    """Turns (N, C * f1 * f2, H, W) into (N, C, H * f1, W * f2). ``factor`` is (f1, f2), or one number for both.

    Examples
    --------
    >>> mx.gluon.contrib.nn.PixelShuffle2D(2)(mx.nd.arange(4).reshape(1, 4, 1, 1)).asnumpy().tolist()
    [[[[0.0, 1.0], [2.0, 3.0]]]]
    """

    def __init__(self, factor: PerAxis) -> None:
        super().__init__()
        self._factors = tuple(per_axis(self, "factor", factor, 2))

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        blocks = _split_off_factors(F, x, self._factors)
        blocks = F.reshape(blocks, shape=(_KEEP, _KEEP, _SPLIT, *self._factors, _KEEP, _KEEP))
        interleaved = F.transpose(blocks, axes=(0, 1, 4, 2, 5, 3))
        return F.reshape(interleaved, shape=(_KEEP, _KEEP, _MERGE, _MERGE))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._factors})"


class PixelShuffle3D(HybridBlock):
    """Turns (N, C * f1 * f2 * f3, D, H, W) into (N, C, D * f1, H * f2, W * f3).

    ``factor`` is (f1, f2, f3), or one number for all three.
    """

    def __init__(self, factor: PerAxis) -> None:
        super().__init__()
        self._factors = tuple(per_axis(self, "factor", factor, 3))

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        # The axis of factors moves right one step at a time and leaves a factor with each spatial axis it passes.
        # One transpose would need eight axes, and a graph exported to MXNet may transpose six at most.
        x = _split_off_factors(F, x, self._factors)
        for step, factor in enumerate(self._factors):
            axis, remaining = 2 + step, self._factors[step + 1 :]
            before, after = (_KEEP,) * axis, (_KEEP,) * len(remaining)
            x = F.swapaxes(x, dim1=axis, dim2=axis + 1)
            if remaining:
                x = F.reshape(x, shape=(*before, _KEEP, _SPLIT, factor, math.prod(remaining), *after))
                after += (_KEEP,)
            x = F.reshape(x, shape=(*before, _MERGE, *after))
        return x

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._factors})"
