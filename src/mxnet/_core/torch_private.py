"""Every private PyTorch entry point that we use, each with a public fallback."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

_engine = getattr(torch.autograd.Variable, "_execution_engine", None)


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
