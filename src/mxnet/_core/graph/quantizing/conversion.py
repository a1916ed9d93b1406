"""Rewrites the chosen nodes in int8, with conversions where they meet float nodes. Ranges are found at run time."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import NamedTuple

import torch

from mxnet._core import dtypes
from mxnet._core.graph.ir import Node, Value, running_order
from mxnet._core.graph.quantizing.fusion import DENSE, FUSED, make_node
from mxnet._core.graph.quantizing.selection import INT8_FORMS, PRODUCTS, coded_inputs

QUANTIZE, REQUANTIZE, DEQUANTIZE = "_contrib_quantize_v2", "_contrib_requantize", "_contrib_dequantize"
ASYMMETRIC = "_contrib_quantize_asym"
BOUNDS = ("min_calib_range", "max_calib_range")
_GIVE_INT32 = (*PRODUCTS, "elemwise_add", "elemwise_mul")


class Coded(NamedTuple):
    """Integers, and the range of real numbers that they stand for."""

    data: Value
    low: Value
    high: Value


class Conversion:
    """``outputs`` is the int8 graph, and ``to_calibrate`` has the values of the float graph whose ranges it needs.

    ``parameters`` names the variables that are stored in int8 where they are read so. ``dtype`` is the activations'.
    """

    def __init__(
        self,
        outputs: Sequence[Value],
        chosen: Collection[Node],
        parameters: Collection[str],
        dtype: str,
        channel_wise: bool,
    ) -> None:
        self._parameters, self._dtype, self._channel_wise = parameters, dtype, channel_wise
        self._floats: dict[Value, Value] = {}
        self._coded: dict[Value, Coded] = {}
        self._stored: dict[str, Coded] = {}  # by name, since a graph may have several variables of one name
        self.to_calibrate: list[Value] = []
        for node in running_order(outputs):
            if node in chosen and node.op_name == "RNN":
                self._floats.update(zip(node.outputs, self._int8_lstm(node).outputs, strict=True))
            elif node in chosen:
                self._coded[Value(node)] = self._int8_form(node)
            else:
                inputs = [self._as_float(value) for value in node.inputs]
                copy = Node(node.op, node.name, node.text, inputs, node.layer, node.attrs)
                self._floats.update(zip(node.outputs, copy.outputs, strict=True))
        self.outputs = [self._as_float(value) for value in outputs]

    def _as_float(self, value: Value) -> Value:
        if value not in self._floats:
            node = value.node
            self._floats[value] = Value(make_node(DEQUANTIZE, f"{node.name}_dequantize", {}, self._coded[value], node))
        return self._floats[value]

    def _as_coded(self, value: Value, reader: Node, is_weight: bool) -> Coded:
        name = f"{value.name}_quantize"
        if value.node.op is None and value.name in self._parameters:
            return self._stored.setdefault(name, _stored_form(name, value.node))
        if is_weight:  # always signed, and never clipped
            return Coded(*make_node(QUANTIZE, name, {"out_type": "int8"}, [self._as_float(value)], reader).outputs)
        if value not in self._coded:
            node = make_node(QUANTIZE, name, {"out_type": self._dtype}, [self._floats[value]], reader)
            self._coded[value] = Coded(*node.outputs)
            self.to_calibrate.append(value)
        return self._coded[value]

    def _int8_lstm(self, node: Node) -> Node:
        """It has codes of its own kind, and gives float32."""
        data, *others = map(self._as_float, node.inputs)
        codes, scale, shift = make_node(ASYMMETRIC, f"{node.name}_data_quantize", {}, [data], node).outputs
        self.to_calibrate.append(node.inputs[0])
        return make_node(INT8_FORMS["RNN"], f"quantized_{node.name}", node.text, [codes, *others, scale, shift], node)

    def _int8_form(self, node: Node) -> Coded:
        has_weights = node.op_name in ("Convolution", "FullyConnected", "Embedding", DENSE)
        coded = {
            position: self._as_coded(node.inputs[position], node, has_weights and position > 0)
            for position in coded_inputs(node, self._channel_wise)
        }
        inputs = [coded[at].data if at in coded else self._as_float(value) for at, value in enumerate(node.inputs)]
        inputs += [bound for each in coded.values() for bound in (each.low, each.high)]
        text = dict(node.text)
        if node.op_name in FUSED:
            text["quantized"] = "true"
        if node.op_name == "BatchNorm":  # it cannot be made without a range, and calibration must replace this one
            text |= dict.fromkeys(BOUNDS, "0")
        if node.op_name == DENSE and self._channel_wise:
            text["channel_wise_quantize"] = "true"
        result = make_node(INT8_FORMS[node.op_name], f"quantized_{node.name}", text, inputs, node)
        if node.op_name in (*_GIVE_INT32, "BatchNorm"):
            self.to_calibrate.append(Value(node))
        if node.op_name in _GIVE_INT32:
            out_type = "int8" if self._dtype == "int8" else "auto"  # a sum may be negative whatever its terms are
            result = make_node(REQUANTIZE, f"requantize_{node.name}", {"out_type": out_type}, result.outputs, node)
        return Coded(*result.outputs)


def _stored_form(name: str, variable: Node) -> Coded:
    shape = {key: text for key, text in variable.text.items() if key == "__shape__"}
    data = Node(None, name, {**shape, "__dtype__": str(dtypes.CODES[torch.int8])})
    return Coded(Value(data), Value(Node(None, f"{name}_min", {})), Value(Node(None, f"{name}_max", {})))
