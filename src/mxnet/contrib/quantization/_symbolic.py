"""Quantizes a symbol with its parameters, in one call or in two."""

from __future__ import annotations

import logging
from collections.abc import Mapping, Sequence
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.context import Context, cpu
from mxnet.contrib.quantization import _docs, _steps
from mxnet.contrib.quantization._batches import Arrays, batches_of, named
from mxnet.contrib.quantization._collectors import ranges_from
from mxnet.contrib.quantization._exclusions import Exclusions
from mxnet.contrib.quantization._steps import Options
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

_CPU = cpu()
_MODEL = """
sym
    The float32 graph.
arg_params, aux_params
    Its parameters and its auxiliary states, as dicts of NDArrays by name. They are not changed.
excluded_sym_names
    The names of nodes that stay in float32: their own, or those of fused nodes, such as ``sg_mkldnn_conv_bn_act_0``.
    An unknown name warns.
excluded_op_names
    The names of operators that stay in float32, such as ``FullyConnected``.
"""
_COMMON = "\n".join(
    part.strip("\n") for part in (_MODEL, _docs.CALIB_MODE, _docs.SCHEME, _docs.GRANULARITY, _docs.PLACE)
)
_NAMES = """
data_names, label_names
    The graph's inputs, in the order of a batch's data and labels. Labels that only a loss reads may be missing.
"""


def _checked_params(sym: Symbol, arg_params: Arrays, aux_params: Arrays | None) -> Arrays:
    if not isinstance(sym, Symbol):
        raise ValueError(f"Expected a Symbol, got {type(sym).__name__}. Load a model with mx.model.load_checkpoint.")
    for argument, arrays in (("arg_params", arg_params), ("aux_params", aux_params or {})):
        if not isinstance(arrays, Mapping) or not all(isinstance(each, NDArray) for each in arrays.values()):
            raise ValueError(f"{argument} must be a dict of NDArrays by name, got {arrays!r:.80}.")
    return {**arg_params, **(aux_params or {})}


def _quantize(
    sym: Symbol,
    params: Arrays,
    data_names: Sequence[str],
    label_names: Sequence[str] | None,
    calib_data: Any,
    options: Options,
    fuse: bool,
) -> tuple[Symbol, Arrays, Arrays]:
    batches = None
    if calib_data is not None and options.calibrates:
        inputs = [name for name in sym.list_inputs() if name not in params]
        if isinstance(data_names, str) or not data_names or not set(data_names) <= set(sym.list_inputs()):
            raise ValueError(f"data_names must be a list of the graph's inputs, {inputs}, but is {data_names!r}.")
        batches = (named(batch, calib_data, data_names, label_names or ()) for batch in batches_of(calib_data))
    return _steps.quantize(sym, params, batches, options, fuse)


@fill_doc(common=_COMMON, names=_NAMES, data=_docs.CALIB_DATA)
def quantize_model(
    sym: Symbol,
    arg_params: Arrays,
    aux_params: Arrays,
    data_names: Sequence[str] = ("data",),
    label_names: Sequence[str] | None = ("softmax_label",),
    ctx: Context = _CPU,
    excluded_sym_names: list[str] | None = None,
    excluded_op_names: list[str] | None = None,
    calib_mode: str = "entropy",
    calib_data: Any = None,
    num_calib_examples: int | None = None,
    quantized_dtype: str = "int8",
    quantize_mode: str = "smart",
    quantize_granularity: str = "tensor-wise",
    logger: Any = None,
) -> tuple[Symbol, Arrays, Arrays]:
    """Convert a checkpoint to int8, operator by operator. Returns the new graph, arguments and auxiliary states.

    ``quantize_model_mkldnn`` gives a faster and more accurate model.

    Parameters
    ----------
    {common}
    {names}
    {data}
    """
    exclusions = Exclusions.of_symbol(excluded_sym_names, excluded_op_names)
    scheme = calib_mode, quantized_dtype, quantize_mode, quantize_granularity
    options = Options(ctx, exclusions, *scheme, logger, num_calib_examples)
    params = _checked_params(sym, arg_params, aux_params)
    return _quantize(sym, params, data_names, label_names, calib_data, options, fuse=False)


@fill_doc(common=_COMMON, names=_NAMES, data=_docs.CALIB_DATA)
def quantize_model_mkldnn(
    sym: Symbol,
    arg_params: Arrays,
    aux_params: Arrays,
    data_names: Sequence[str] = ("data",),
    label_names: Sequence[str] | None = ("softmax_label",),
    ctx: Context = _CPU,
    excluded_sym_names: list[str] | None = None,
    excluded_op_names: list[str] | None = None,
    calib_mode: str = "entropy",
    calib_data: Any = None,
    num_calib_examples: int | None = None,
    quantized_dtype: str = "int8",
    quantize_mode: str = "smart",
    quantize_granularity: str = "tensor-wise",
    logger: Any = None,
) -> tuple[Symbol, Arrays, Arrays]:
    """Convert a checkpoint to fused int8 operators. Returns the new graph, arguments and auxiliary states.

    A convolution becomes one node with the BatchNorm, the sum and the activation after it, and a dense layer with its
    activation.

    Parameters
    ----------
    {common}
    {names}
    {data}
    """
    exclusions = Exclusions.of_symbol(excluded_sym_names, excluded_op_names)
    scheme = calib_mode, quantized_dtype, quantize_mode, quantize_granularity
    options = Options(ctx, exclusions, *scheme, logger, num_calib_examples)
    params = _checked_params(sym, arg_params, aux_params)
    return _quantize(sym, params, data_names, label_names, calib_data, options, fuse=True)


@fill_doc(common=_COMMON, collector=_docs.COLLECTOR)
def quantize_graph(
    sym: Symbol,
    arg_params: Arrays,
    aux_params: Arrays,
    ctx: Context = _CPU,
    excluded_sym_names: list[str] | None = None,
    excluded_op_names: list[str] | None = None,
    calib_mode: str = "entropy",
    quantized_dtype: str = "int8",
    quantize_mode: str = "full",
    quantize_granularity: str = "tensor-wise",
    LayerOutputCollector: Any = None,
    logger: Any = None,
) -> tuple[Symbol, Arrays, Arrays, Any]:
    """The first half of ``quantize_model``, for a caller who runs the calibration data through the model.

    Returns the int8 graph without ranges, its arguments, its auxiliary states, and a collector, which is None for
    ``calib_mode='none'``. Give ``collector.collect`` to ``set_monitor_callback(..., monitor_all=True)`` of an executor
    of ``sym``, run that, and call ``calib_graph``.

    Parameters
    ----------
    {common}
    {collector}
    """
    exclusions = Exclusions.of_symbol(excluded_sym_names, excluded_op_names)
    scheme = calib_mode, quantized_dtype, quantize_mode, quantize_granularity
    options = Options(ctx, exclusions, *scheme, logger, collector=LayerOutputCollector)
    params = _checked_params(sym, arg_params, aux_params)
    conversion = _steps.convert(sym, options, params.keys(), params, fuse=False)
    qsym = Symbol(conversion.outputs)
    if not options.calibrates:
        qsym = _steps.finish(qsym, fuse=False)
    return qsym, _steps._quantize_params(qsym, params), aux_params, options.new_collector(conversion.to_calibrate)


def calib_graph(
    qsym: Symbol,
    arg_params: Arrays,
    aux_params: Arrays,
    collector: Any,
    calib_mode: str = "entropy",
    quantized_dtype: str = "int8",
    logger: Any = logging,
) -> tuple[Symbol, Arrays, Arrays]:
    """Write the ranges that a collector found into an int8 graph. Returns it, its arguments and its auxiliary states.

    Parameters
    ----------
    qsym, collector
        What ``quantize_graph`` returned, once the collector has seen the float model's activations.
    arg_params, aux_params
        The parameters and auxiliary states of the float model, or those that ``quantize_graph`` returned.
    calib_mode, quantized_dtype
        The same as ``quantize_graph`` got. ``calib_mode`` cannot be ``'none'``.
    logger
        A ``logging.Logger``, or the module, that is told each threshold at the level DEBUG. None is silent.
    """
    _steps.check_choice("quantized_dtype", quantized_dtype)
    if calib_mode not in ("naive", "entropy", "customize"):
        raise ValueError(f"calib_graph needs the calib_mode 'naive', 'entropy' or 'customize', but got {calib_mode!r}.")
    params = _checked_params(qsym, arg_params, aux_params)
    found = ranges_from(collector, calib_mode, quantized_dtype, logger)
    qsym = _steps.finish(_steps._calibrate_quantized_sym(qsym, found), fuse=False)
    return qsym, _steps._quantize_params(qsym, params), aux_params
