"""``-symbol.json``: text to plain data and back."""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from mxnet._core.errors import MXNetError
from mxnet._core.formats.signatures import diagnose_format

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
    notes: tuple[str, ...] = ()  # the attributes that are the user's own, where the file keeps them apart
    subgraphs: list[StoredGraph] = field(default_factory=list)


@dataclass
class StoredGraph:
    nodes: list[StoredNode]
    heads: list[Reference]
    version: int = VERSION
    numpy_shapes: bool = False  # whether it was saved under np_shape, where 0 is a size and -1 is unknown


def dumps(graph: StoredGraph) -> str:
    """One line per node. Text is not escaped, because MXNet's reader knows no escapes for it."""
    marks = {"is_np_shape": ["int", 1]} if graph.numpy_shapes else {}
    document = _document(graph) | {"attrs": marks | {"mxnet_version": ["int", graph.version]}}
    nodes = ",\n    ".join(json.dumps(node, ensure_ascii=False) for node in document.pop("nodes"))
    rest = ",\n".join(f'  "{key}": {json.dumps(value)}' for key, value in document.items())
    return f'{{\n  "nodes": [\n    {nodes}\n  ],\n{rest}\n}}'


def _document(graph: StoredGraph) -> dict[str, Any]:
    nodes, rows = [], [0]
    for node in graph.nodes:
        fields: dict[str, Any] = {"op": node.op, "name": node.name}
        if node.attrs:
            fields["attrs"] = dict(sorted(node.attrs.items()))
        fields["inputs"] = [[*each, int(position in node.written)] for position, each in enumerate(node.inputs)]
        if node.subgraphs:
            fields["subgraphs"] = list(map(_document, node.subgraphs))
        nodes.append(fields)
        rows.append(rows[-1] + node.outputs)
    variables = [position for position, node in enumerate(graph.nodes) if node.op == "null"]
    return {"nodes": nodes, "arg_nodes": variables, "node_row_ptr": rows, "heads": [[*head, 0] for head in graph.heads]}


def read_file(path: str) -> StoredGraph:
    try:
        with open(path, "rb") as file:
            start = file.peek(256)[:256]
            if not start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"{", b"[")) and (cause := diagnose_format(start)):
                raise invalid(path, cause)
            return loads(file.read(), path)
    except OSError as error:
        raise MXNetError(f"Cannot load {path}: {error.strerror}.") from error


def loads(text: str | bytes, source: str) -> StoredGraph:
    """Read and check a graph. ``source`` names where it came from, for errors."""
    try:
        document = json.loads(text.removeprefix("\ufeff") if isinstance(text, str) else text, strict=False)
        if not isinstance(document, dict):
            raise ValueError("it is not a JSON object.")
        return _read(document)
    except UnicodeDecodeError as error:
        raise invalid(source, f"byte {error.start} is not UTF-8. Save it in that encoding.") from None
    except json.JSONDecodeError as error:
        raise invalid(source, f"its JSON is cut short or damaged ({error}).") from None
    except (ValueError, RecursionError) as error:
        raise invalid(source, error) from None


def invalid(source: str, cause: object) -> MXNetError:
    return MXNetError(f"{source} is not a valid symbol file: {cause}")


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


def _read(document: Any, unstated_version: int = 800) -> StoredGraph:
    nodes = []
    for position, fields in enumerate(_field(document, "nodes", list, "it")):
        where = f"node {position}"
        op, name = _field(fields, "op", str, where), _field(fields, "name", str, where)
        attrs = {}
        for key in ("param", "attr", "attrs"):  # the spellings of successive versions
            if key in fields:
                attrs.update({name: str(value) for name, value in _field(fields, key, dict, where).items()})
        inputs = [_reference(entry, position, f"{where} ({name!r})") for entry in _field(fields, "inputs", list, where)]
        if op == "null" and inputs:
            raise ValueError(f"{where} ({name!r}) is a variable, but has inputs.")
        nodes.append(
            StoredNode(op, name, attrs, inputs, notes=tuple(fields.get("attr", ()) if "param" in fields else ()))
        )
        if "subgraphs" in fields:  # they state no version, and came after the last change of meaning
            nodes[-1].subgraphs = [_read(each, VERSION) for each in _field(fields, "subgraphs", list, where)]
    heads = [_reference(entry, len(nodes), "a head") for entry in _field(document, "heads", list, "it")]
    for position, slot in (*heads, *(reference for node in nodes for reference in node.inputs)):
        nodes[position].outputs = max(nodes[position].outputs, slot + 1)
    match document.get("attrs"):
        case {"mxnet_version": ["int", int(version)], **marks}:
            return StoredGraph(nodes, heads, version, marks.get("is_np_shape") == ["int", 1])
    return StoredGraph(nodes, heads, unstated_version)
