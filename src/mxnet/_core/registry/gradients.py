"""An operator's own backward pass, in place of PyTorch's derivative."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor


def save_state(ctx: Any, state: object) -> None:
    """``ctx.save_for_backward`` for any object. Unlike an attribute of ``ctx``, it is freed by the backward pass."""
    holder = torch.empty(0)
    vars(holder)["state"] = state
    ctx.save_for_backward(holder)


def saved_state(ctx: Any) -> Any:
    return ctx.saved_tensors[0].state


class _Overridden(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, function: Any, backward: Any, attrs: dict[str, Any], *inputs: Tensor) -> Any:
        result = function(*inputs, **attrs)
        outputs = (result,) if isinstance(result, Tensor) else tuple(result)
        ctx.rule, ctx.attrs, ctx.count = backward, attrs, len(inputs)
        ctx.save_for_backward(*inputs, *outputs)
        return result if isinstance(result, Tensor) else outputs

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> Any:
        saved = ctx.saved_tensors
        result = ctx.rule(grads, saved[: ctx.count], saved[ctx.count :], **ctx.attrs)
        result = (result,) if isinstance(result, Tensor) else tuple(result)
        return None, None, None, *result, *[None] * (ctx.count - len(result))


def override_backward(function: Callable[..., Any], backward: Callable[..., Any]) -> Callable[..., Any]:
    """``function``, with ``backward(grads, inputs, outputs, **attrs)`` giving the gradients of its first inputs."""
    defaults = function.__kwdefaults__ or {}  # a caller may leave these out, and ``backward`` gets every attribute

    def compute(*inputs: Tensor, **attrs: Any) -> Any:
        if any(tensor.requires_grad for tensor in inputs):
            return _Overridden.apply(function, backward, defaults | attrs, *inputs)
        return function(*inputs, **attrs)

    return compute
