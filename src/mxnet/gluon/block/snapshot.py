"""``Block.save`` and ``Block.load``: the tree of blocks with its traced graphs, beside a parameter file.

The JSON nests one record per block, keyed by its class and its position in a parents-first walk.
"""

from __future__ import annotations

import itertools
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mxnet import symbol
from mxnet._core.errors import MXNetError
from mxnet._core.formats.atomic import atomic_write
from mxnet._core.formats.signatures import diagnose_format
from mxnet.gluon.block import arguments, variables
from mxnet.gluon.block.protocols import BlockLike
from mxnet.gluon.parameter import Parameter
from mxnet.gluon.parameter.loading import FileName, quoted
from mxnet.symbol import Symbol

Record = dict[str, Any]


def _key(block: BlockLike, positions: Iterator[int]) -> str:
    return f"{type(block).__name__.lower()}{next(positions)}"


def _describe(block: BlockLike, positions: Iterator[int]) -> Record:
    key = _key(block, positions)
    record = {"orig_name": block.name, **block._describe_graph()}
    record["children"] = {child.name: attribute for attribute, child in block._children.items()}
    for child in block._children.values():
        record |= _describe(child, positions)
    return {key: record}


def save(root: BlockLike, prefix: FileName) -> None:
    text = json.dumps(_describe(root, itertools.count()))
    root.save_parameters(f"{os.fspath(prefix)}-model.params")
    with atomic_write(f"{os.fspath(prefix)}-model.json") as file:
        file.write(text.encode())


def _read_records(filename: str) -> Record:
    content = Path(filename).read_bytes()
    try:
        return json.loads(content)
    except (ValueError, RecursionError) as error:
        cause = diagnose_format(content[:256]) if b"{" not in content[:8] else None
        raise ValueError(
            f"Cannot read '{filename}': {cause or f'its JSON is cut short or damaged ({error}).'}"
        ) from None


def _check(record: Any, key: str, filename: str) -> None:
    kinds: dict[str, Any] = {"orig_name": str, "children": dict}
    if isinstance(record, dict) and record.get("hybridized"):
        kinds |= {"inputs": list, "symbol": str, "in_format": list | int, "out_format": list | int}
    for field, kind in kinds.items():
        value = record.get(field) if isinstance(record, dict) else None
        if not isinstance(value, kind) or not _has_valid_items(field, value) or (field == "in_format" and not value):
            raise ValueError(f"Cannot read '{filename}': the record '{key}' has no valid '{field}'. It is damaged.")


def _has_valid_items(field: str, value: Any) -> bool:
    if field.endswith("_format"):
        if isinstance(value, list):
            return all(_has_valid_items(field, each) for each in value)
        return type(value) is int and -1 <= value < 2**31
    return field != "children" or all(isinstance(each, str) for each in value.values())


def _pair(block: BlockLike, parent: Record, positions: Iterator[int], filename: str) -> Iterator[tuple[Any, Record]]:
    key = _key(block, positions)
    if not isinstance(parent, dict) or key not in parent:
        raise KeyError(
            f"'{filename}' has no record '{key}' for the block '{block.name}'. "
            "Build the network as it was built when saved."
        )
    _check(parent[key], key, filename)
    yield block, parent[key]
    for child in block._children.values():
        yield from _pair(child, parent[key], positions, filename)


def _params_by_saved_name(pairs: list[tuple[BlockLike, Record]]) -> dict[str, Parameter]:
    """Automatic names depend on what else a program has built, so they may differ from the saved ones."""
    renamed, unchanged = {}, {}
    for block, record in pairs:
        for name, param in block.params.items():
            if block.prefix and name.startswith(block.prefix):
                renamed[record["orig_name"] + name.removeprefix(block.name)] = param
            else:
                unchanged[name] = param
    return unchanged | renamed


def _array_count(fmt: arguments.Format) -> int:
    return sum(max(code, 1) for code in arguments.leaves(fmt) if code != arguments.NONE)


def _read_graph(record: Record, params: dict[str, Parameter], filename: str) -> tuple[list[Symbol], Symbol]:
    try:
        *inputs, graph = map(symbol.load_json, [*record["inputs"], record["symbol"]])
    except (MXNetError, TypeError) as error:
        raise MXNetError(
            f"Cannot read '{filename}': the graph of '{record['orig_name']}' is damaged. {error}"
        ) from None
    for field, count in (("in_format", len(inputs)), ("out_format", len(graph.list_outputs()))):
        if (described := _array_count(record[field])) != count:
            raise ValueError(
                f"Cannot read '{filename}': the '{field}' of '{record['orig_name']}' describes {described} arrays, "
                f"but its graph has {count}. It is damaged."
            )
    input_names = {variable.name for variable in inputs}
    names = [name for name in graph.list_inputs() if name not in input_names]
    if unknown := [name for name in names if name not in params]:
        raise ValueError(
            f"The graph of '{record['orig_name']}' in '{filename}' reads {quoted(unknown)}, which this network "
            "lacks. Build the network as it was built when saved."
        )
    return inputs, variables.substitute(graph, {name: params[name].var() for name in names})


def load(root: BlockLike, prefix: FileName) -> None:
    filename = f"{os.fspath(prefix)}-model.json"
    pairs = list(_pair(root, _read_records(filename), itertools.count(), filename))
    params = _params_by_saved_name(pairs)
    graphs = [(block, rec, _read_graph(rec, params, filename)) for block, rec in pairs if rec.get("hybridized")]

    # A child's key may be made from its automatic name, and the parameter file uses the keys of that time.
    children_before = [(block, block._children) for block, _ in pairs]
    for block, record in pairs:
        if len(record["children"]) == len(block._children):
            saved_keys = record["children"].values()
            block._children = type(block._children)(zip(saved_keys, block._children.values(), strict=True))
    try:
        root.load_parameters(f"{os.fspath(prefix)}-model.params")
    except Exception:
        for block, children in children_before:
            block._children = children
        raise
    for block, record, graph in graphs:
        block._adopt_graph(graph, record["in_format"], record["out_format"])
