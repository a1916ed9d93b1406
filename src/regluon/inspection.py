"""What a file of MXNet's holds, and what is wrong with it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import mxnet as mx
from mxnet._core import dtypes
from mxnet._core.formats.lookalikes import lookalike
from mxnet._core.graph.inference import declared_shape
from mxnet._core.graph.ir import auxiliary_states, nodes_of
from mxnet._core.graph.missing import is_missing
from mxnet._core.ops.rules import show
from mxnet.optimizer import state_file

_STATISTIC = re.compile(r"(?:running|moving)_(mean|var)$")
_IMAGE_MARKS = {b"\xff\xd8\xff": "JPEG", b"\x89PNG": "PNG"}


@dataclass
class Listing:
    title: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]


@dataclass
class Findings:
    summary: str
    listings: list[Listing] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def inspect_file(path: Path) -> Findings:
    """Tells the kind of file by its content, not its name."""
    with open(path, "rb") as file:
        start = file.read(64)
    if start.startswith(b"\x12\x01"):
        return _arrays(path)
    if start.startswith(b"\x0a\x23\xd7\xce"):
        return _records(path)
    if start.startswith(b"\x80"):
        return _states(path)
    if b"{" in start.translate(None, b" \t\r\n\x00")[:4]:
        return _graph(path)
    cause = lookalike(start) or f"it starts with {start[:16]!r}."
    raise mx.MXNetError(f"{path} is no file of arrays, graph, records or optimizer states: {cause}")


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
        values = (array.astype("float32") if dtype == "bfloat16" else array).asnumpy()
        finite = values[np.isfinite(values)]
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
            findings.problems.append(f"{what}{name} has {found} of {values.size} values.{advice}")
    findings.listings.append(Listing("Arrays", ("name", "shape", "dtype", "least", "greatest"), rows))
    return findings


def _arrays(path: Path) -> Findings:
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


def _states(path: Path) -> Findings:
    states, optimizer = state_file.load(path)
    summary = f"optimizer states of {len(states):,} parameters"
    if optimizer is not None:
        summary += f", with {type(optimizer).__name__} after {optimizer.num_update:,} updates"
    arrays = dict(pair for key, state in states.items() for pair in _flattened(str(key), state))
    return _listed(arrays, {}, Findings(summary))


def _graph(path: Path) -> Findings:
    graph = mx.sym.load(path)
    nodes = nodes_of(graph._outputs)
    variables, states = [node for node in nodes if node.op is None], auxiliary_states(nodes)
    checkpoints = sorted(
        each for each in path.parent.glob("*.params") if f"{each.name.rpartition('-')[0]}-symbol.json" == path.name
    )
    if checkpoints:
        stored = {str(name).partition(":")[2] or name for name in mx.nd.load(checkpoints[-1]) if isinstance(name, str)}
        inputs, title = (
            [node for node in variables if node.name not in stored],
            f"Inputs (not in {checkpoints[-1].name})",
        )
    else:
        weights = {
            value.node
            for node in nodes
            for name, value in zip(node.input_names, node.inputs, strict=True)
            if name in ("weight", "bias", "gamma", "beta", "parameters")
        }
        inputs, title = [node for node in variables if node not in weights | states], "Inputs (not read as weights)"
    counts = Counter(node.op_name for node in nodes if node.op)
    lacking = {node.op_name: node.name for node in reversed(nodes) if is_missing(node)}
    operators = [(name, str(count), "not built" * (name in lacking)) for name, count in counts.most_common()]
    return Findings(
        f"a graph of {counts.total():,} operators, {len(variables):,} variables and {len(graph):,} outputs",
        [
            Listing(title, ("name", "declared shape"), [(node.name, show(declared_shape(node))) for node in inputs]),
            Listing("Outputs", ("name",), [(name,) for name in graph.list_outputs()]),
            Listing("Operators", ("name", "count", ""), operators),
        ],
        [
            f"The operator {operator} is not built (first at node {node!r}). get_internals() gives the part before it."
            for operator, node in lacking.items()
        ],
    )


def _records(path: Path) -> Findings:
    reader = mx.recordio.MXRecordIO(path, "r")
    count = size = 0
    kinds: Counter[str] = Counter()
    labels: Counter[int] = Counter()
    problems = []
    try:
        while (record := reader.read()) is not None:
            count, size = count + 1, size + len(record)
            kind, values = _content_of(record)
            kinds[kind] += 1
            labels[values] += 1
    except mx.MXNetError as error:
        problems.append(f"Reading stopped after {count:,} records. {error}")
    finally:
        reader.close()
    rows = [(kind, f"{number:,}") for kind, number in kinds.most_common()]
    rows += [(f"with {values} label values", f"{number:,}") for values, number in labels.most_common(5) if values]
    return Findings(f"{count:,} records with {size:,} bytes", [Listing("Records", ("kind", "count"), rows)], problems)


def _content_of(record: bytes) -> tuple[str, int]:
    """The kind of a record, and how many label values its header has."""
    try:
        header, payload = mx.recordio.unpack(record)
    except (mx.MXNetError, ValueError):
        return "other", 0
    kind = next((f"{name} image" for mark, name in _IMAGE_MARKS.items() if payload.startswith(mark)), None)
    return (kind, int(np.size(header.label))) if kind else ("other", 0)
