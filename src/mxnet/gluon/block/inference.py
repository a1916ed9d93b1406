"""Completing the shapes and dtypes of parameters from a block's graph and its inputs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from mxnet import symbol
from mxnet._core.errors import MXNetError
from mxnet.gluon.parameter import Parameter, shapes
from mxnet.gluon.parameter.loading import quoted
from mxnet.gluon.parameter.variable import same_dtype
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol


def _by_variable(graph: Symbol, infer: Callable[..., Any], known: Mapping[str, Any]) -> dict[str, Any]:
    """What a partial inference finds for each variable of ``graph``."""
    of_arguments, _, of_states = infer(**{name: known[name] for name in graph.list_inputs() if name in known})
    found = dict(zip(graph.list_arguments(), of_arguments, strict=True))
    return found | dict(zip(graph.list_auxiliary_states(), of_states, strict=True))


def _fill_shapes(graph: Symbol, inputs: Mapping[str, NDArray], params: Mapping[str, Parameter]) -> None:
    # A variable declares the shape that its parameter had when first traced, and more may be known by now.
    known = {name: tuple(param.shape) for name, param in params.items() if shapes.is_known(param.shape)}
    known |= {name: array.shape for name, array in inputs.items()}
    for name, shape in _by_variable(graph, graph.infer_shape_partial, known).items():
        if name in params and name not in known and shapes.is_known(shape):
            params[name].shape = shape


def infer_shapes(
    graph: Symbol, layer_results: list[Symbol], inputs: Mapping[str, NDArray], params: Mapping[str, Parameter]
) -> None:
    """Complete the shape of each parameter that ``graph`` reads, and of the others where ``layer_results`` tell it."""
    _fill_shapes(graph, inputs, params)
    unknown = {name for name, param in params.items() if not shapes.is_known(param.shape)}
    if unknown and layer_results:
        # Dropped results are never computed, so a fault in them must not stop the network.
        with suppress(MXNetError):
            _fill_shapes(symbol.Group([graph, *layer_results]), inputs, params)
    if needed := [name for name in graph.list_inputs() if name in unknown and not shapes.is_known(params[name].shape)]:
        given = ", ".join(str(array.shape) for array in inputs.values())
        raise ValueError(
            f"The shape of {quoted(needed, 8)} does not follow from inputs of shape {given}. "
            "Give it in full, for a layer with in_units or in_channels."
        )


def infer_dtypes(graph: Symbol, inputs: Mapping[str, NDArray], params: Mapping[str, Parameter]) -> None:
    """Give each parameter that ``graph`` reads the dtype that follows from the inputs'."""
    for name, dtype in variable_dtypes(graph, {name: array.dtype for name, array in inputs.items()}).items():
        if name in params and dtype is not None and not same_dtype(dtype, params[name].dtype):
            params[name].cast(dtype)


def variable_dtypes(graph: Symbol, known: Mapping[str, Any]) -> dict[str, Any]:
    """The dtype of each variable, or ``None`` where it does not follow from ``known`` and the graph."""
    return _by_variable(graph, graph.infer_type_partial, known)
