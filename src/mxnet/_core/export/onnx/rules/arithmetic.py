"""Plain arithmetic and activations: the element-wise operators that are one ONNX operator."""

from __future__ import annotations

import functools
import math

import torch

from mxnet._core.export.onnx.builder import Unsupported
from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Term
from mxnet._core.registry.attributes import rounded_for

_BINARY = {
    "Add": ("elemwise_add", "broadcast_add"),
    "Sub": ("elemwise_sub", "broadcast_sub"),
    "Mul": ("elemwise_mul", "broadcast_mul"),
    "Div": ("elemwise_div", "broadcast_div"),
}
_WITH_SCALAR = {"_plus_scalar": "Add", "_minus_scalar": "Sub", "_mul_scalar": "Mul", "_div_scalar": "Div"}
_SCALAR_FIRST = {"_rminus_scalar": "Sub", "_rdiv_scalar": "Div"}
_ACTIVATIONS = {"relu": "Relu", "sigmoid": "Sigmoid", "tanh": "Tanh", "softrelu": "Softplus", "softsign": "Softsign"}


def _binary(op: str, c: Context) -> Term | None:
    return c.data.op(op, c.inputs[1]) if c.data.dtype.is_floating_point else None


for _op, _names in _BINARY.items():
    rule(*_names)(functools.partial(_binary, _op))


@rule(*_WITH_SCALAR, *_SCALAR_FIRST)
def with_scalar(c: Context) -> Term | None:
    if not c.data.dtype.is_floating_point:
        return None
    scalar = c.data.like(float(c.attrs.scalar))
    if c.node.op_name in _SCALAR_FIRST:
        return scalar.op(_SCALAR_FIRST[c.node.op_name], c.data)
    return c.data.op(_WITH_SCALAR[c.node.op_name], scalar)


@rule("add_n")
def add_n(c: Context) -> Term | None:
    return functools.reduce(Term.__add__, c.inputs) if c.data.dtype is not torch.bool else None


@rule("_copy", "_np_copy", "BlockGrad", "_identity_with_attr_like_rhs", "_contrib_gradientmultiplier")
def identity(c: Context) -> Term:
    return c.data


@rule("Cast")
def cast(c: Context) -> Term | None:
    return c.data if c.result_type.is_floating_point or c.result_type == c.data.dtype else None


@rule("clip")
def clip(c: Context) -> Term | None:
    low, high = c.attrs.a_min, c.attrs.a_max
    if (
        not c.data.dtype.is_floating_point
        or not -torch.finfo(c.data.dtype).max < low <= high < torch.finfo(c.data.dtype).max
    ):
        return None
    return c.data.op("Clip", *(rounded_for(bound, c.data.dtype) for bound in (low, high)))


@rule("Activation", "relu", "sigmoid", "tanh", "_npx_relu", "_npx_sigmoid")
def activation(c: Context) -> Term | None:
    kind = getattr(c.attrs, "act_type", c.node.op_name.removeprefix("_npx_"))
    return c.data.op(_ACTIVATIONS[kind]) if c.data.dtype.is_floating_point else None


@rule("hard_sigmoid")
def hard_sigmoid(c: Context) -> Term:
    return c.data.op("HardSigmoid", alpha=float(c.attrs.alpha), beta=float(c.attrs.beta))


@rule("LeakyReLU")
def leaky_relu(c: Context) -> Term | list[Term]:
    data, kind = c.data, c.attrs.act_type
    if kind == "prelu":
        # ONNX lines the slopes up from the last axis, and MXNet from the first, or with the channels.
        rank = len(c.shape(1))
        missing = c.rank - (2 if rank == 1 else rank)
        return (
            data.op("PRelu", c.inputs[1].unsqueeze(*range(rank, rank + missing)))
            if c.rank
            else data.op("PRelu", c.inputs[1].reshape())
        )
    if kind in ("leaky", "elu"):
        return data.op("LeakyRelu" if kind == "leaky" else "Elu", alpha=float(c.attrs.slope))
    if kind == "selu":
        return data.op("Selu")
    if kind == "gelu":
        return data.op("Gelu") if c.builder.opset >= 20 else data * ((data / math.sqrt(2)).op("Erf") + 1) * 0.5
    slope = (c.attrs.lower_bound + c.attrs.upper_bound) / 2
    return [data.op("LeakyRelu", alpha=slope), c.full(c.sizes(), slope, data.dtype)]


@rule("Dropout")
def dropout(c: Context) -> Term:
    if c.attrs.mode == "always" and c.attrs.p:
        raise Unsupported("it draws random numbers in prediction too, with mode='always'")
    return c.data
