"""Imports an ONNX graph that is already in memory."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from mxnet.gluon import SymbolBlock
from mxnet.gluon.parameter.variable import Contexts
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol, var

if TYPE_CHECKING:
    import onnx

Imported = tuple[Symbol, dict[str, NDArray], dict[str, NDArray]]
Metadata = dict[str, list[tuple[Any, ...]]]


def _shape(info: onnx.ValueInfoProto) -> tuple[int, ...]:
    return tuple(max(dim.dim_value, 0) for dim in info.type.tensor_type.shape.dim)


class GraphProto:
    """Imports the ``graph`` of a model that ``onnx`` has loaded. ``arg_dict`` and ``aux_dict`` hold the last one's."""

    def __init__(self) -> None:
        self.arg_dict: dict[str, NDArray] = {}
        self.aux_dict: dict[str, NDArray] = {}
        self.model_metadata: Metadata = {}
        self.opset_version = 0

    def from_onnx(self, graph: onnx.GraphProto, opset_version: int) -> Imported:
        """``(sym, arg_params, aux_params)`` for ``graph``, whose operators are those of ``opset_version``."""
        from mxnet.contrib.onnx.onnx2mx._conversion import convert

        symbol, arrays = convert(graph, opset_version)
        self.opset_version, self.model_metadata = opset_version, self.get_graph_metadata(graph)
        self.arg_dict = {name: arrays[name] for name in symbol.list_arguments() if name in arrays}
        self.aux_dict = {name: arrays[name] for name in symbol.list_auxiliary_states()}
        return symbol, self.arg_dict, self.aux_dict

    def get_graph_metadata(self, graph: onnx.GraphProto) -> Metadata:
        """The names and shapes of the inputs and outputs of ``graph``, as ``get_model_metadata`` gives them."""
        weights = {tensor.name for tensor in graph.initializer}
        inputs = [each for each in graph.input if each.name not in weights]
        return {
            "input_tensor_data": [(each.name, _shape(each), each.type.tensor_type.elem_type) for each in inputs],
            "output_tensor_data": [(each.name, _shape(each)) for each in graph.output],
        }

    def graph_to_gluon(self, graph: onnx.GraphProto, ctx: Contexts, opset_version: int) -> SymbolBlock:
        """The graph as a ``SymbolBlock``.

        Parameters
        ----------
        graph
            The ``graph`` of an ONNX model.
        ctx
            The context, or the list of them, that holds the parameters.
        opset_version
            The version of ONNX's operators that the model declares.
        """
        symbol, arguments, states = self.from_onnx(graph, opset_version)
        block = SymbolBlock(symbol, [var(name) for name, *_ in self.model_metadata["input_tensor_data"]])
        block.params.load_dict(arguments | states, ctx, cast_dtype=True, dtype_source="saved")
        attributes = symbol.attr_dict()
        for name in arguments:
            if "__lr_mult__" in attributes[name]:  # only constants have one
                block.params[name].grad_req = "null"
        return block
