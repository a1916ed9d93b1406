"""Uses of MXNet that raise: names and arguments that are not built, and the C API."""

from __future__ import annotations

import inspect
import re
from collections.abc import Iterator

import mxnet as mx
from mxnet._core.errors import NotBuiltError
from mxnet._unbuilt.advice import advice_for
from regluon.migration.check import installed
from regluon.migration.check.findings import Kind, Level, Occurrence
from regluon.migration.check.uses import Role, Use

_C_API = Kind(
    Level.CANNOT_RUN, "c-api", "These belong to MXNet's C library, which Regluon does not have.", "Use the Python API."
)
_PRIVATE = Kind(
    Level.CANNOT_RUN,
    "private-name",
    "These are private to MXNet, and Regluon does not have them.",
    "Use the public function or class that they serve.",
)
_MISSING = Kind(
    Level.CANNOT_RUN,
    "missing-name",
    "Regluon does not have these names.",
    "They may come from another version, build or fork of MXNet. docs/compatibility.md lists those of 1.9.1.",
)
_C_NAMES = re.compile(r"\.(_LIB|_ctypes|_ffi|_cy[23]|libinfo|check_call|get_last_ffi_error|c2pyerror|c_handle_array)\b")


def _not_built(advice: str) -> Kind:
    return Kind(Level.CANNOT_RUN, "not-built", "These are not built in Regluon.", advice)


def _fault(path: str, use: Use) -> tuple[Kind, str] | None:
    reached = installed.look_up(path)
    subject = re.sub(r"^mxnet\b", "mx", reached.path) if len(use.paths) == 1 else use.text
    if not reached.found:
        if use.guard.covers(ImportError if use.role is Role.IMPORT else AttributeError):
            return None
        return _C_API if _C_NAMES.search(reached.path) else _PRIVATE if "._" in reached.path else _MISSING, subject
    # What is not built can still be imported, and named in isinstance() or as a dtype.
    is_class = inspect.isclass(reached.value)
    is_called = use.role in (Role.CALL, Role.SUBCLASS) or (use.role is Role.PASS and not is_class)
    if is_called and installed.is_unbuilt(reached.value) and not use.guard.covers(NotBuiltError):
        return _C_API if _C_NAMES.search(reached.path) else _not_built(advice_for(reached.path)), subject
    return None


def store_name(use: Use) -> str:
    """The kind of key-value store that ``use`` asks for by a literal, or ""."""
    is_create = use.name == "create" and (use.is_from("mxnet.kv") or use.is_from("mxnet.kvstore"))
    name = use.constant("name", 0) if is_create else use.constant("kvstore", 3 if use.name == "Trainer" else None)
    if use.name == "add_argument" and "kv" in str(use.constant("dest", 0)):
        name = use.constant("default")
    return name if isinstance(name, str) else ""


def _refused_arguments(use: Use) -> Iterator[tuple[NotBuiltError | None, str]]:
    """Built functions refuse some arguments. A trial tells whether this installation still does."""
    if (name := store_name(use)) in ("dist_async", "dist_async_device", "dist_device_async", "horovod", "byteps"):
        yield installed.refusal_of(mx.kv.create, name), f"the kvstore {name!r}"


def unbuilt_uses(use: Use) -> Iterator[Occurrence]:
    """The faults of ``use`` that make MXNet's API raise."""
    if use.is_from("mxnet"):
        faults = [_fault(path, use) for path in sorted(use.paths)]
        if all(faults) and faults[0]:  # a name with several meanings may always have the one that works
            yield Occurrence(faults[0][0], use.place, faults[0][1])
    if use.guard.covers(NotBuiltError):
        return
    if use.is_method and (path := installed.unbuilt_methods().get(use.name)):
        yield Occurrence(_not_built(advice_for(path)), use.place, f".{use.name}()")
    for error, subject in _refused_arguments(use):
        if error:
            yield Occurrence(_not_built(error.args[1]), use.place, subject)
