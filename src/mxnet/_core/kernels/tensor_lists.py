"""Arithmetic on many tensors at once, so that a formula written for one tensor takes few kernel launches for all."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mxnet._core.torch_private import on_each

Numbers = Any  # one number for all tensors, or a NumPy vector with one for each

# The elements of a batch, which bound its temporaries: to the cache on a CPU, and to 128 MiB of float32 elsewhere.
_CPU_BATCH, _DEVICE_BATCH = 1 << 17, 1 << 25


def numbers(values: Sequence[float]) -> Numbers:
    return values[0] if len(set(values)) == 1 else np.array(values, np.float64)


def batches(tensors: Sequence[Tensor]) -> Iterator[list[int]]:
    """Positions of tensors that one launch can take together. PyTorch launches once for each if they differ in kind."""
    kinds: dict[tuple[torch.device, torch.dtype], list[int]] = {}
    for place, tensor in enumerate(tensors):
        kinds.setdefault((tensor.device, tensor.dtype), []).append(place)
    for (device, _), places in kinds.items():
        limit, start, size = _CPU_BATCH if device.type == "cpu" else _DEVICE_BATCH, 0, 0
        for end, place in enumerate(places):
            size += tensors[place].numel()
            if size > limit and end > start:
                yield places[start:end]
                start, size = end, tensors[place].numel()
        yield places[start:]


def write_all(method: str, targets: Sequence[Tensor], sources: Sequence[Tensor]) -> None:
    """``copy_`` or ``add_`` for each pair."""
    for places in batches(targets):
        on_each(method, [targets[place] for place in places], [sources[place] for place in places])


def scale_all(tensors: Sequence[Tensor], factor: Tensor) -> None:
    for places in batches(tensors):
        batch = [tensors[place] for place in places]
        on_each("mul_", batch, factor.to(batch[0].device, batch[0].dtype))


def norms(tensors: Sequence[Tensor]) -> Tensor:
    """The L2 norm of each tensor, in a vector on the first one's device."""
    # Never in 16 bits, where the square of a norm above 256 overflows.
    dtype = torch.float64 if any(each.dtype == torch.float64 for each in tensors) else torch.float32
    tensors = [each if each.is_floating_point() else each.to(dtype) for each in tensors]
    found: dict[int, Tensor] = {}
    for places in batches(tensors):
        batch = [tensors[place] for place in places]
        if batch[0].is_cpu:  # where PyTorch's norm loses digits on a long tensor, and its sum does not
            values: Sequence[Tensor] = [each.to(dtype).square().sum().sqrt_() for each in batch]
        else:
            values = on_each("norm", batch, dtype=dtype)
        if batch[0].device != tensors[0].device:
            values = torch.stack(list(values)).to(tensors[0].device).unbind()
        found.update(zip(places, values, strict=True))
    return torch.stack([found[place] for place in range(len(tensors))])


def _plain(operand: Any) -> Any:
    if isinstance(operand, TensorList):
        return operand.tensors
    return operand.tolist() if isinstance(operand, np.ndarray | np.generic) else operand


def _method(name: str) -> Callable[..., TensorList]:
    def method(self: TensorList, *operands: Any, **options: Numbers) -> TensorList:
        if isinstance(options.get("alpha"), np.ndarray):  # PyTorch takes only one
            operands = (operands[0] * options.pop("alpha"),)
        keywords = {key: _plain(value) for key, value in options.items()}
        return TensorList(on_each(name, self.tensors, *map(_plain, operands), **keywords))

    return method


class TensorList:
    """Tensors of one device and type, with the part of a tensor's interface that update rules use.

    An operand is another list or ``Numbers``.
    """

    __array_ufunc__ = None  # so that NumPy leaves ``vector * list`` to us

    def __init__(self, tensors: Sequence[Tensor]) -> None:
        self.tensors = tensors

    __add__ = __radd__ = _method("add")
    __mul__ = __rmul__ = _method("mul")
    __sub__, __truediv__, __neg__ = _method("sub"), _method("div"), _method("neg")
    add_, sub_, mul_, neg_ = _method("add_"), _method("sub_"), _method("mul_"), _method("neg_")
    abs, sign, sign_, sqrt, sqrt_ = _method("abs"), _method("sign"), _method("sign_"), _method("sqrt"), _method("sqrt_")
    addcmul_, addcdiv, addcdiv_ = _method("addcmul_"), _method("addcdiv"), _method("addcdiv_")
    clamp_min, clamp_min_, clamp_max_ = _method("clamp_min"), _method("clamp_min_"), _method("clamp_max_")
    lerp_, copy_ = _method("lerp_"), _method("copy_")

    @property
    def dtype(self) -> torch.dtype:
        return self.tensors[0].dtype

    def to(self, dtype: torch.dtype) -> TensorList:
        if dtype == self.dtype:
            return self
        return TensorList([torch.empty_like(each, dtype=dtype) for each in self.tensors]).copy_(self)

    def widened(self) -> TensorList:
        return self.to(torch.float32)

    def square(self) -> TensorList:
        return self * self

    def clamp_(self, min: float, max: float | None = None) -> TensorList:
        return self.clamp_min_(min) if max is None else self.clamp_min_(min).clamp_max_(max)
