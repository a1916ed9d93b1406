"""Operators that give the same elements another shape, or repeat them."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._nodes import Node, Result, Shaped, converts
from mxnet.contrib.onnx.onnx2mx._tensors import Dim, Size, Tensor, quotient, require
from mxnet.symbol import Symbol


def reshaped(make: Builder, data: Tensor | Symbol, source: Sequence[Dim], target: Sequence[Dim]) -> Shaped:
    """``data``, whose shape is ``source``, in the shape ``target``, where one size may be -1."""
    # The first axis is kept even if the file fixes it, so that other batch sizes work.
    kept = [i for i, (old, new) in enumerate(zip(source, target, strict=False)) if old == new]
    codes = [0 if i in kept and (i == 0 or isinstance(size, Size)) else size for i, size in enumerate(target)]
    rest = quotient(math.prod(source), math.prod(size for size in target if size != -1)) if source else None
    dims = [rest if size == -1 else size for size in target]
    if sum(isinstance(code, Size) or code == -1 for code in codes) <= 1:
        codes = [-1 if isinstance(code, Size) else code for code in codes]
        return Shaped(make("Reshape", data, shape=tuple(codes) or (1,)), dims)
    sizes = [size for size in dims if size is not None]
    require(len(sizes) == len(dims), "the size -1 cannot be found beside these dynamic sizes; export with fixed ones")
    return Shaped(make("reshape_like", data, make.zeros(sizes)), dims)


@converts("Reshape")
def reshape(make: Builder, node: Node) -> Result:
    data, target = node[0], node.setting("shape", 1, dynamic=True)
    require(not node.get("allowzero") or 0 not in target, "the result would have no elements")
    require(all(isinstance(size, Size) or size >= -1 for size in target), f"{target} is not a shape")
    return reshaped(
        make, data, data.dims or (), [data.shape[i] if size == 0 else size for i, size in enumerate(target)]
    )


def as_matrix(make: Builder, data: Tensor, axis: int) -> Shaped:
    if axis == 1:
        dims = [None, None] if data.dims is None else [data.dims[0], math.prod(data.dims[1:])]
        return Shaped(make("Flatten", data), dims)
    return reshaped(make, data, data.shape, [math.prod(data.shape[:axis]), math.prod(data.shape[axis:])])


@converts("Flatten")
def flatten(make: Builder, node: Node) -> Result:
    return as_matrix(make, node[0], node.get("axis", 1))


@converts("Squeeze")
def squeeze(make: Builder, node: Node) -> Result:
    data, axes = node[0], node.setting("axes", 1)
    if axes is None:
        axes = [axis for axis in range(data.rank) if data.length(axis) == 1]
    return make("squeeze", data, axis=tuple(axes)) if axes else data


@converts("Unsqueeze")
def unsqueeze(make: Builder, node: Node) -> Result:
    data, axes = node[0], np.ravel(node.setting("axes", 1)).tolist()
    positions = sorted(axis if axis >= 0 else axis + data.rank + len(axes) for axis in axes)
    result = make.symbol(data)
    for axis in positions[data.dims == () :]:  # a scalar has its first axis already
        result = make("expand_dims", result, axis=axis)
    return result


@converts("Transpose")
def transpose(make: Builder, node: Node) -> Result:
    return make("transpose", node[0], axes=tuple(node.get("perm", ())))


@converts("Expand")
def expand(make: Builder, node: Node) -> Result:
    data, target = node[0], node.setting("shape", 1, dynamic=True)
    rank, result = max(data.rank, len(target)), make.symbol(data)
    for _ in range(rank - max(data.rank, 1)):
        result = make("expand_dims", result, axis=0)
    source, target = ([1] * (rank - len(dims)) + list(dims) for dims in (data.shape, target))
    # An axis of a fixed size above 1 cannot grow.
    grown = [
        1 if old == new or (isinstance(old, int) and old > 1) else new for old, new in zip(source, target, strict=True)
    ]
    return Shaped(
        make.stretch(result, grown), [old if new == 1 else new for old, new in zip(source, grown, strict=True)]
    )


@converts("Tile")
def tile(make: Builder, node: Node) -> Result:
    require(node.opset >= 6, "opsets before 6 are not supported")
    data, repeats = node[0], node.setting("repeats", 1, dynamic=True)
    require(0 not in repeats, "the result would have no elements")
    dims = [size * count for size, count in zip(data.shape, repeats, strict=True)]
    if not node[1].holds_sizes:
        return Shaped(make("tile", data, reps=tuple(repeats) or (1,)), dims)
    spread = make("Reshape", data, shape=(-4, 1, -1) * data.rank)
    repeated = make.stretch(spread, [size for count in repeats for size in (count, 1)])
    return Shaped(make("Reshape", repeated, shape=(-3,) * data.rank), dims)


@converts("DepthToSpace", "SpaceToDepth")
def move_blocks(make: Builder, node: Node) -> Result:
    size, is_plain = node.get("blocksize"), node.choice("mode", "DCR", "CRD") == "DCR"
    if node.kind == "SpaceToDepth":
        require(is_plain, "mode='CRD' is not supported")
        return make("space_to_depth", node[0], block_size=size)
    data = make.symbol(node[0])
    if not is_plain:
        channels = make("Reshape", data, shape=(0, -4, -1, size * size, -2))
        data = make("Reshape", make("SwapAxis", channels, dim1=1, dim2=2), shape=(0, -3, -2))
    return make("depth_to_space", data, block_size=size)
