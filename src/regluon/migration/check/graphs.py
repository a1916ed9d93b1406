"""Operators in ``-symbol.json`` files that are not built."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path

import mxnet as mx
from mxnet._core.graph.ir import nodes_of
from mxnet._core.graph.missing import is_missing, needs_its_process
from regluon.migration.check.findings import Kind, Level, Occurrence, Place

_MISSING = Kind(
    Level.CANNOT_RUN,
    "missing-operator",
    "These graphs have operators that are not built in Regluon.",
    "Export the model again without them, or use the part before them, which get_internals() gives.",
)
_INVALID = Kind(Level.CANNOT_RUN, "invalid-graph", "These graphs do not load.", "Export or copy them again.")


def missing_operators(file: Path) -> Iterator[Occurrence]:
    """The faults of the graph in ``file``."""
    text = file.read_text(encoding="utf-8", errors="replace")  # only to find lines
    try:
        nodes = nodes_of(mx.sym.load(file)._outputs)
    except mx.MXNetError as error:
        yield Occurrence(_INVALID, Place(0, 1), str(error).removeprefix(f"{file} is not a valid symbol file: "))
        return
    # A Custom operator is registered by the program that loads the graph.
    missing = [node for node in nodes if is_missing(node) and (node.op_name != "Custom" or needs_its_process(node))]
    for name in {node.op_name for node in missing}:
        first = re.search(rf'"op"\s*:\s*"{re.escape(name)}"', text)
        yield Occurrence(_MISSING, Place(0, text.count("\n", 0, first.start() if first else 0) + 1), name)
