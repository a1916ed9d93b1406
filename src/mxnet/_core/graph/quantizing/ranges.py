"""Writes calibrated ranges into an int8 graph, and lets nodes convert their own results."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from mxnet._core.errors import warn
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.quantizing.conversion import ASYMMETRIC, BOUNDS, DEQUANTIZE, QUANTIZE, REQUANTIZE
from mxnet._core.graph.quantizing.fusion import DENSE, FUSED, is_int8, make_node, members, readers_of, rebuilt

Range = tuple[float, float]
_NORM = "_contrib_quantized_batch_norm"
_SUM, _PRODUCT = "_contrib_quantized_elemwise_add", "_contrib_quantized_elemwise_mul"
# An empty range has no scale, and a wide one would coarsen whatever it is concatenated with.
STAND_IN_FOR_ZERO = 2.0**-20


def names_of(value: Value) -> list[str]:
    """What a monitor calls a value of the float graph: with its chain fused, and without."""
    node = value.node
    return [value.name, Value(members(node)[-1]).name] if node.op_name in FUSED else [value.name]


def _measured_as(node: Node) -> list[str]:
    """The names of the float value whose range the node takes, if it takes one."""
    if node.op_name in (QUANTIZE, ASYMMETRIC):
        value = node.inputs[0]
    elif node.op_name in (REQUANTIZE, _NORM):
        value = Value(node)
    else:
        return []
    if value.node.op_name not in (DEQUANTIZE, REQUANTIZE) and not is_int8(value.node):
        return names_of(value)
    while value.node.op_name in (DEQUANTIZE, REQUANTIZE):
        value = value.node.inputs[0]
    return [name.removeprefix("quantized_") for name in names_of(value)]


def calibrated(outputs: Sequence[Value], ranges: Mapping[str, Range]) -> list[Value]:
    """A copy of the graph with these ranges, by the float graph's names. Others are measured at each call."""
    empty, signed = [], []

    def rule(node: Node, inputs: list[Value]) -> list[Value] | None:
        name = next((name for name in _measured_as(node) if name in ranges), None)
        if name is None and node.op_name == _NORM:
            raise ValueError(
                f"A BatchNorm in int8 needs a range for {_measured_as(node)[0]!r}. Give one, or exclude it."
            )
        if name is None:
            return None
        low, high = ranges[name]
        if not (np.isfinite([low, high]).all() and low <= high):
            raise ValueError(f"The range of {name!r} must be a finite (min, max), but is {(low, high)}.")
        if low == high == 0:
            empty.append(name)
            high = STAND_IN_FOR_ZERO
        text = node.text | {key: str(np.float32(bound)) for key, bound in zip(BOUNDS, (low, high), strict=True)}
        if low < 0 and text.get("out_type") == "uint8":
            signed.append(name)
            text["out_type"] = "int8"
        return make_node(node.op_name, node.name, text, inputs, node).outputs

    result = rebuilt(outputs, rule)
    if empty:
        warn(
            f"Calibration saw only zeros in {', '.join(map(repr, empty))}, so any other value there will be clipped. "
            "Calibrate on data like that which the model will get."
        )
    if signed:
        warn(f"uint8 cannot hold the negative values in {', '.join(map(repr, signed))}, so int8 is used there.")
    return result


def folded(outputs: Sequence[Value], elementwise: bool = True) -> list[Value]:
    """A copy in which fused nodes, and with ``elementwise`` sums and products, do the conversion that follows them."""
    readers = readers_of(outputs)
    able = (*FUSED, _SUM, _PRODUCT) if elementwise else FUSED
    in_float: dict[Node, Value] = {}

    def rule(node: Node, inputs: list[Value]) -> list[Value] | None:
        if node.op_name == DEQUANTIZE and node.inputs[0].node in in_float:
            return [in_float[node.inputs[0].node]]
        if node.op_name != REQUANTIZE or (source := inputs[0].node).op_name not in able:
            return None

        def source_with(more: Mapping[str, str]) -> list[Value]:
            return make_node(source.op_name, source.name, {**source.text, **more}, source.inputs, source).outputs

        bounds = {key: node.text[key] for key in BOUNDS if key in node.text}
        is_last = all(reader and reader.op_name == DEQUANTIZE for reader in readers[Value(node)])
        # Sums with a scale for each channel cannot be handed on under one range.
        needs_float = not bounds and source.op_name == DENSE and source.attrs.channel_wise_quantize
        if needs_float or (bounds and is_last and source.op_name in (DENSE, _PRODUCT)):
            result = in_float[node] = source_with({"enable_float_output": "true"})[0]
            return make_node(QUANTIZE, node.name, {"out_type": node.text["out_type"]}, [result], node).outputs
        return source_with(bounds) if bounds else None

    return rebuilt(outputs, rule)
