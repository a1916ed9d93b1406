"""Measures each int8 layer against the float layers that it stands for."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

import mxnet as mx
from mxnet._core.graph.compiler import CompiledGraph
from mxnet._core.graph.expansion import expanded
from mxnet._core.graph.ir import Node, Value, nodes_of, post_order
from mxnet._core.graph.quantizing.conversion import ASYMMETRIC
from mxnet._core.graph.quantizing.fusion import FUSED
from mxnet._core.graph.quantizing.pairing import Pair, Pairing
from mxnet._core.graph.quantizing.selection import PRODUCTS
from mxnet.ndarray import NDArray
from regluon.comparison.results import ComparisonError

Known = Mapping[Value, NDArray]


class Net(NamedTuple):
    outputs: list[Value]
    input_names: list[str]
    arrays: dict[str, NDArray]  # the inputs and the parameters


class LayerError(NamedTuple):
    """Errors are root mean squares, relative to that of the float result."""

    name: str  # as exclude_layers takes it
    originals: list[Node]
    accumulated: float
    own: float  # when it gets the float model's inputs, and rounds them
    from_inputs: float  # of the float layer on those rounded inputs
    feeders: list[str]  # the int8 layers that round its inputs, back to the nearest ones with weights


def relative_error(got: NDArray, wanted: NDArray) -> float:
    values, reference = got.asnumpy().astype(np.float64), wanted.asnumpy().astype(np.float64)
    if values.shape != reference.shape:
        return math.inf
    if np.array_equal(values, reference, equal_nan=True):
        return 0.0
    error = float(np.linalg.norm(values - reference) / np.linalg.norm(reference))
    return math.inf if math.isnan(error) else error


def _evaluate(wanted: Sequence[Value], known: Known) -> dict[Value, NDArray]:
    """The ``known`` values, and the ``wanted`` ones computed from them."""
    wanted = [value for value in dict.fromkeys(wanted) if value not in known]
    given = {Node(None, value.name, {}): value for value in known}
    copies = {value: Value(variable) for variable, value in given.items()}
    sources = {value.node for value in known}
    for node in post_order((value.node for value in wanted), within=lambda node: node not in sources):
        copy = Node(node.op, node.name, node.text, [copies[value] for value in node.inputs], node.layer, node.attrs)
        copies.update(zip(node.outputs, copy.outputs, strict=True))
    graph = CompiledGraph([copies[value] for value in wanted])
    results = graph(NDArray, [known[given[variable]] for variable in graph.variables])
    return {**known, **dict(zip(wanted, results, strict=True))}


def _run(net: Net, wanted: Sequence[Value]) -> dict[Value, NDArray]:
    wanted = [*wanted, *net.outputs]
    return _evaluate(wanted, {Value(node): net.arrays[node.name] for node in nodes_of(wanted) if node.op is None})


def _dequantized(coded: Sequence[NDArray]) -> NDArray:
    codes, low, high = coded
    return mx.nd.contrib.dequantize(codes, low, high)


def _result(node: Node, values: Known) -> NDArray:
    data = values[Value(node)]
    return data if data.dtype == np.float32 else _dequantized([values[each] for each in node.outputs])


class Measurement:
    """``layers`` has the errors of the int8 layers in running order, and ``outputs`` those of the model's outputs."""

    def __init__(self, floats: Net, int8: Net) -> None:
        floats, int8 = (net._replace(outputs=expanded(net.outputs)) for net in (floats, int8))
        if len(floats.outputs) != len(int8.outputs):
            counts = f"{len(floats.outputs)} and {len(int8.outputs)}"
            raise ComparisonError(
                f"The float and the int8 model have {counts} outputs. Give the one that was quantized."
            )
        renamed = dict(zip(int8.input_names, floats.input_names, strict=True))
        pairing = Pairing(floats.outputs, int8.outputs, renamed)
        self._twins, pairs = pairing.twins, pairing.pairs
        self._makers = {pair.last: pair for pair in pairs}
        self._uses_of_name = Counter(node.name for node in nodes_of(floats.outputs))

        operands = [value for pair in pairs for value in pair.node.inputs]
        self._int8 = _run(int8, [*operands, *(value for pair in pairs for value in pair.last.outputs)])
        originals = [value for pair in pairs for value in (*self._float_inputs(pair), Value(pair.originals[-1]))]
        self._floats = _run(floats, [*originals, *(self._twins[each] for each in operands if each in self._twins)])
        self._first = pairing.first
        self.layers = [self._measure(pair) for pair in pairs]
        self.outputs = [
            relative_error(self._int8[got], self._floats[wanted])
            for got, wanted in zip(int8.outputs, floats.outputs, strict=True)
        ]

    @staticmethod
    def _float_inputs(pair: Pair) -> list[Value]:
        return [value for node in pair.originals for value in node.inputs if value.node not in pair.originals]

    def _name(self, pair: Pair) -> str:
        """A block that is called twice gives two nodes of one name. Their fused nodes have one each."""
        name = pair.originals[0].name
        is_ambiguous = self._uses_of_name[name] > 1 and pair.node.op_name in FUSED
        return pair.node.name.removeprefix("quantized_") if is_ambiguous else name

    def _feeders(self, pair: Pair) -> list[str]:
        found: dict[Node, str] = {}
        waiting = [pair.node]
        while waiting:
            for value in waiting.pop().inputs:
                if (maker := self._makers.get(value.node)) and maker.node not in found:
                    found[maker.node] = self._name(maker)
                    if maker.node.op_name not in PRODUCTS:
                        waiting.append(maker.node)
        return list(found.values())

    def _measure(self, pair: Pair) -> LayerError:
        result = Value(pair.originals[-1])
        wanted = self._floats[result]
        if not np.isfinite(wanted.asnumpy()).all():
            raise ComparisonError(f"The float model gives NaN or infinity in {self._name(pair)!r}. Check the inputs.")
        fed = {value: self._int8[value] for value in pair.node.inputs}
        rounded: dict[Value, NDArray] = {}
        for value in pair.node.inputs:
            if value.node.op is None or (twin := self._twins.get(value)) is None:
                continue
            if self._int8[value].dtype == self._floats[twin].dtype:
                fed[value] = self._floats[twin]
                continue
            if value.node.op_name == ASYMMETRIC:
                made = _evaluate(value.node.outputs, {value.node.inputs[0]: self._floats[twin]})
                codes, scale, shift = (made[each] for each in value.node.outputs)
                fed.update(zip(value.node.outputs, (codes, scale, shift), strict=True))
                rounded[twin] = (codes.astype("float32") - shift) / scale
                continue
            low, high = (float(self._int8[end].asscalar()) for end in value.node.outputs[1:])
            kind = np.dtype(self._int8[value].dtype).name
            coded = mx.nd.contrib.quantize_v2(self._floats[twin], kind, min_calib_range=low, max_calib_range=high)
            fed.update(zip(value.node.outputs, coded, strict=True))
            rounded[twin] = _dequantized(coded)
        in_float = {each: rounded.get(self._first[each], self._floats[each]) for each in self._float_inputs(pair)}
        return LayerError(
            self._name(pair),
            pair.originals,
            accumulated=relative_error(_result(pair.last, self._int8), wanted),
            own=relative_error(_result(pair.last, _evaluate(pair.last.outputs, fed)), wanted),
            from_inputs=relative_error(_evaluate([result], in_float)[result], wanted),
            feeders=self._feeders(pair),
        )
