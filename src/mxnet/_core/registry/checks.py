"""Runs an operator's rules on real inputs, and words the errors of eager calls and graphs alike."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.errors import MXIndexError, MXNetError
from mxnet._core.layers import Layer
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import Operator
from mxnet._core.registry.rules import Shapes, Types, show


def refuse_tracing() -> None:
    """PyTorch's tracer does not see native kernels, so it would fail or, worse, take their results for constants."""
    if torch.jit.is_tracing():
        raise MXNetError(
            "torch.jit.trace cannot follow MXNet's arrays. Use regluon.export(net, x, 'folder') for plain PyTorch, "
            "which can then be traced, or regluon.export(net, x, 'net.onnx')."
        )


def check_inputs(operator: Operator, attrs: Attrs, tensors: Sequence[Tensor]) -> None:
    refuse_tracing()  # a traced tensor's sizes are never among those that a call has checked
    names = operator.input_names(attrs, len(tensors))
    if len(names) != len(tensors):
        raise MXNetError(f"expected {len(names)} inputs ({', '.join(names)}), got {len(tensors)}.")
    count = len(operator.output_names(attrs))
    operator.dtype(Types(names, [tensor.dtype for tensor in tensors], [None] * count), attrs)
    operator.shape(Shapes(names, [tuple(tensor.shape) for tensor in tensors], [None] * count), attrs)


def describe(tensors: Sequence[Any]) -> list[str]:
    return [f"{show(tensor.shape)} {dtypes.NAMES.get(tensor.dtype)}" for tensor in tensors]


def located(
    error: Exception, operator: str, layer: Layer | None, node: str | None = None, inputs: Sequence[str] = ()
) -> MXNetError:
    """``error`` as an MXNetError that says which operator failed, in which layer, on what."""
    refuse_tracing()
    where = f"{operator} '{node}'" if node else operator
    if layer is not None:
        where += f" in layer {layer}"
    message = f"{where}: {error}"
    if inputs:
        message += f" Inputs: {', '.join(inputs[:8])}{', ...' * (len(inputs) > 8)}."
    if isinstance(error, MXNetError):
        error.args = (message,) if len(error.args) == 1 else error.args  # keeps its type, such as MXValueError
        return error
    return (MXIndexError if isinstance(error, IndexError) else MXNetError)(message)
