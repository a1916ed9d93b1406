"""Every private PyTorch entry point that we use, each with a public fallback."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor

_engine = getattr(torch.autograd.Variable, "_execution_engine", None)
_fresh_versions = itertools.count()


def _always_new_version(tensor: Tensor) -> int:
    return next(_fresh_versions)


# How often a tensor has been written. Without the counter, every tensor looks newly written, so nothing is kept.
version_of: Callable[[Tensor], int] = (
    operator.attrgetter("_version") if hasattr(Tensor, "_version") else _always_new_version
)


def gradients(
    heads: Sequence[Tensor], head_grads: Sequence[Tensor], leaves: Sequence[Tensor], retain: bool, create: bool
) -> Sequence[Tensor | None]:
    """``torch.autograd.grad``, without its check of head gradients, which imports sympy."""
    if _engine is None:
        total = sum(((head * grad).sum().float().cpu() for head, grad in zip(heads, head_grads, strict=True)), 0)
        assert isinstance(total, Tensor)
        return torch.autograd.grad(total, leaves, retain_graph=retain, create_graph=create, allow_unused=True)
    return _engine.run_backward(
        tuple(heads), tuple(head_grads), retain, create, tuple(leaves), allow_unreachable=True, accumulate_grad=False
    )


def on_each(method: str, tensors: Sequence[Tensor], *operands: Any, **options: float) -> Sequence[Tensor]:
    """Call a method of every tensor, in few kernel launches. An operand is a number, or a list of tensors."""
    fused = getattr(torch, f"_foreach_{method}", None)
    if fused is not None:
        return fused(tensors, *operands, **options) or tensors
    columns = [each if isinstance(each, Sequence) else [each] * len(tensors) for each in operands]
    return [getattr(tensor, method)(*row, **options) for tensor, *row in zip(tensors, *columns, strict=True)]


def lean_apply(function: Any) -> Callable[..., Any]:
    """``function.apply`` for an ``autograd.Function``, without the Python wrappers that serve ``torch.func``."""
    if hasattr(function, "_backward_cls"):
        function._backward_cls.apply = function.backward
    return getattr(super(torch.autograd.Function, function), "apply", function.apply)
