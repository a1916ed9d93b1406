"""Imitates TF32 on any device: the factors of matrix products and convolutions keep 11 significant bits."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core.torch_private import AtenMode

Rounding = Callable[[Tensor], Tensor]
ROUNDINGS: tuple[Rounding, ...] = (torch.round, torch.trunc)  # tensor cores truncate what a kernel has not rounded

_BITS = 11
_aten = torch.ops.aten
_FACTORS = {
    _aten.mm: (0, 1),
    _aten.bmm: (0, 1),
    _aten.addmm: (1, 2),
    _aten.baddbmm: (1, 2),
    _aten.convolution: (0, 1),
    _aten.convolution_backward: (0, 1, 2),
}


class Tf32Products(AtenMode):
    """While it is entered, products round their factors with ``rounding``, in backward passes too."""

    def __init__(self, rounding: Rounding) -> None:
        super().__init__()
        self.rounding = rounding

    def _shortened(self, factor: Tensor) -> Tensor:
        if not factor.is_floating_point() or factor.layout is not torch.strided:
            return factor
        fraction, exponent = factor.frexp()
        return torch.ldexp(self.rounding(fraction * 2**_BITS), (exponent - _BITS).to(factor.dtype))

    def __torch_dispatch__(self, operator: Any, types: Any, args: Sequence[Any] = (), kwargs: Any = None) -> Any:
        factors = _FACTORS.get(operator.overloadpacket, ())
        args = [self._shortened(each) if at in factors else each for at, each in enumerate(args)]
        return operator(*args, **(kwargs or {}))
