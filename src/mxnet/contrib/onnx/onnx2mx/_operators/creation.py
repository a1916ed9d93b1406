"""Constants, shapes, ranges and random numbers."""

from __future__ import annotations

import math

import numpy as np
from onnx import TensorProto, helper

from mxnet.contrib.onnx.onnx2mx._builder import Builder, dtype_name
from mxnet.contrib.onnx.onnx2mx._nodes import Node, Result, Shaped, converts
from mxnet.contrib.onnx.onnx2mx._tensors import Size, Tensor, require

_CONSTANT_TYPES = {"value_float": np.float32, "value_floats": np.float32, "value_int": np.int64, "value_ints": np.int64}


@converts("Constant")
def constant(make: Builder, node: Node) -> Result:
    key = next(iter(node.attributes))
    require(key == "value" or key in _CONSTANT_TYPES, f"the attribute {key} is not supported")
    value = np.asarray(node.get(key), _CONSTANT_TYPES.get(key))
    require(value.dtype != object, "strings are not supported")
    return Tensor.of(node.proto.output[0], value)


@converts("Shape", "Size")
def shape(make: Builder, node: Node) -> Result:
    dims = node[0].shape[node.get("start") : node.get("end")]
    return Tensor.of(node.proto.output[0], np.array(dims if node.kind == "Shape" else math.prod(dims), object))


@converts("ConstantOfShape")
def constant_of_shape(make: Builder, node: Node) -> Result:
    dims, value = node.setting("shape", 0, dynamic=True), node.get("value", np.zeros(1, np.float32))
    if not node[0].holds_sizes:
        return Tensor.of(node.proto.output[0], np.full(dims, value.item(), value.dtype))
    return Shaped(make.stretch(make.constant(value.reshape((1,) * len(dims))), dims), dims)


@converts("Range")
def dynamic_range(make: Builder, node: Node) -> Result:
    """A range between constants is folded."""
    start, limit, step = node.number("start", 0), node.setting("limit", 1, dynamic=True), node.number("delta", 2)
    require(isinstance(limit, Size) and start >= 0 and step > 0, "it must count upwards, from 0 or more to a size")
    counted = make("_contrib_arange_like", make.zeros([limit], node[0].dtype))
    if (start, step) == (0, 1):
        return Shaped(counted, [limit])
    return Shaped(make.slice(counted, [slice(start, None, step)]), [None])


def _refuse_seed(node: Node) -> None:
    require(node.get("seed") is None, "a seed of its own is not supported; remove it, and call mx.random.seed")


@converts("RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike")
def random(make: Builder, node: Node) -> Result:
    _refuse_seed(node)
    if "Normal" in node.kind:
        operator, options = "_random_normal", {"loc": node.get("mean", 0.0), "scale": node.get("scale", 1.0)}
    else:
        operator, options = "_random_uniform", {"low": node.get("low", 0.0), "high": node.get("high", 1.0)}
    default = helper.np_dtype_to_tensor_dtype(node[0].dtype) if node.inputs else TensorProto.FLOAT
    dtype = helper.tensor_dtype_to_np_dtype(node.get("dtype", default))
    if node.inputs:
        return make(f"{operator}_like", make.cast(node[0], dtype), **options)
    return make(operator, shape=tuple(node.get("shape")) or (1,), dtype=dtype_name(dtype), **options)


@converts("Multinomial")
def multinomial(make: Builder, node: Node) -> Result:
    _refuse_seed(node)
    dtype = dtype_name(helper.tensor_dtype_to_np_dtype(node.get("dtype", TensorProto.INT32)))
    probabilities = make("softmax", node[0], axis=-1)  # ONNX gives their logarithms
    return make("_sample_multinomial", probabilities, shape=(node.get("sample_size", 1),), dtype=dtype)
