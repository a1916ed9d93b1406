"""Gradients that pass through integers.

MXNet differentiates integer arrays, and PyTorch cannot. So an integer tensor that needs a gradient has a proxy: a
floating-point tensor of its shape that stands for it in PyTorch's graph. Only the proxy's gradient matters.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor


def proxy_of(tensor: Tensor) -> Tensor:
    """What stands for ``tensor`` in PyTorch's graph."""
    return getattr(tensor, "float_proxy", tensor)


def with_proxy(tensor: Tensor, source: Tensor) -> Tensor:
    """``tensor``, whose gradient goes unchanged to the floating-point ``source``."""
    if not source.requires_grad:
        return tensor
    if tensor.is_floating_point():
        return _Substitute.apply(source, tensor)
    tensor = tensor.detach()
    vars(tensor)["float_proxy"] = source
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


def call_with_proxies(function: Callable[..., Any], *inputs: Tensor, **attrs: Any) -> Any:
    """Call ``function``. Where integers carry a gradient, repeat the call on their proxies to pass it on."""
    result = function(*inputs, **attrs)
    for tensor in inputs:
        if hasattr(tensor, "float_proxy"):
            break
    else:
        return result
    outputs: Sequence[Tensor] = (result,) if isinstance(result, Tensor) else result
    if all(output.is_floating_point() for output in outputs):
        return result  # the integers were indices, or went through Cast, which passes the gradient on itself
    as_floats = [
        each if each.is_floating_point() else with_proxy(each.to(widest_float(each.device)), proxy_of(each))
        for each in inputs
    ]
    float_result = function(*as_floats, **attrs)
    float_outputs: Sequence[Tensor] = (float_result,) if isinstance(float_result, Tensor) else float_result
    linked = [
        output if output.is_floating_point() else with_proxy(output, proxy_of(float_output))
        for output, float_output in zip(outputs, float_outputs, strict=True)
    ]
    return linked[0] if isinstance(result, Tensor) else linked
