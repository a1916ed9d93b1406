"""What a file of MXNet's holds, and what is wrong with it."""

from __future__ import annotations

from pathlib import Path

import mxnet as mx
from mxnet._core.formats.recordio import MARK
from mxnet._core.formats.signatures import diagnose_format
from regluon.inspection.arrays import inspect_arrays, inspect_states
from regluon.inspection.findings import Findings
from regluon.inspection.graphs import inspect_graph
from regluon.inspection.records import inspect_records


def inspect_file(path: Path) -> Findings:
    """Tells the kind of file by its content, not its name."""
    with open(path, "rb") as file:
        start = file.read(64)
    if start.startswith(b"\x12\x01"):
        return inspect_arrays(path)
    if start.startswith(MARK):
        return inspect_records(path)
    if start.startswith(b"\x80"):
        return inspect_states(path)
    if b"{" in start.translate(None, b" \t\r\n\x00")[:4]:
        return inspect_graph(path)
    cause = diagnose_format(start) or f"it starts with {start[:16]!r}."
    raise mx.MXNetError(f"{path} is no file of arrays, graph, records or optimizer states: {cause}")
