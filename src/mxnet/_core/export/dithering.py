"""Estimates how far the outputs of an int8 graph may move when its codes are rounded the other way."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from mxnet._core import tolerance
from mxnet._core.export import ties
from mxnet._core.export.evaluation import evaluate
from mxnet._core.export.judging import Finding, as_numpy
from mxnet._core.export.source import Source
from mxnet._core.graph.ir import Value
from mxnet._core.imperative.array import tensor_from_numpy

_SHARE = 1 / 8  # of the codes move up, and as many down. Far fewer differ in a runtime.


def applies(source: Source) -> bool:
    """Whether the graph has codes, and no other jump that a changed code could cross."""
    rounding = {node for node in source.nodes if ties.gives_codes(source, Value(node))}
    return bool(rounding) and not any(ties.jumps(source, node) for node in source.nodes if node not in rounding)


def _dithered_outputs(source: Source, inputs: Sequence[np.ndarray]) -> list[Tensor]:
    generator = torch.Generator().manual_seed(0)
    values = {Value(node): weight.tensor for node, weight in source.weights.items()}
    values.update(zip(map(Value, source.inputs), map(tensor_from_numpy, inputs), strict=True))
    last_reader = {value: node for node in source.nodes for value in node.inputs if value not in source.outputs}
    for node in source.nodes:
        values.update(zip(node.outputs, evaluate(node, [values[each] for each in node.inputs]), strict=True))
        if ties.gives_codes(source, Value(node)) and (codes := values[Value(node)]).dtype.itemsize == 1:
            draws, limits = torch.rand(codes.shape, generator=generator), torch.iinfo(codes.dtype)
            draws.view(-1)[:1] = float(codes.flatten()[:1].gt(0).any())  # so that even a few codes move
            moved = codes.int() + (draws < _SHARE).int() - (draws > 1 - _SHARE).int()
            values[Value(node)] = moved.clamp(limits.min, limits.max).to(codes.dtype)
        for value in {each for each in node.inputs if last_reader.get(each) is node}:
            del values[value]
    return [values[value] for value in source.outputs]


def findings(
    source: Source, inputs: Sequence[np.ndarray], judged: Sequence[np.ndarray], found: Sequence[np.ndarray]
) -> list[Finding]:
    """Compares the outputs ``found`` with those that were ``judged`` layer by layer."""
    results = []
    for value, moved, right, seen in zip(source.outputs, _dithered_outputs(source, inputs), judged, found, strict=True):
        right = right.astype(np.float64)
        if value.node.op and np.isfinite(right).all():
            scale, move = tolerance.largest(right) or 1.0, tolerance.largest(as_numpy(moved) - right)
            allowance = tolerance.MARGIN * move / scale + tolerance.PRECISIONS["float32"].floor
            results.append(Finding(value, tolerance.largest(seen - right) / scale, allowance))
    return results
