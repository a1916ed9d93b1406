"""Files of arrays and of optimizer states: their values, and BatchNorm's statistics among them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

import mxnet as mx
from mxnet._core import dtypes
from mxnet._core.graph.ir import nodes_of
from mxnet.optimizer import state_file
from regluon.inspection.findings import Findings, Listing

_STATISTIC = re.compile(r"(?:running|moving)_(mean|var)$")


def _graph_beside(params: Path) -> mx.sym.Symbol | None:
    """A checkpoint's graph, which tells BatchNorm's statistics whatever their names."""
    try:
        return mx.sym.load(params.with_name(re.sub(r"-\d+\.params$", "-symbol.json", params.name)))
    except mx.MXNetError:
        return None


def _statistics_of(graph: mx.sym.Symbol | None) -> dict[str, str]:
    return {
        value.node.name: match[1]
        for node in (nodes_of(graph._outputs) if graph is not None else ())
        for name, value in zip(node.input_names, node.inputs, strict=True)
        if (match := _STATISTIC.search(name))
    }


def _listed(arrays: Mapping[str, Any], statistics: Mapping[str, str], findings: Findings) -> Findings:
    rows = []
    for name, array in arrays.items():
        dtype = dtypes.name(array.dtype)
        stored = array if array.stype == "default" else array.data
        values = (stored.astype("float32") if dtype == "bfloat16" else stored).asnumpy()
        finite = values[np.isfinite(values)]
        if values.size < array.size:
            finite = np.append(finite, 0)
        if stored is not array:
            dtype += f" ({array.stype}, {values.size:,} stored)"
        extremes = [f"{float(each):.4g}" for each in (finite.min(), finite.max())] if finite.size else ["", ""]
        rows.append((name, str(array.shape), dtype, *extremes))
        match = _STATISTIC.search(name)
        statistic = statistics.get(name.partition(":")[2] or name, match and match[1])
        faults = {"NaN": np.isnan(values).sum(), "infinite": np.isinf(values).sum()}
        if statistic == "var":
            faults["negative"] = (finite < 0).sum()
        if found := ", ".join(f"{count} {fault}" for fault, count in faults.items() if count):
            what = f"BatchNorm's running {'variance' if statistic == 'var' else 'mean'} " if statistic else ""
            advice = (
                " Set it to finite values, and refresh it with forward passes in training mode." if statistic else ""
            )
            findings.problems.append(f"{what}{name} has {found} of {array.size} values.{advice}")
    findings.listings.append(Listing("Arrays", ("name", "shape", "dtype", "least", "greatest"), rows))
    return findings


def inspect_arrays(path: Path) -> Findings:
    loaded = mx.nd.load(path)
    arrays = loaded if isinstance(loaded, dict) else {str(index): array for index, array in enumerate(loaded)}
    summary = f"{len(arrays):,} arrays with {sum(array.size for array in arrays.values()):,} values"
    return _listed(arrays, _statistics_of(_graph_beside(path)), Findings(summary))


def _flattened(name: str, state: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(state, mx.nd.NDArray):
        yield name, state
    elif isinstance(state, tuple | list):
        for index, part in enumerate(state):
            yield from _flattened(f"{name}.{index}", part)


def inspect_states(path: Path) -> Findings:
    states, optimizer = state_file.load(path)
    summary = f"optimizer states of {len(states):,} parameters"
    if optimizer is not None:
        summary += f", with {type(optimizer).__name__} after {optimizer.num_update:,} updates"
    arrays = dict(pair for key, state in states.items() for pair in _flattened(str(key), state))
    return _listed(arrays, {}, Findings(summary))
