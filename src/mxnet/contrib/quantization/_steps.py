"""The steps that every way to quantize is made of."""

from __future__ import annotations

import itertools
import numbers
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from mxnet import ndarray
from mxnet._core.errors import MXValueError, warn
from mxnet._core.graph.ir import Value, nodes_of
from mxnet._core.graph.quantizing import fusion, ranges, selection
from mxnet._core.graph.quantizing.conversion import Conversion
from mxnet.context import Context
from mxnet.contrib.quantization._batches import Arrays, collect
from mxnet.contrib.quantization._collectors import _LayerHistogramCollector, _LayerOutputMinMaxCollector, ranges_from
from mxnet.contrib.quantization._exclusions import Exclusions
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

_CHOICES = {
    "calib_mode": ("none", "naive", "entropy", "customize"),
    "quantized_dtype": ("int8", "uint8", "auto"),
    "quantize_mode": ("smart", "full"),
    "quantize_granularity": ("tensor-wise", "channel-wise"),
}


def check_choice(argument: str, given: Any) -> None:
    if given not in _CHOICES[argument]:
        raise MXValueError(f"{argument} must be one of {', '.join(map(repr, _CHOICES[argument]))}, but got {given!r}.")


@dataclass
class Options:
    """A caller's arguments, checked."""

    ctx: Context
    exclusions: Exclusions
    calib_mode: str
    quantized_dtype: str
    quantize_mode: str
    quantize_granularity: str
    logger: Any = None
    num_calib_examples: int | None = None
    collector: Any = None

    def __post_init__(self) -> None:
        self.calib_mode = "none" if self.calib_mode is None else self.calib_mode
        for argument in _CHOICES:
            check_choice(argument, getattr(self, argument))
        if not isinstance(self.ctx, Context):
            raise ValueError(f"ctx must be one context, such as mx.cpu(), but got {self.ctx!r}.")
        count = self.num_calib_examples
        if count is not None and not (isinstance(count, numbers.Real) and count > 0):
            raise ValueError(f"num_calib_examples must be a positive number, or None for all, but got {count!r}.")
        if self.calib_mode == "customize" and not hasattr(self.collector, "collect"):
            raise ValueError(
                "calib_mode='customize' needs a LayerOutputCollector, which quantize_net_v2 and quantize_graph take: "
                f"an object with collect(name, array) and min_max_dict. Got {self.collector!r}."
            )
        if self.calib_mode != "customize" and self.collector is not None:
            warn(f"LayerOutputCollector is used with calib_mode='customize' only, and not with {self.calib_mode!r}.")

    @property
    def calibrates(self) -> bool:
        return self.calib_mode != "none"

    @property
    def channel_wise(self) -> bool:
        return self.quantize_granularity == "channel-wise"

    def log(self, message: str) -> None:
        if self.logger:
            self.logger.info(message)

    def new_collector(self, wanted: Collection[Value]) -> Any:
        names = [name for value in wanted for name in ranges.names_of(value)]
        if self.calib_mode == "naive":
            return _LayerOutputMinMaxCollector(self.quantized_dtype, names, self.logger)
        if self.calib_mode == "entropy":
            return _LayerHistogramCollector(include_layer=names, logger=self.logger)
        return self.collector if self.calibrates else None


def convert(
    sym: Symbol, options: Options, parameters: Collection[str], known: Mapping[str, NDArray], fuse: bool
) -> Conversion:
    """The int8 graph without ranges. ``known`` has arrays whose shapes and types the variables will have."""
    if any(map(fusion.is_int8, nodes_of(sym._outputs))):
        raise ValueError("The model is quantized already. Give the float model that it was made from.")
    # Only the fused operators have a scale for each channel.
    outputs = fusion.fused(sym._outputs) if fuse or options.channel_wise else sym._outputs
    outputs = fusion.rebuilt(outputs, lambda node, inputs: inputs if fusion.is_idle(node) else None)
    shapes = {name: array.shape for name, array in known.items()}
    types = {name: array._stored.dtype for name, array in known.items() if name in parameters}
    types |= {name: array._stored.dtype for name, array in known.items() if name not in parameters and _is_index(array)}
    has_data = not known.keys() <= set(parameters)  # else the caller calibrates, or may not
    possible = selection.candidates(outputs, shapes, types, parameters, options.calibrates and has_data)
    chosen = set(possible) - options.exclusions.find(outputs, dropped=filter(fusion.is_idle, nodes_of(sym._outputs)))
    if options.quantize_mode == "smart":
        chosen = selection.worthwhile(outputs, chosen)
    if not chosen:
        warn("No layer is quantized: each is excluded, is not in float32, or has no int8 form.")
    for node in possible:
        options.log(f"{node.name} {'runs in int8' if node in chosen else 'stays in float32'}")
    return Conversion(outputs, chosen, parameters, options.quantized_dtype, options.channel_wise)


def _is_index(array: NDArray) -> bool:
    return array.dtype in (np.int32, np.int64)


def finish(qsym: Symbol, fuse: bool) -> Symbol:
    unsigned = [node for node in nodes_of(qsym._outputs) if node.text.get("out_type") == "uint8"]
    if unseen := [repr(node.inputs[0].name) for node in unsigned if "min_calib_range" not in node.text]:
        warn(
            f"Without calibration, uint8 turns any negative value in {', '.join(unseen)} into 0. "
            "If there may be one, calibrate, or use quantized_dtype='auto'."
        )
    return Symbol(ranges.folded(qsym._outputs, elementwise=fuse))


def quantize(
    sym: Symbol, params: Arrays, batches: Iterator[Arrays] | None, options: Options, fuse: bool
) -> tuple[Symbol, Arrays, Arrays]:
    """The finished int8 graph, its arguments and its auxiliary states."""
    if options.calibrates and batches is None:
        raise ValueError(f"calib_data must be provided when calib_mode={options.calib_mode}.")
    first = next(batches) if batches is not None else {}
    parameters = params.keys() - first.keys()
    conversion = convert(sym, options, parameters, params | first, fuse)
    qsym, wanted = Symbol(conversion.outputs), conversion.to_calibrate
    if batches is not None and options.calibrates and wanted:
        collector = options.new_collector(wanted)
        all_batches = itertools.chain([first], batches)
        count = collect(wanted, params, all_batches, collector, options.num_calib_examples, options.ctx)
        if not count:
            raise ValueError("calib_data has only empty batches. Give examples like those that the model will get.")
        options.log(f"Calibrated {len(wanted)} ranges on {count} examples")
        found = ranges_from(collector, options.calib_mode, options.quantized_dtype, options.logger)
        qsym = _calibrate_quantized_sym(qsym, found)
    qsym = finish(qsym, fuse)
    states = {name: params[name] for name in qsym.list_auxiliary_states() if name in params}
    return qsym, _quantize_params(qsym, params), states


def _quantize_symbol(
    sym: Symbol,
    ctx: Context,
    excluded_symbols: list[str] | None = None,
    excluded_operators: list[str] | None = None,
    offline_params: list[str] | None = None,
    quantized_dtype: str = "int8",
    quantize_mode: str = "smart",
    quantize_granularity: str = "tensor-wise",
) -> tuple[Symbol, list[str]]:
    """The int8 graph without ranges, and the names of the float values to calibrate."""
    exclusions = Exclusions.of_symbol(excluded_symbols, excluded_operators)
    options = Options(ctx, exclusions, "none", quantized_dtype, quantize_mode, quantize_granularity)
    conversion = convert(sym, options, set(offline_params or ()), {}, fuse=False)
    return Symbol(conversion.outputs), [value.name for value in conversion.to_calibrate]


def _number(value: Any) -> float:
    return float(np.asarray(value.asnumpy() if isinstance(value, NDArray) else value).item())


def _calibrate_quantized_sym(qsym: Symbol, th_dict: Mapping[str, Any] | None) -> Symbol:
    """A copy of ``qsym`` with a ``(min, max)`` for each of the float values that ``th_dict`` names."""
    given = {name: (_number(low), _number(high)) for name, (low, high) in (th_dict or {}).items()}
    return Symbol(ranges.calibrated(qsym._outputs, given))


def _quantize_params(qsym: Symbol, params: Mapping[str, NDArray], th_dict: Any = None) -> Arrays:
    """The arguments of ``qsym``, made from the float ones. A weight takes its own range, whatever ``th_dict`` has."""
    result = {}
    for name in qsym.list_arguments():
        original = name if name in params else name.removesuffix("_quantize")
        if original not in params:
            continue
        if original == name:
            result[name] = params[name]
            continue
        weight = params[original].tostype("default")
        largest = float(np.abs(weight.asnumpy()).max(initial=0))
        if not np.isfinite(largest):
            raise ValueError(f"The parameter {original!r} has NaN or infinity, which int8 cannot hold.")
        limit = largest or ranges.STAND_IN_FOR_ZERO
        bound = ndarray.full(1, limit, weight.context)
        coded = ndarray.contrib.quantize(weight, -bound, bound, out_type="int8")
        result.update(zip((name, f"{name}_min", f"{name}_max"), coded, strict=True))
    return result
