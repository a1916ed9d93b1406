"""Dense layers, normalization layers and Dropout."""

from __future__ import annotations

from onnx import TensorProto

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._nodes import Node, Result, Shaped, converts
from mxnet.contrib.onnx.onnx2mx._operators.reshaping import as_matrix
from mxnet.contrib.onnx.onnx2mx._tensors import Tensor, Unsupported, require
from mxnet.symbol import Symbol


@converts("Gemm")
def gemm(make: Builder, node: Node) -> Result:
    node.get("broadcast")  # where it is off, the shapes are equal anyway
    alpha, beta, addend = node.get("alpha", 1.0), node.get("beta", 1.0), node.optional(2)
    left = make("SwapAxis", node[0], dim1=-2, dim2=-1) if node.get("transA") and node[0].rank > 1 else node[0]
    if node.get("transB") and node[0].dtype.kind == "f" and isinstance(units := node[1].shape[0], int):
        if addend is not None and addend.dims == (units,) and alpha == beta == 1:
            return make("FullyConnected", left, node[1], addend, num_hidden=units, flatten=False)
        result = make("FullyConnected", left, node[1], num_hidden=units, no_bias=True, flatten=False)
    else:
        result = make("_npi_matmul", left, make("transpose", node[1]) if node.get("transB") else node[1])
    result = result if alpha == 1 else make("_mul_scalar", result, scalar=alpha)
    if addend is None or beta == 0:
        return result
    return make("broadcast_add", result, addend if beta == 1 else make("_mul_scalar", addend, scalar=beta))


@converts("FC")
def fully_connected(make: Builder, node: Node) -> Result:
    node.choice("axis_w", 1)
    rows, units = as_matrix(make, node[0], node.get("axis", 1)), node[1].length(0)
    weights = node.tensors[1:]
    result = make("FullyConnected", rows.symbol, *weights, num_hidden=units, no_bias=len(weights) == 1)
    return Shaped(result, [rows.dims[0], units])


@converts("MatMul")
def matmul(make: Builder, node: Node) -> Result:
    if node[0].dims is not None and node[0].rank == 1 == node[1].rank:
        return make("dot", node[0], node[1])
    return make("_npi_matmul", node[0], node[1])


def _statistic(make: Builder, tensor: Tensor, name: str) -> Symbol:
    """A variable of its own: a state is not trained, and exporters merge it with a weight of equal values."""
    if tensor.value is None:
        raise Unsupported(f"the statistic {tensor.name!r} must be stored in the file")
    is_free = name == tensor.name and make.readers[name] == 1
    return make.parameter(name if is_free else make.unique(f"{name}_state"), tensor.value)


@converts("BatchNormalization")
def batch_norm(make: Builder, node: Node) -> Result:
    node.choice("training_mode", 0)
    require(node[1].rank == 1, "statistics for each position (spatial=0) are not supported")
    statistics = [_statistic(make, node[index], node.proto.input[index]) for index in (3, 4)]
    options = {"eps": node.get("epsilon", 1e-5), "momentum": node.get("momentum", 0.9)}
    return make("BatchNorm", node[0], node[1], node[2], *statistics, fix_gamma=False, **options)


@converts("InstanceNormalization")
def instance_norm(make: Builder, node: Node) -> Result:
    return make("InstanceNorm", node[0], node[1], node[2], eps=node.get("epsilon", 1e-5))


@converts("LayerNormalization")
def layer_norm(make: Builder, node: Node) -> Result:
    node.choice("stash_type", TensorProto.FLOAT)
    data, scale, bias, eps = node[0], node[1], node.optional(2), node.get("epsilon", 1e-5)
    axes = tuple(range(data.axis(node.get("axis", -1)), data.rank))
    if len(axes) == 1 and all(each.dims == data.shape[-1:] for each in node.tensors[1:]):
        return make("LayerNorm", data, scale, bias or make.zeros(scale.shape, scale.dtype), eps=eps)
    centred = make("broadcast_sub", data, make("mean", data, axis=axes, keepdims=True))
    variance = make("mean", make("square", centred), axis=axes, keepdims=True)
    normal = make("broadcast_mul", centred, make("rsqrt", make("_plus_scalar", variance, scalar=eps)))
    scaled = make("broadcast_mul", normal, scale)
    return scaled if bias is None else make("broadcast_add", scaled, bias)


@converts("LRN")
def local_response_norm(make: Builder, node: Node) -> Result:
    size, alpha = node.get("size"), node.get("alpha", 1e-4)
    require(size % 2, f"size={size} is not supported, only odd sizes")
    return make("LRN", node[0], nsize=size, alpha=alpha, beta=node.get("beta", 0.75), knorm=node.get("bias", 1.0))


@converts("Dropout")
def dropout(make: Builder, node: Node) -> Result:
    is_always, seed = node.number("training_mode", 2, False), node.get("seed")
    require(seed is None or not is_always, "a seed of its own is not supported; remove it, and call mx.random.seed")
    return make("Dropout", node[0], p=node.number("ratio", 1, 0.5), mode="always" if is_always else "training")


@converts("Einsum")
def einsum(make: Builder, node: Node) -> Result:
    equation = node.get("equation").replace(" ", "")
    inputs = [make.symbol(each) for each in node.tensors]
    require(all(each.dims != () for each in node.tensors), "operands without axes are not supported")
    result = make("_npi_einsum", *inputs, subscripts=equation)
    return make("_np_atleast_1d", result)
