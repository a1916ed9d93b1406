"""Gradients that PyTorch would not give: an operator's own backward, and those that pass through integers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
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


# MXNet differentiates integer arrays, and PyTorch cannot. So an integer tensor that needs a gradient has a "carrier":
# a floating-point tensor of its shape that stands for it in PyTorch's graph. Only the carrier's gradient matters.


def carrier(tensor: Tensor) -> Tensor:
    """What stands for ``tensor`` in PyTorch's graph."""
    return getattr(tensor, "carrier", tensor)


def with_carrier(tensor: Tensor, source: Tensor) -> Tensor:
    """``tensor``, whose gradient goes unchanged to the floating-point ``source``."""
    if not source.requires_grad:
        return tensor
    if tensor.is_floating_point():
        return _Substitute.apply(source, tensor)
    tensor = tensor.detach()
    vars(tensor)["carrier"] = source
    return tensor


class _Substitute(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, source: Tensor, values: Tensor) -> Tensor:
        return values.clone()

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> Any:
        return grad, None


def widest_float(device: torch.device) -> torch.dtype:
    return torch.float32 if device.type == "mps" else torch.float64


def carrying(function: Callable[..., Any], *inputs: Tensor, **attrs: Any) -> Any:
    """Call ``function``. Where integers carry a gradient, repeat the call on their carriers to pass it on."""
    result = function(*inputs, **attrs)
    for tensor in inputs:
        if hasattr(tensor, "carrier"):
            break
    else:
        return result
    outputs: Sequence[Tensor] = (result,) if isinstance(result, Tensor) else result
    if all(output.is_floating_point() for output in outputs):
        return result  # the integers were indices, or went through Cast, which passes the gradient on itself
    twins = [
        each if each.is_floating_point() else with_carrier(each.to(widest_float(each.device)), carrier(each))
        for each in inputs
    ]
    shadow = function(*twins, **attrs)
    shadows: Sequence[Tensor] = (shadow,) if isinstance(shadow, Tensor) else shadow
    carried = [
        output if output.is_floating_point() else with_carrier(output, carrier(twin))
        for output, twin in zip(outputs, shadows, strict=True)
    ]
    return carried[0] if isinstance(result, Tensor) else carried
