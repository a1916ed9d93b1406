"""Decides which nodes run in int8."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence

import torch

from mxnet._core.graph.inference import infer_shapes, infer_types
from mxnet._core.graph.ir import Node, Value, nodes_of, post_order
from mxnet._core.graph.quantizing.fusion import (
    FUSED,
    is_channels_first,
    is_fusable_convolution,
    is_int8,
    is_plain_batch_norm,
    readers_of,
)
from mxnet._core.registry.rules import Shape

INT8_FORMS = {
    "Activation": "_contrib_quantized_act",
    "BatchNorm": "_contrib_quantized_batch_norm",
    "Concat": "_contrib_quantized_concat",
    "Convolution": "_contrib_quantized_conv",
    "Embedding": "_contrib_quantized_embedding",
    "Flatten": "_contrib_quantized_flatten",
    "FullyConnected": "_contrib_quantized_fully_connected",
    "Pooling": "_contrib_quantized_pooling",
    "RNN": "_contrib_quantized_rnn",
    "elemwise_add": "_contrib_quantized_elemwise_add",
    "elemwise_mul": "_contrib_quantized_elemwise_mul",
} | {name: name for name in FUSED}
PRODUCTS = ("Convolution", "FullyConnected", *FUSED)

_CONDITIONS: dict[str, Callable[[Node], bool]] = {
    "Activation": lambda node: node.attrs.act_type == "relu",
    "BatchNorm": is_plain_batch_norm,
    "Convolution": is_fusable_convolution,
    "Pooling": lambda node: node.attrs.pool_type in ("max", "avg") and is_channels_first(node),
    "RNN": lambda node: (
        node.attrs.mode == "lstm"
        and not (node.attrs.projection_size or node.attrs.use_sequence_length)
        and node.attrs.lstm_state_clip_min is None
    ),
}
# Inputs that hold indices, lengths, or classes beside coordinates. One int8 scale would make nonsense of them.
_EXACT_INPUTS = {
    "Embedding": (0,),
    "one_hot": (0,),
    "take": (1,),
    "batch_take": (1,),
    "pick": (1,),
    "gather_nd": (1,),
    "SequenceLast": (1,),
    "SequenceMask": (1,),
    "SequenceReverse": (1,),
    "ROIPooling": (1,),
    "_contrib_ROIAlign": (1,),
    "_contrib_box_nms": (0,),
    "_contrib_MultiBoxDetection": (2,),
}


def coded_inputs(node: Node, channel_wise: bool) -> list[int]:
    """The positions of the inputs that the node's int8 form takes as integers. It takes the others as they are."""
    if node.op_name == "_sg_mkldnn_conv":
        return [at for at, name in enumerate(node.input_names) if name in ("data", "sum")]
    if node.op_name == "BatchNorm" or (node.op_name in FUSED and channel_wise):
        return [0]
    return [1] if node.op_name == "Embedding" else list(range(len(node.inputs)))


def _needed_exactly(nodes: Sequence[Node]) -> set[Node]:
    """The nodes between an exact input and the layers, or the graph's inputs, before it."""
    roots = (
        value.node
        for node in nodes
        for position, value in enumerate(node.inputs)
        if position in _EXACT_INPUTS.get(node.op_name, ())
    )
    return set(post_order(roots, within=lambda node: node.op_name not in PRODUCTS))


def candidates(
    outputs: Sequence[Value],
    shapes: Mapping[str, Shape],
    types: Mapping[str, torch.dtype],
    parameters: Collection[str],
    calibrated: bool,
) -> list[Node]:
    """The nodes that have an int8 form, given what is known of the variables by name."""
    nodes = nodes_of(outputs)
    variables = [node for node in nodes if node.op is None]
    all_shapes = infer_shapes(nodes, {node: shapes.get(node.name) for node in variables})
    all_types = infer_types(nodes, {node: types.get(node.name) for node in variables})
    exact = _needed_exactly(nodes)
    varying = {node for node in variables if node.name not in parameters}
    for node in nodes:
        if any(value.node in varying for value in node.inputs):
            varying.add(node)

    def fits(node: Node) -> bool:
        if node.op_name not in INT8_FORMS or is_int8(node) or node in exact:
            return False
        if all_types.get(Value(node), torch.float32) is not torch.float32:
            return False
        if node.op_name in _CONDITIONS and not _CONDITIONS[node.op_name](node):
            return False
        if node.op_name in FUSED:  # it prepares its weights once
            inputs = dict(zip(node.input_names, node.inputs, strict=True))
            return not any(inputs[name].node in varying for name in node.attrs.fusion.parameters)
        shape = all_shapes.get(node.inputs[0])
        if node.op_name == "BatchNorm":
            return calibrated and shape is not None and len(shape) in (2, 4)
        if node.op_name == "Pooling":
            return len(shape) > 3 if shape else len(node.attrs.kernel) != 1
        return True

    return list(filter(fits, nodes))


def worthwhile(outputs: Sequence[Value], chosen: Collection[Node]) -> set[Node]:
    """The mode ``smart``: products, and the nodes that spare a conversion because they lie between two products."""
    nodes, readers = nodes_of(outputs), readers_of(outputs)
    costly = (*PRODUCTS, "RNN")
    kept = {node for node in chosen if node.op_name in costly}
    for node in nodes:
        if node in chosen and any(value.node in kept and value.node.op_name != "RNN" for value in node.inputs):
            kept.add(node)
    for node in reversed(nodes):
        if node.op_name not in costly and kept.isdisjoint(readers[Value(node)]):
            kept.discard(node)
    return kept
