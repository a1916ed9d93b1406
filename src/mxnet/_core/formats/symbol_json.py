"""``-symbol.json``: text to plain data and back."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import Any

from mxnet._core.errors import MXNetError

VERSION = 10901
Reference = tuple[int, int]  # the position of a node, and which of its outputs


@dataclass
class StoredNode:
    op: str  # "null" for a variable
    name: str
    attrs: dict[str, str]
    inputs: list[Reference]
    outputs: int = 1
    written: tuple[int, ...] = ()  # the positions of the inputs that are auxiliary states


@dataclass
class StoredGraph:
    nodes: list[StoredNode]
    heads: list[Reference]
    version: int = VERSION


def dumps(graph: StoredGraph) -> str:
    nodes, rows = [], [0]
    for node in graph.nodes:
        fields: dict[str, Any] = {"op": node.op, "name": node.name}
        if node.attrs:
            fields["attrs"] = dict(sorted(node.attrs.items()))
        fields["inputs"] = [[*each, int(position in node.written)] for position, each in enumerate(node.inputs)]
        nodes.append(json.dumps(fields, ensure_ascii=False))  # MXNet's reader knows no \u escapes
        rows.append(rows[-1] + node.outputs)
    rest = {
        "arg_nodes": [position for position, node in enumerate(graph.nodes) if node.op == "null"],
        "node_row_ptr": rows,
        "heads": [[*head, 0] for head in graph.heads],
        "attrs": {"mxnet_version": ["int", graph.version]},
    }
    lines = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in rest.items())
    return '{\n  "nodes": [\n    ' + ",\n    ".join(nodes) + "\n  ],\n" + lines + "\n}"


def loads(text: str, source: str) -> StoredGraph:
    """Read and check a graph. ``source`` names where it came from, for errors."""
    try:
        return _read(json.loads(text.removeprefix("\ufeff"), strict=False))
    except (ValueError, RecursionError) as error:
        raise MXNetError(f"{source} is not a valid symbol file: {error}") from None


def _field(owner: Any, key: str, kind: type, where: str) -> Any:
    value = owner.get(key) if isinstance(owner, dict) else None
    if not isinstance(value, kind):
        raise ValueError(f"{where} has no {key!r} of type {kind.__name__}.")
    return value


def _reference(entry: Any, limit: int, where: str) -> Reference:
    if not (isinstance(entry, list) and len(entry) in (2, 3) and all(type(each) is int for each in entry)):
        raise ValueError(f"{where} has {entry!r:.60} where [node, output, version] is expected.")
    if not 0 <= entry[0] < limit or entry[1] < 0:
        raise ValueError(
            f"{where} reads output {entry[1]} of node {entry[0]}, but only nodes 0 to {limit - 1} come before it: "
            "a bad index or a cycle."
        )
    return entry[0], entry[1]


def _read(document: Any) -> StoredGraph:
    nodes = []
    for position, fields in enumerate(_field(document, "nodes", list, "it")):
        where = f"node {position}"
        op, name = _field(fields, "op", str, where), _field(fields, "name", str, where)
        attrs = {}
        for key in ("param", "attr", "attrs"):  # the spellings of successive versions
            if key in fields:
                attrs.update({name: str(value) for name, value in _field(fields, key, dict, where).items()})
        inputs = [_reference(entry, position, f"{where} ({name!r})") for entry in _field(fields, "inputs", list, where)]
        nodes.append(StoredNode(op, name, attrs, inputs))
    heads = [_reference(entry, len(nodes), "a head") for entry in _field(document, "heads", list, "it")]
    for position, slot in (*heads, *(reference for node in nodes for reference in node.inputs)):
        nodes[position].outputs = max(nodes[position].outputs, slot + 1)
    match document.get("attrs"):
        case {"mxnet_version": ["int", int(version)]}:
            return StoredGraph(nodes, heads, version)
    return StoredGraph(nodes, heads, 800)  # versions began to be written after 0.8
