"""Judges an export's results one at a time, by running each operator again on what the export itself fed it.

So an error stays at the size of one layer's rounding, however the layers before it magnified theirs.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mxnet._core import tolerance
from mxnet._core.export import ties
from mxnet._core.export.evaluation import each_result, evaluate
from mxnet._core.export.source import Source
from mxnet._core.graph.ir import Node, Value, post_order
from mxnet._core.imperative.array import tensor_from_numpy, tensor_to_numpy
from mxnet._core.settings import Change

Values = dict[Value, Tensor]


class Finding(NamedTuple):
    """Errors are relative to the result's largest value."""

    value: Value
    error: float = 0.0
    allowance: float = 0.0
    problem: str = ""  # what is wrong, if it is more than numbers
    is_random: bool = False  # so its values could not be judged

    @property
    def differs(self) -> bool:
        return not self.error <= self.allowance


def as_numpy(tensor: Tensor) -> np.ndarray:
    return tensor_to_numpy(tensor.float() if tensor.dtype is torch.bfloat16 else tensor)


def _gap(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Zero where both hold the same infinity or NaN, and infinite where only one does."""
    gap = np.atleast_1d(np.abs(np.subtract(first, second, dtype=np.result_type(first, np.float32))))
    if not math.isfinite(tolerance.largest(gap)):
        alike = (first == second) | (np.isnan(first) & np.isnan(second))
        gap = np.where(alike, 0, np.nan_to_num(gap, nan=np.inf, posinf=np.inf))
    return gap


def _scale(values: np.ndarray) -> float:
    values = values.astype(np.float32) if values.dtype.kind == "b" else values
    size = tolerance.largest(values)
    return (size if math.isfinite(size) else tolerance.largest(values[np.isfinite(values)])) or 1.0


class _Region:
    """The nodes behind one result, back to the values that the export showed."""

    def __init__(self, value: Value, origins: Values) -> None:
        self.value, self.origins = value, origins
        self.nodes = post_order([value.node], lambda node: any(each not in origins for each in node.outputs))

    def replay(self, convert: Callable[[Tensor], Tensor]) -> np.ndarray:
        given = {value: convert(each) if each.is_floating_point() else each for value, each in self.origins.items()}
        return as_numpy(next(each for value, each in each_result(self.nodes, given) if value == self.value))

    def moves(self, expected: np.ndarray, precision: tolerance.Precision) -> Iterator[Any]:
        """How far each element goes in float64, and when the inputs move by a few dozen roundings."""

        def perturbing(sign: int, seed: int) -> Callable[[Tensor], Tensor]:
            generator = np.random.default_rng(seed)

            def convert(tensor: Tensor) -> Tensor:
                moved = tolerance.perturbed(tensor.double().numpy(), precision, sign, generator)
                return torch.as_tensor(moved).to(tensor.dtype)

            return convert

        # An operator that makes or casts an array would mix the types of a longer stretch.
        tries: list[Callable[[Tensor], Tensor]] = [Tensor.double] if len(self.nodes) == 1 else []
        tries += [perturbing(sign, seed) for seed in range(tolerance.PERTURBATIONS) for sign in (1, -1)]
        for convert in tries:
            with Change(kernels="reference" if convert is Tensor.double else "native"):
                result = self.replay(convert)
            if result.shape == expected.shape:
                yield np.nan_to_num(_gap(result, expected), posinf=0)


def _wider_allowances(region: _Region, expected: np.ndarray, precision: tolerance.Precision) -> Iterator[Any]:
    node = region.value.node
    if len(region.nodes) > 1 or not (ties.suppresses(node) or ties.is_exact(node)):
        yield from (tolerance.MARGIN * move for move in region.moves(expected, precision))
    elif ties.suppresses(node):
        for variant in ties.with_rounded_overlaps(node):
            result = evaluate(variant, [region.origins[each] for each in node.inputs])[region.value.slot]
            yield np.where(ties.rows_in_doubt(_gap(as_numpy(result), expected) > 0), np.inf, 0)


def _judge(source: Source, value: Value, seen: np.ndarray, computed: Tensor, origins: Values, finest: str) -> Finding:
    expected = as_numpy(computed)
    if (seen.shape, seen.dtype) != (expected.shape, expected.dtype):
        problem = f"is {seen.dtype} of shape {seen.shape}, and should be {expected.dtype} of shape {expected.shape}"
        return Finding(value, math.inf, problem=problem)
    types = {computed.dtype, *(source.types[each] for each in value.node.inputs)}
    precision = tolerance.coarsest([finest, *(str(each).removeprefix("torch.") for each in types)])
    scale, gap = _scale(expected), _gap(seen, expected)
    floor = precision.floor * scale if computed.is_floating_point() else 0.0
    if ties.gives_codes(source, value):
        floor = 1.0 if computed.dtype.itemsize == 1 else 1 + precision.floor * scale
    if (worst := tolerance.largest(gap)) <= floor:
        return Finding(value, worst / scale, floor / scale)
    region, allowed = _Region(value, origins), np.full(gap.shape, floor)
    if any(node.op and node.op.random for node in region.nodes) and _gap(region.replay(torch.clone), expected).any():
        return Finding(value, is_random=True)
    for more in _wider_allowances(region, expected, precision):
        allowed = np.maximum(allowed, floor + more)
        if (gap <= allowed).all():
            break
    judged = np.isfinite(allowed)
    at = np.argmax(np.where(judged, gap - allowed, -np.inf))
    return Finding(value, gap.flat[at] / scale, allowed.flat[at] / scale) if judged.any() else Finding(value)


class Walk:
    """Goes through the graph in running order, and carries on from each value that the export showed."""

    def __init__(self, source: Source, inputs: Sequence[np.ndarray], visible: Set[Value], finest: str) -> None:
        self.source, self.visible, self.finest = source, visible, finest
        self.values: Values = {Value(node): weight.tensor for node, weight in source.weights.items()}
        self.values.update(zip(map(Value, source.inputs), map(tensor_from_numpy, inputs), strict=True))
        self.origins: dict[Value, Values] = {}  # of each value that the export hid
        self.last_reader = {value: node for node in source.nodes for value in (*node.outputs, *node.inputs)}

    def through(self, nodes: Sequence[Node], seen: Mapping[Value, np.ndarray]) -> Iterator[Finding]:
        """``seen`` has the visible inputs and results of these nodes, from one run."""
        values = self.values
        values.update({value: tensor_from_numpy(each) for value, each in seen.items() if value in values})
        for node in nodes:
            origins: Values = {}
            for value in node.inputs:
                origins.update(self.origins.get(value, {value: values[value]}))
            for value, result in zip(node.outputs, evaluate(node, [values[each] for each in node.inputs]), strict=True):
                if value in self.visible:
                    yield _judge(self.source, value, seen[value], result, origins, self.finest)
                    values[value] = tensor_from_numpy(seen[value]).to(result.dtype)
                else:
                    values[value], self.origins[value] = result, origins
            for value in {*node.inputs, *node.outputs}:
                if self.last_reader[value] is node:
                    del values[value]
                    self.origins.pop(value, None)
