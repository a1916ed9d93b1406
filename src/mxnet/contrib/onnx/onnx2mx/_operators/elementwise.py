"""Arithmetic, logic and activations."""

from __future__ import annotations

import functools
import math

import numpy as np
from onnx import helper

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._nodes import Node, Result, converts
from mxnet.contrib.onnx.onnx2mx._tensors import Tensor, require
from mxnet.symbol import Symbol

_SAME_NAME = "Abs Ceil Cos Cosh Erf Exp Floor Log Reciprocal Relu Sigmoid Sign Sin Sinh Softsign Sqrt Tan Tanh"
_UNARY = {kind: kind.lower() for kind in _SAME_NAME.split()} | {"Neg": "negative", "IsNaN": "_npi_isnan"}
_UNARY |= {"Round": "_npi_around"}  # the classic operators do not round halves to even
_UNARY |= {f"A{name}": f"arc{name}" for name in ("cos", "cosh", "sin", "sinh", "tan", "tanh")}
# For two tensors, for a number on the right, and for a number on the left.
_ARITHMETIC = {
    "Add": ("broadcast_add", "_plus_scalar", "_plus_scalar"),
    "Sub": ("broadcast_sub", "_minus_scalar", "_rminus_scalar"),
    "Mul": ("broadcast_mul", "_mul_scalar", "_mul_scalar"),
    "Div": ("broadcast_div", "_div_scalar", "_rdiv_scalar"),
    "Pow": ("broadcast_power", "_power_scalar", "_rpower_scalar"),
}
_TESTS = {
    "Equal": "_npi_equal",
    "Greater": "_npi_greater",
    "GreaterOrEqual": "_npi_greater_equal",
    "Less": "_npi_less",
    "LessOrEqual": "_npi_less_equal",
    "And": "_npi_bitwise_and",
    "Or": "_npi_bitwise_or",
    "Xor": "_npi_bitwise_xor",
}
_VARIADIC = {"Sum": "broadcast_add", "Mean": "broadcast_add", "Max": "broadcast_maximum", "Min": "broadcast_minimum"}


@converts(*_UNARY)
def unary(make: Builder, node: Node) -> Result:
    return make(_UNARY[node.kind], node[0])


@converts("Not")
def logical_not(make: Builder, node: Node) -> Result:
    return make("_npi_logical_not", node[0])


@converts("Identity")
def identity(make: Builder, node: Node) -> Result:
    return node[0]


@converts("Cast", "CastLike")
def cast(make: Builder, node: Node) -> Result:
    node.get("saturate"), node.get("round_mode")  # they concern only 8-bit floats, which are refused
    return make.cast(node[0], helper.tensor_dtype_to_np_dtype(node.get("to")) if node.kind == "Cast" else node[1].dtype)


def _right_operand(make: Builder, node: Node) -> Tensor | Symbol:
    """Before opset 7, ``axis`` says where its axes lie among those of the left one."""
    is_broadcast, axis = node.get("broadcast"), node.get("axis")
    if not is_broadcast or axis is None or (trailing := node[0].rank - node[0].axis(axis) - node[1].rank) <= 0:
        return node[1]
    return make("Reshape", node[1], shape=(0,) * node[1].rank + (1,) * trailing)


def _number(tensor: Tensor, beside: Tensor) -> float | None:
    """The tensor as an attribute, which holds no more than a float32."""
    if tensor.constant is None or tensor.constant.ndim or beside.dtype != np.float32:
        return None
    return float(tensor.constant)


@converts(*_ARITHMETIC)
def arithmetic(make: Builder, node: Node) -> Result:
    of_tensors, number_right, number_left = _ARITHMETIC[node.kind]
    left, right = node[0], _right_operand(make, node)
    if (number := _number(node[1], left)) is not None:
        return make(number_right, left, scalar=number)
    if left.dtype != node[1].dtype:  # only Pow allows it
        return make.cast(make(of_tensors, make.cast(left, np.float64), make.cast(right, np.float64)), left.dtype)
    if (number := _number(left, node[1])) is not None:
        return make(number_left, right, scalar=number)
    return make(of_tensors, left, right)


@converts(*_TESTS)
def comparison(make: Builder, node: Node) -> Result:
    return make(_TESTS[node.kind], node[0], _right_operand(make, node))


@converts(*_VARIADIC)
def variadic(make: Builder, node: Node) -> Result:
    result = functools.reduce(functools.partial(make, _VARIADIC[node.kind]), map(make.symbol, node.tensors))
    return make("_div_scalar", result, scalar=len(node.tensors)) if node.kind == "Mean" else result


@converts("Where")
def where(make: Builder, node: Node) -> Result:
    return make("_npi_where", node[0], node[1], node[2])


@converts("Clip")
def clip(make: Builder, node: Node) -> Result:
    if all(each.constant is not None for each in node.tensors[1:]) and (node[0].dtype != np.float64 or node.opset < 11):
        low, high = node.number("min", 1, -math.inf), node.number("max", 2, math.inf)
        return make("clip", node[0], a_min=min(low, high), a_max=high)
    result = make.symbol(node[0])
    for operator, bound in ("broadcast_maximum", node.optional(1)), ("broadcast_minimum", node.optional(2)):
        result = result if bound is None else make(operator, result, bound)
    return result


@converts("LeakyRelu")
def leaky_relu(make: Builder, node: Node) -> Result:
    return make("LeakyReLU", node[0], act_type="leaky", slope=node.get("alpha", 0.01))


@converts("Elu", "Selu")
def elu(make: Builder, node: Node) -> Result:
    if node.kind == "Elu":
        return make("LeakyReLU", node[0], act_type="elu", slope=node.get("alpha", 1.0))
    unscaled = make("LeakyReLU", node[0], act_type="elu", slope=node.get("alpha", 1.6732632423543772))
    return make("_mul_scalar", unscaled, scalar=node.get("gamma", 1.0507009873554805))


@converts("PRelu")
def prelu(make: Builder, node: Node) -> Result:
    data, slope = node[0], node[1]
    if node.opset < 7 and slope.rank == 1:  # one slope for each channel, and not for the last axis
        return make("LeakyReLU", data, slope, act_type="prelu")
    positive = make("relu", data)
    return make("broadcast_add", positive, make("broadcast_mul", make("elemwise_sub", data, positive), slope))


@converts("Softplus")
def softplus(make: Builder, node: Node) -> Result:
    return make("Activation", node[0], act_type="softrelu")


@converts("HardSigmoid")
def hard_sigmoid(make: Builder, node: Node) -> Result:
    return make("hard_sigmoid", node[0], alpha=node.get("alpha", 0.2), beta=node.get("beta", 0.5))


@converts("HardSwish")
def hard_swish(make: Builder, node: Node) -> Result:
    return make("elemwise_mul", node[0], make("hard_sigmoid", node[0], alpha=1 / 6, beta=0.5))


@converts("Gelu")
def gelu(make: Builder, node: Node) -> Result:
    if node.choice("approximate", "none", "tanh") == "none":
        return make("LeakyReLU", node[0], act_type="gelu")
    cubic = make("_mul_scalar", make("_power_scalar", node[0], scalar=3), scalar=0.044715)
    inner = make("_mul_scalar", make("elemwise_add", node[0], cubic), scalar=math.sqrt(8 / math.pi))
    return make("elemwise_mul", node[0], make("sigmoid", inner))  # (1 + tanh(u)) / 2 is sigmoid(2u)


@converts("Celu")
def celu(make: Builder, node: Node) -> Result:
    alpha, positive = node.get("alpha", 1.0), make("relu", node[0])
    curve = make("expm1", make("_div_scalar", make("_minimum_scalar", node[0], scalar=0), scalar=alpha))
    return make("elemwise_add", positive, make("_mul_scalar", curve, scalar=alpha))


@converts("IsInf")
def is_infinite(make: Builder, node: Node) -> Result:
    negative, positive = node.get("detect_negative", 1), node.get("detect_positive", 1)
    require(negative or positive, "it detects neither sign")
    return make("_npi_isinf" if negative and positive else "_npi_isneginf" if negative else "_npi_isposinf", node[0])


@converts("Mod")
def remainder(make: Builder, node: Node) -> Result:
    if not node.get("fmod"):
        return make("_npi_mod", node[0], node[1])
    magnitude = make("_npi_mod", make("abs", node[0]), make("abs", node[1]))
    return make("broadcast_mul", magnitude, make("sign", node[0]))
