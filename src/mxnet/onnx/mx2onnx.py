"""Exports a symbol and its weights to ONNX."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mxnet import ndarray, symbol
from mxnet._core.export import saving
from mxnet._core.export.preparation import prepare
from mxnet._core.export.sizes import BATCH
from mxnet._core.export.source import ExportError, Source, Weight
from mxnet._core.formats.atomic import FilePath
from mxnet._core.imperative.array import Array, from_values

__all__ = ["export_model", "get_operator_support"]


def get_operator_support(opset_version: int | None = None) -> list[str]:
    """The names of the operators that can be exported, in alphabetical order.

    Parameters
    ----------
    opset_version : int
        The newest opset that the caller can use. Regluon writes 18 or later, so the list is empty below that.
    """
    is_written = opset_version is None or opset_version >= 18
    return sorted(saving.exporter("onnx").supported_operators()) if is_written else []


def _weights(graph: symbol.Symbol, params: Any) -> dict[str, Weight]:
    if isinstance(params, str | os.PathLike):
        params = ndarray.load(os.fspath(params)) or {}
    groups = params if isinstance(params, list | tuple) else [params]
    if not all(isinstance(group, Mapping) for group in groups):
        raise ValueError(
            "params must be the path of a file of named arrays, a dict of them, or [arg_params, aux_params], "
            f"got {type(params).__name__}."
        )
    states, weights = set(graph.list_auxiliary_states()), {}
    for key, array in (item for group in groups for item in group.items()):
        name = re.sub("^(arg|aux):", "", key)
        array = array if isinstance(array, Array) else ndarray.array(array, dtype=np.asarray(array).dtype)
        weights[name] = Weight(name, array._dense()._t.cpu(), name not in states)
    return weights


def _input_names(graph: symbol.Symbol, weights: Mapping[str, Weight], count: int) -> list[str]:
    names = [name for name in dict.fromkeys(graph.list_inputs()) if name not in weights]
    data = names if len(names) == count else [name for name in names if not name.endswith("label")]
    if len(data) != count:
        raise ExportError(
            f"in_shapes has {count} shapes, but the graph has these inputs beside its params: {', '.join(data)}. "
            "Give a shape for each input, and a value in params for each weight."
        )
    # Gluon numbers its inputs in the order of the call, which the graph may reach in another.
    return (
        sorted(data, key=lambda name: int(name[4:])) if all(re.fullmatch(r"data\d+", each) for each in data) else data
    )


def _drawn(shape: Sequence[int], dtype: Any, seed: int) -> Array:
    generator = np.random.default_rng(seed)
    is_float = np.dtype(dtype).kind == "f"
    return from_values(
        Array, generator.standard_normal(shape) if is_float else generator.integers(0, 2, shape), None, dtype
    )


def _dynamic_axes(shapes: Sequence[Sequence[int]], wanted: Sequence[Sequence[Any]]) -> dict[str | int, dict[int, str]]:
    """Axes go together if they are at one position and equally long, as those of tokens and of their types are."""
    if [len(each) for each in wanted] != [len(each) for each in shapes]:
        raise ExportError(f"dynamic_input_shapes must have the axes of in_shapes, {list(shapes)}, got {list(wanted)}.")
    names = {(0, shapes[0][0]): BATCH} if shapes[0] else {}
    return {
        position: {
            axis: size if isinstance(size, str) else names.setdefault((axis, shape[axis]), f"size{len(names)}")
            for axis, size in enumerate(sizes)
            if size is None or isinstance(size, str) or size < 0
        }
        for position, (shape, sizes) in enumerate(zip(shapes, wanted, strict=True))
    }


def _source(graph: symbol.Symbol, params: Any, shapes: Any, types: Any, dynamic: bool, wanted: Any) -> Source:
    if not shapes or not all(isinstance(shape, Sequence) for shape in shapes):
        raise ValueError(
            f"in_shapes must be a list with the shape of each input, as in [(1, 3, 32, 32)], got {shapes}."
        )
    types = types if isinstance(types, list | tuple) else [types] * len(shapes)
    if len(types) != len(shapes):
        raise ValueError(f"in_types must be one type, or one for each of the {len(shapes)} inputs, got {len(types)}.")
    weights = _weights(graph, params)
    inputs = enumerate(zip(_input_names(graph, weights, len(shapes)), shapes, types, strict=True))
    example = {name: _drawn(shape, dtype, seed)._t.cpu() for seed, (name, shape, dtype) in inputs}
    axes = _dynamic_axes(shapes, wanted or [[None] * len(each) for each in shapes]) if dynamic else None
    return prepare(
        "the graph", graph._outputs, example, weights, dynamic_batch=not dynamic, dynamic_axes=axes, strict=False
    )


def export_model(
    sym: symbol.Symbol | FilePath,
    params: Any,
    in_shapes: Sequence[Sequence[int]] | None = None,
    in_types: Any = np.float32,
    onnx_file_path: FilePath = "model.onnx",
    verbose: bool = False,
    dynamic: bool = False,
    dynamic_input_shapes: Sequence[Sequence[int | str | None]] | None = None,
    run_shape_inference: bool = False,
    input_type: Any = None,
    input_shape: Sequence[Sequence[int]] | None = None,
) -> FilePath:
    """Write a graph and its weights as an ONNX file, verify it in ONNX Runtime, and return its path.

    Loss heads and their labels are dropped. If a layer differs on seeded inputs, or an operator cannot be exported,
    an ``MXNetError`` names it and nothing is written.

    Parameters
    ----------
    sym : Symbol or str
        The graph, or its ``-symbol.json`` file.
    params : dict, list or str
        The arrays by name, ``[arg_params, aux_params]``, or a ``.params`` file.
    in_shapes : list of tuple
        One shape for each input, in the graph's order. Gluon's ``data0``, ``data1`` and so on go by their numbers.
    in_types : numpy.dtype or list of numpy.dtype
        Of all inputs, or of each.
    onnx_file_path : str
        Where to write. Weights past 2 GB go to a second file, whose name ends in ``.data``.
    verbose : bool
        Log what was verified.
    dynamic : bool
        Let ``dynamic_input_shapes`` choose the axes that take any size. Otherwise only the batch does.
    dynamic_input_shapes : list of tuple
        ``in_shapes`` with None, or a name, for each such axis. Left out, it is every axis. An axis of which the graph
        takes one size alone stays fixed.
    run_shape_inference : bool
        Store the shapes of the inner results in the file too.
    input_type, input_shape
        Older names of ``in_types`` and ``in_shapes``.
    """
    if not isinstance(sym, symbol.Symbol | str | os.PathLike):
        raise ValueError(
            f"sym must be a Symbol or its file, got {type(sym).__name__}. For a block, see regluon.export."
        )
    saving.exporter("onnx")
    graph = sym if isinstance(sym, symbol.Symbol) else symbol.load(os.fspath(sym))
    shapes, types = in_shapes if input_shape is None else input_shape, in_types if input_type is None else input_type
    source = _source(graph, params, shapes, types, dynamic, dynamic_input_shapes)
    report = saving.export(source, "onnx", onnx_file_path, inner_shapes=run_shape_inference)
    if verbose:
        logging.info("%s", report)
    return onnx_file_path
