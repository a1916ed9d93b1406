"""Walks an ONNX graph, converts its nodes, and collects those that it cannot."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from mxnet._core.errors import MXNetError, MXValueError
from mxnet.contrib.onnx.onnx2mx import _operators  # noqa: F401 (fills the table)
from mxnet.contrib.onnx.onnx2mx._builder import Builder, dtype_name
from mxnet.contrib.onnx.onnx2mx._files import STANDARD_DOMAINS
from mxnet.contrib.onnx.onnx2mx._folding import fold
from mxnet.contrib.onnx.onnx2mx._nodes import CONVERTERS, Node, Result, Shaped
from mxnet.contrib.onnx.onnx2mx._tensors import Axis, Dim, Size, Tensor, Unsupported, require
from mxnet.ndarray import NDArray
from mxnet.symbol import Group, Symbol, var

# Settings such as Resize's scales look like weights. What follows from so few numbers is both computed and converted.
_SMALL = 64
# Caffe2's hints, which old files hold at any opset. MXNet's mode decides what is_test did.
_HINTS = ("consumed_inputs", "is_test")
_INVALID = (onnx.checker.ValidationError, onnx.shape_inference.InferenceError, onnx.defs.SchemaError)
_REFUSALS = (Unsupported, MXNetError, ValueError, TypeError, LookupError, *_INVALID)


class UnsupportedModelError(MXNetError, NotImplementedError):
    """Some nodes of an ONNX model cannot be imported."""


def convert(graph: onnx.GraphProto, opset: int) -> tuple[Symbol, dict[str, NDArray]]:
    """The graph's outputs, and the arrays of its parameters by name."""
    if opset > (newest := onnx.defs.onnx_opset_version()):
        raise MXValueError(f"The model has opset {opset}, and this onnx knows {newest}. Run: pip install -U onnx")
    return _Conversion(graph, opset).run()


class _Conversion:
    def __init__(self, graph: onnx.GraphProto, opset: int) -> None:
        self.graph, self.opset = graph, opset
        self.nodes, self.readers = _needed(graph)
        self.make = Builder(self.readers, (each.name for each in graph.input))
        self.tensors: dict[str, Tensor | None] = {}  # None after a node that failed
        self.labels: dict[Size, str] = {}  # how ONNX's inference knows the dynamic sizes
        self.sizes: dict[str, Size] = {}
        self.problems: dict[str, list[str]] = {}

    def run(self) -> tuple[Symbol, dict[str, NDArray]]:
        self._read_sources()
        for proto in self.nodes:
            self._visit(proto)
        self._require_defined([each.name for each in self.graph.output], "its list of outputs")
        outputs = []
        for each in self.graph.output:
            try:
                if (tensor := self.tensors[each.name]) is not None:
                    symbol = self.make.symbol(tensor)
                    outputs.append(self.make("_copy", symbol) if symbol._outputs[0].node.op is None else symbol)
            except Unsupported as error:
                self.problems.setdefault(f"Output: {error}", []).append(each.name)
        if self.problems:
            lines = [f"\n  {problem} (at {', '.join(map(repr, names))})" for problem, names in self.problems.items()]
            raise UnsupportedModelError(
                f"The ONNX model (opset {self.opset}) cannot be imported:{''.join(lines)}\n"
                "Export it without these nodes, or cut them off with onnx.utils.extract_model."
            )
        return outputs[0] if len(outputs) == 1 else Group(outputs), self.make.arrays

    def _read_sources(self) -> None:
        for sparse in self.graph.sparse_initializer:
            self.tensors[sparse.values.name] = None
            self.problems.setdefault("Initializer: sparse tensors are not supported", []).append(sparse.values.name)
        for proto in self.graph.initializer:
            try:
                value = numpy_helper.to_array(proto)
            except _REFUSALS as error:
                raise MXValueError(f"The ONNX model is damaged: {proto.name!r} cannot be read: {error}") from None
            is_weight = value.dtype.kind == "f" and value.ndim > 0 and value.size > 0
            self.tensors[proto.name] = Tensor(proto.name, value.dtype, value.shape, value=value, is_weight=is_weight)
        for each in self.graph.input:
            try:
                if each.name not in self.tensors:
                    self.tensors[each.name] = self._input(each)
            except Unsupported as error:
                self.tensors[each.name] = None
                self.problems.setdefault(f"Input: {error}", []).append(each.name)

    def _input(self, info: onnx.ValueInfoProto) -> Tensor:
        require(info.type.tensor_type.elem_type, "only tensors of a declared type are supported")
        dtype = helper.tensor_dtype_to_np_dtype(info.type.tensor_type.elem_type)
        symbol = var(info.name, dtype=dtype_name(dtype))
        dims: list[Dim | None] = []
        for index, dim in enumerate(info.type.tensor_type.shape.dim):
            # Some writers call all unknown sizes "?" or "None", which does not make them equal.
            is_named = dim.dim_param.isidentifier() and dim.dim_param != "None"
            named = Size(1, (Axis(f"'{dim.dim_param}'", symbol, index),)) if is_named else None
            dims.append(dim.dim_value if dim.dim_value > 0 else named)
        return self._tensor(info.name, dtype, symbol, dims if info.type.tensor_type.HasField("shape") else None)

    def _tensor(self, name: str, dtype: np.dtype[Any], symbol: Symbol, dims: Sequence[Dim | None] | None) -> Tensor:
        if dims is None:
            return Tensor(name, dtype, None, symbol)
        own = [Size(1, (Axis(f"{name!r}[{index}]", symbol, index),)) for index in range(len(dims))]
        return Tensor(name, dtype, tuple(own[i] if size is None else size for i, size in enumerate(dims)), symbol)

    def _require_defined(self, names: Sequence[str], reader: str) -> None:
        if missing := [name for name in names if name not in self.tensors]:
            raise MXValueError(f"The ONNX model is damaged: {reader} needs {missing[0]!r}, which nothing before gives.")

    def _visit(self, original: onnx.NodeProto) -> None:
        proto = _normalized(original)
        name = proto.name or next(filter(None, proto.output))
        self._require_defined(list(filter(None, proto.input)), f"the node {name!r}")
        self.tensors.update(dict.fromkeys(filter(None, proto.output)))
        self.make.scope = name
        inputs = [self.tensors.get(each) for each in proto.input]
        node = None
        try:
            if all(tensor is not None for each, tensor in zip(proto.input, inputs, strict=True) if each):
                node = Node(proto, inputs, self.opset)
            require(proto.op_type in CONVERTERS and not proto.domain, "the operator is not supported")
            if node is not None:
                self._convert(node, name)
        except _REFUSALS as error:
            kind = f"{proto.domain}.{proto.op_type}".lstrip(".")
            self.problems.setdefault(f"{kind}: {str(error).rstrip('.')}", []).append(name)
            if node is not None and any(each.value is None for each in node.tensors):
                self._stand_in(node)

    def _stand_in(self, node: Node) -> None:
        """Give a failed node's outputs their types, so that the nodes after it are checked too."""
        try:
            types = self._infer(node)
        except _REFUSALS:
            types = {each.name: each.type for each in self.graph.value_info if each.name in node.proto.output}
        for name, found in types.items():
            if found.tensor_type.elem_type:
                self.tensors[name] = self._typed(name, var(name), found, node)

    def _convert(self, node: Node, name: str) -> None:
        types = self._infer(node)
        has_weights = any(each.is_weight for each in node.tensors)
        is_small = all(each.value is not None and each.value.size <= _SMALL for each in node.tensors)
        folded = fold(self.make, node) if is_small or not has_weights else None
        if folded is not None and not has_weights:
            self.tensors.update((each.name, each) for each in folded)
            return
        returned = CONVERTERS[node.kind](self.make, node)
        results = returned if isinstance(returned, list) else [returned]
        require(not node.unread, f"the attribute {', '.join(sorted(node.unread))} is not supported")
        for index, output in enumerate(node.proto.output):
            if output in self.readers:
                require(index < len(results), f"output {index} is not supported")
                tensor = self.tensors[output] = self._typed(output, results[index], types.get(output), node)
                if folded is not None and tensor.symbol is not None:
                    tensor.value, tensor.is_weight = folded[index].value, True
        first = results[0].symbol if isinstance(results[0], Shaped) else results[0]
        if isinstance(first, Symbol) and (last := first._outputs[0].node).op and last.name.startswith(f"{name}_"):
            last.name = name if name in node.proto.output else self.make.unique(name)

    def _typed(self, name: str, result: Result, found: onnx.TypeProto | None, node: Node) -> Tensor:
        if isinstance(result, Tensor):
            return result
        kind = (found or onnx.TypeProto()).tensor_type
        dtype = helper.tensor_dtype_to_np_dtype(kind.elem_type) if kind.elem_type else node[0].dtype
        if isinstance(result, Shaped):
            return self._tensor(name, dtype, *result)
        dims = [dim.dim_value if dim.HasField("dim_value") else self.sizes.get(dim.dim_param) for dim in kind.shape.dim]
        return self._tensor(name, dtype, result, dims if kind.HasField("shape") else None)

    def _label(self, size: Dim) -> int | str:
        if not isinstance(size, Size):
            return size
        label = self.labels.setdefault(size, f"size {len(self.labels)}")
        self.sizes.setdefault(label, size)
        return label

    def _infer(self, node: Node) -> dict[str, onnx.TypeProto]:
        """Check the node against its schema, and find the types and shapes of its outputs."""
        if node.kind == "FC" or (node.kind == "Reshape" and self.opset < 5):  # ONNX has no rule for them
            return {}
        opset = 9 if node.kind == "Upsample" and self.opset > 9 else self.opset
        schema = onnx.defs.get_schema(node.kind, opset, node.proto.domain)
        if not schema.has_type_and_shape_inference_function:
            schema = onnx.defs.get_schema(node.kind, max(opset, 6), node.proto.domain)
        types, data = {"": onnx.TypeProto()}, {}
        for name, tensor in zip(node.proto.input, node.inputs, strict=True):
            if tensor is not None:
                dims = None if tensor.dims is None else list(map(self._label, tensor.dims))
                types[name] = helper.make_tensor_type_proto(helper.np_dtype_to_tensor_dtype(tensor.dtype), dims)
                if tensor.value is not None and not tensor.holds_sizes and tensor.value.size <= _SMALL:
                    data[name] = numpy_helper.from_array(tensor.value, name)
        imports = [helper.make_opsetid("", opset)]
        return onnx.shape_inference.infer_node_outputs(schema, node.proto, types, data, opset_imports=imports)


def _needed(graph: onnx.GraphProto) -> tuple[list[onnx.NodeProto], Counter[str]]:
    """The nodes that the outputs depend on, and how often each tensor is read."""
    nodes, readers = [], Counter(each.name for each in graph.output)
    for node in reversed(graph.node):
        if any(name in readers for name in node.output):
            nodes.append(node)
            readers.update(filter(None, node.input))
    return nodes[::-1], readers


def _normalized(original: onnx.NodeProto) -> onnx.NodeProto:
    kind = "BatchNormalization" if original.op_type == "SpatialBN" else original.op_type
    domain = "" if original.domain in STANDARD_DOMAINS else original.domain
    proto = helper.make_node(kind, original.input, original.output, original.name, domain=domain)
    # Old exporters wrote BatchNormalization's spatial at any opset, and with any value. The weights' shape tells.
    dropped = (*_HINTS, "spatial") if kind == "BatchNormalization" else _HINTS
    proto.attribute.extend(each for each in original.attribute if each.name not in dropped)
    return proto
