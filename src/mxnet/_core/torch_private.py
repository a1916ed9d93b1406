"""Every private PyTorch entry point that we use. Each has a public fallback, but for those that only export needs."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any

import torch
from torch import Tensor
from torch.utils._python_dispatch import TorchDispatchMode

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


def coo_parts(tensor: Tensor) -> tuple[Tensor, Tensor]:
    """The indices and the values of a COO tensor, which may repeat. Coalescing them in PyTorch is slow."""
    if hasattr(tensor, "_indices"):
        return tensor._indices(), tensor._values()
    tensor = tensor.coalesce()
    return tensor.indices(), tensor.values()


def on_each(method: str, tensors: Sequence[Tensor], *operands: Any, **options: Any) -> Sequence[Tensor]:
    """Call a method of every tensor, in few kernel launches. An operand is a number, or a list of tensors."""
    values = options.pop("value") if isinstance(options.get("value"), list) else None  # one for each tensor
    fused = getattr(torch, f"_foreach_{method}", None)
    if fused is not None:
        return fused(tensors, *operands, *([values] if values else []), **options) or tensors
    columns = [each if isinstance(each, list | tuple) else [each] * len(tensors) for each in operands]
    keywords = [{"value": value} for value in values] if values else [options] * len(tensors)
    return [getattr(tensor, method)(*row, **own) for tensor, own, *row in zip(tensors, keywords, *columns, strict=True)]


def lean_apply(function: Any) -> Callable[..., Any]:
    """``function.apply`` for an ``autograd.Function``, without the Python wrappers that serve ``torch.func``."""
    if hasattr(function, "_backward_cls"):
        function._backward_cls.apply = function.backward
    return getattr(super(torch.autograd.Function, function), "apply", function.apply)


class AtenMode(TorchDispatchMode):
    """While it is entered, every ATen call goes to its ``__torch_dispatch__``."""

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # skipping it would import it, which takes seconds


def below_autograd() -> AbstractContextManager[None]:
    """Lets an ``AtenMode`` see calls such as ``matmul`` whole. Inference mode would too, but spoils cached tensors."""
    return torch._C._AutoDispatchBelowAutograd()
