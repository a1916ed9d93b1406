"""What a node computes, in whichever family's spelling."""

from __future__ import annotations

from array import array

from mxnet._core.graph.ir import Node
from mxnet._core.graph.rewriting import Graph

SUMS = ("elemwise_add", "broadcast_add", "_npi_add")


def is_sum(graph: Graph, node: Node) -> bool:
    """Whether it adds two arrays of one type. NumPy's sum takes two types too, and promotes them."""
    if node.op_name != "_npi_add":
        return node.op_name in SUMS
    left, right = map(graph.types.get, node.inputs)
    return left is not None and left is right


def is_relu(node: Node) -> bool:
    return node.op_name in ("relu", "_npx_relu") or (node.op_name == "Activation" and node.attrs.act_type == "relu")


def clip_bounds(node: Node) -> tuple[float, float] | None:
    """The bounds of a clip, if it is one and they are in order."""
    if node.op_name not in ("clip", "_npi_clip"):
        return None
    low, high = float(node.attrs.a_min), float(node.attrs.a_max)
    # NumPy's clip holds its bounds exactly, and the fused operators hold them in float32.
    is_held = node.op_name == "clip" or array("f", (low, high)).tolist() == [low, high]
    return (low, high) if low <= high and is_held else None
