"""The stored form of recordings: a file per topic, and in it a line of JSON per case."""

from __future__ import annotations

import base64
import functools
import json
import os
from dataclasses import dataclass
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent / "recordings"


@dataclass(frozen=True)
class Raised:
    """An exception, as the names of its type and of that type's bases."""

    types: tuple[str, ...]

    @classmethod
    def of(cls, error):
        return cls(tuple(kind.__name__ for kind in type(error).__mro__[:-2]))


def plain(value):
    """Copy a result into dicts, lists, NumPy arrays and Python scalars."""
    if hasattr(value, "asnumpy"):
        return value.asnumpy()
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return value.copy()
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if value is None or isinstance(value, bool | int | float | str | Raised):
        return value
    raise TypeError(f"A result holds arrays, numbers, strings, lists and dicts, but this one has {value!r}.")


def _encode(value):
    if isinstance(value, Raised):
        return {"$raised": value.types}
    return {"$array": [value.dtype.str, value.shape, base64.b64encode(value.tobytes()).decode()]}


def _decode(fields):
    if "$raised" in fields:
        return Raised(tuple(fields["$raised"]))
    if "$array" in fields:
        dtype, shape, data = fields["$array"]
        return np.frombuffer(base64.b64decode(data), dtype).reshape(shape)
    return fields


def to_line(entry):
    return json.dumps(entry, default=_encode, separators=(",", ":")) + "\n"


def from_line(line):
    return json.loads(line, object_hook=_decode)


def read(topic):
    """The entries of a topic such as ``ops/reductions``, by the name of their case."""
    path = FOLDER / f"{topic}.jsonl"
    entries = map(from_line, path.read_text().splitlines()) if path.exists() else ()
    return {entry["case"]: entry for entry in entries}


def write(topic, entries):
    path = FOLDER / f"{topic}.jsonl"
    if not entries:
        path.unlink(missing_ok=True)
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".partial")
    draft.write_text("".join(map(to_line, entries)))
    os.replace(draft, path)


def is_current(entry, case):
    """Whether the entry was recorded from the case as it now stands.

    A stamp is a digest of the case's text, then checksums of its inputs, whose last bits may vary with NumPy's build.
    """
    if entry is None:
        return False
    (digest, *sums), (recorded_digest, *recorded_sums) = case.stamp, entry["stamp"]
    return digest == recorded_digest and np.allclose(sums, recorded_sums, rtol=1e-6, atol=1e-6)


_read_once = functools.cache(read)


def recorded(case):
    """What MXNet 1.9.1 gave for a case."""
    entry = _read_once(case.topic).get(case.name)
    if not is_current(entry, case):
        raise AssertionError(
            f"The recording of {case.name} is {'missing' if entry is None else 'stale'}. "
            f"With MXNet 1.9.1 (see tests/oracle/README.md), run: python tests/oracle/record.py {case.topic}"
        )
    return entry["result"]
