"""Writes a translated graph in ONNX's file format."""

from __future__ import annotations

import json
import mmap
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper
from torch import Tensor

from mxnet._core.export.onnx.builder import TYPE_CODES, Body, Step
from mxnet._core.export.onnx.translation import Graph
from mxnet._core.export.source import ExportError

KEYS_PROPERTY = "regluon.keys"
DEFAULT_OPSET, OLDEST_OPSET, NEWEST_OPSET = 20, 18, 25
_PROTOBUF_LIMIT = 2**31 - 2**26  # with room for the nodes
_SMALL = 1024  # bytes. Shape inference reads shapes and axes, so they must stay in the model's own file.


def checked_opset(opset: int | None) -> int:
    newest = min(NEWEST_OPSET, onnx.defs.onnx_opset_version())
    if opset is None:
        return DEFAULT_OPSET
    if not isinstance(opset, int | np.integer) or not OLDEST_OPSET <= opset <= newest:
        raise ExportError(
            f"The opset must be a whole number from {OLDEST_OPSET} to {newest}, got {opset!r}. "
            f"Leave it out for {DEFAULT_OPSET}."
        )
    return int(opset)


def _bytes_of(tensor: Tensor) -> memoryview:
    return tensor.contiguous().as_strided((tensor.numel(),), (1,)).view(torch.uint8).numpy().data


def _describe(proto: onnx.TensorProto, name: str, tensor: Tensor) -> onnx.TensorProto:
    proto.name, proto.data_type = name, TYPE_CODES[tensor.dtype]
    proto.dims.extend(tensor.shape)
    return proto


class _Encoder:
    def __init__(self, graph: Graph) -> None:
        self.renamed, self.types = graph.renamed, graph.builder.types

    def name(self, tensor: str) -> str:
        return self.renamed.get(tensor, tensor)

    def info(self, tensor: str, sizes: Sequence[int | str | None] | None) -> onnx.ValueInfoProto:
        return helper.make_tensor_value_info(self.name(tensor), TYPE_CODES[self.types[tensor]], sizes)

    def attribute(self, value: Any, owner: str) -> Any:
        if isinstance(value, Tensor):
            proto = _describe(onnx.TensorProto(), "", value)
            proto.raw_data = bytes(_bytes_of(value))
            return proto
        if isinstance(value, Body):
            inputs = [self.info(name, [None] * rank) for name, rank in value.inputs.items()]
            outputs = [self.info(name, None) for name in value.outputs]
            return helper.make_graph(list(map(self.node, value.steps)), owner, inputs, outputs)
        return value

    def node(self, step: Step) -> onnx.NodeProto:
        outputs = list(map(self.name, step.outputs))
        attrs = {key: self.attribute(value, f"{outputs[0]}/{key}") for key, value in step.attrs.items()}
        return helper.make_node(step.op, list(map(self.name, step.inputs)), outputs, outputs[0], **attrs)


def _write_external(model: onnx.ModelProto, tensors: Mapping[str, Tensor], path: Path) -> None:
    with path.open("wb") as file:
        for name, tensor in tensors.items():
            if tensor.nbytes >= 2**20:
                file.write(bytes(-file.tell() % mmap.ALLOCATIONGRANULARITY))  # so that a runtime can map it
            file.write(bytes(-file.tell() % 64))
            proto = _describe(model.graph.initializer.add(), name, tensor)
            proto.data_location = onnx.TensorProto.EXTERNAL
            for key, value in (("location", path.name), ("offset", file.tell()), ("length", tensor.nbytes)):
                proto.external_data.add(key=key, value=str(value))
            file.write(_bytes_of(tensor))


def save(graph: Graph, path: Path, external_data: bool | None, inner_shapes: bool) -> list[str]:
    """Returns notes for the user."""
    constants, encoder = graph.builder.constants, _Encoder(graph)
    total = sum(tensor.nbytes for tensor in constants.values())
    if total > _PROTOBUF_LIMIT and external_data is False:
        raise ExportError(f"The weights take {total / 1e9:.1f} GB, and one ONNX file holds 2. Allow external data.")
    opsets = [helper.make_opsetid("", graph.builder.opset)]
    inputs, outputs = ([encoder.info(*port) for port in ports] for ports in (graph.inputs, graph.outputs))
    model = helper.make_model(
        helper.make_graph(list(map(encoder.node, graph.builder.steps)), graph.name or "model", inputs, outputs),
        opset_imports=opsets,
        ir_version=helper.find_min_ir_version_for(opsets),
        producer_name="Regluon",
    )
    keys = {key: encoder.name(tensor) for key, tensor in graph.keys.items()}
    helper.set_model_props(model, {KEYS_PROPERTY: json.dumps(keys)})

    outside, notes = {}, []
    if external_data or total > _PROTOBUF_LIMIT:
        outside = {
            name: tensor
            for name, tensor in constants.items()
            if tensor.nbytes >= _SMALL or (name in graph.weights and tensor.is_floating_point() and tensor.nbytes)
        }
    if outside:
        _write_external(model, outside, path.with_name(f"{path.name}.data"))
        notes.append(f"The weights are in {path.name}.data, which must stay beside {path.name} under that name.")
    for name, tensor in constants.items():
        if name not in outside:
            _describe(model.graph.initializer.add(), name, tensor).raw_data = bytes(_bytes_of(tensor))
    path.write_bytes(model.SerializeToString())
    del model
    try:
        onnx.checker.check_model(path, full_check=True)
        if inner_shapes:
            onnx.shape_inference.infer_shapes_path(path)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        raise ExportError(f"ONNX's checker refuses the export of {graph.name}: {error}") from None
    return notes
