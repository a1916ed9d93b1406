"""Running ``hybrid_forward`` on symbols, and tying the graph's variables to arguments and parameters."""

from __future__ import annotations

import operator
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

from mxnet import symbol
from mxnet._core import layers
from mxnet._core.devices import Context
from mxnet._core.errors import warn
from mxnet._frontend.array_classes import in_class_of, is_numpy
from mxnet.gluon.block import arguments
from mxnet.gluon.block.arguments import Format
from mxnet.gluon.block.protocols import HybridBlockLike
from mxnet.gluon.block.tree import walk
from mxnet.gluon.parameter import Parameter, shapes
from mxnet.gluon.parameter.loading import quoted
from mxnet.symbol import Symbol

# Where one variable of a graph comes from: (True, position among the arguments) or (False, parameter).
Source = tuple[bool, Any]


class Trace(NamedTuple):
    inputs: list[Symbol]
    graph: Symbol
    in_format: Format
    out_format: Format
    # What each layer of incomplete shape returned. A result that the network drops still tells the layer's shape.
    layer_results: list[Symbol]
    gives_numpy: bool


_copies_of, _first = operator.attrgetter("_data"), operator.itemgetter(0)


class Operands(NamedTuple):
    """Gathers a graph's operands without a Python call for each, while every parameter has one copy, on ``ctx``."""

    sources: Sequence[Source]
    ctx: Context
    params: list[Parameter]
    copies: list[Any]  # each one's list of arrays, which is replaced when it moves or is cast
    inputs: list[tuple[int, int]]  # a place among the operands, and one among the arguments

    @staticmethod
    def of(sources: Sequence[Source], ctx: Context) -> Operands | None:
        params, copies, inputs = [], [], []
        for place, (is_input, source) in enumerate(sources):
            if is_input:
                inputs.append((place, source))
                continue
            arrays = source._data or ()
            if len(arrays) != 1 or getattr(source.data, "__func__", None) is not Parameter.data:
                return None
            params.append(source)
            copies.append(arrays)
        return Operands(sources, ctx, params, copies, inputs)

    def serves(self, sources: Sequence[Source], ctx: Context) -> bool:
        is_same_call = sources is self.sources and (ctx is self.ctx or ctx == self.ctx)
        return is_same_call and all(map(operator.is_, map(_copies_of, self.params), self.copies))

    def gather(self, arrays: Sequence[Any]) -> list[Any]:
        found = list(map(_first, self.copies))
        for place, position in self.inputs:
            found.insert(place, arrays[position])
        return found


class _Recorder(threading.local):
    layer_results: list[Symbol] | None = None


_recorder = _Recorder()


def call_on_symbols(block: HybridBlockLike, args: Sequence[Any]) -> Any:
    if layers.running.traced_paths is None:
        with layers.tracing(block):  # or else each new node would search the whole network for its layer's path
            return call_on_symbols(block, args)
    params = block._reg_params
    with block.name_scope():
        result = block.hybrid_forward(symbol, *args, **{key: param.var() for key, param in params.items()})
    if _recorder.layer_results is not None and not all(shapes.is_known(param.shape) for param in params.values()):
        _recorder.layer_results.extend(leaf for leaf in arguments.leaves(result) if isinstance(leaf, Symbol))
    return result


def trace(block: HybridBlockLike, args: Sequence[Any]) -> Trace:
    in_format = arguments.format_of(args, "input")
    given = [leaf for leaf in arguments.present(args) for _ in range(max(arguments.format_of(leaf, "input"), 1))]
    layer_results: list[Symbol] = []
    outer, _recorder.layer_results = _recorder.layer_results, layer_results
    try:
        with layers.tracing(block):
            inputs = [symbol.var("data" if len(given) == 1 else f"data{position}") for position in range(len(given))]
            result = call_on_symbols(block, arguments.nest(map(in_class_of, given, inputs), in_format))
    finally:
        _recorder.layer_results = outer
    out_format = arguments.format_of(result, "output")
    outputs = arguments.present(result)
    if not outputs or not all(isinstance(output, Symbol) for output in outputs):
        raise TypeError(
            f"hybrid_forward of '{block.name}' must return Symbols when it is traced, but returned "
            f"{', '.join(type(output).__name__ for output in outputs) or 'nothing'}. Compute with F instead of mx.nd."
        )
    if len(set(map(is_numpy, outputs))) > 1:
        raise TypeError(
            f"hybrid_forward of '{block.name}' returned both classic and mx.np values. Convert some with "
            "as_np_ndarray() or as_nd_ndarray()."
        )
    return Trace(inputs, symbol.Group(outputs), in_format, out_format, layer_results, is_numpy(outputs))


def parameters_by_name(block: HybridBlockLike) -> dict[str, Parameter]:
    """Every parameter that the block's graph may read, including those made without ``params.get``."""
    assigned = {param.name: param for member in walk(block) for param in member._reg_params.values()}
    params = block.collect_params()
    params.update(assigned)
    return dict(params.items())


def find_sources(
    block: HybridBlockLike, inputs: list[Symbol], graph: Symbol, params: dict[str, Parameter]
) -> list[Source]:
    """The source of each of ``graph.list_inputs()``."""
    positions = {variable.name: position for position, variable in enumerate(inputs)}
    names = graph.list_inputs()
    if ambiguous := [name for name in positions if name in params]:
        raise ValueError(f"In '{block.name}', {quoted(ambiguous)} names an input and a parameter. Rename the latter.")
    if unknown := [name for name in names if name not in positions and name not in params]:
        raise AssertionError(
            f"Unknown input to HybridBlock '{block.name}': {quoted(unknown)}. Pass every operand to each operator, "
            "and register every layer as a child (a plain list does not)."
        )
    used = set(names)
    if idle := [str(position) for name, position in positions.items() if name not in used]:
        warn(f"HybridBlock '{block.name}' does not use its input at position {', '.join(idle)} (counted from 0).")
    if idle := [name for name in params if name not in used]:
        warn(f"HybridBlock '{block.name}' does not use the parameters {quoted(idle, 8)}, so they get no gradient.")
    return [(True, positions[name]) if name in positions else (False, params[name]) for name in names]
