"""MXNet 1.9.1's public functions and classes. Run this file on the real wheel to record them."""

from __future__ import annotations

import importlib
import inspect
import json
import pkgutil
from pathlib import Path

RECORDING = Path(__file__).parent / "recordings" / "public_names.jsonl"

# Parts of the build, generated stubs, and the insides of what is not built.
_SKIPPED = ("libmxnet", "setup", "register", "ndarray_doc", "mx2onnx", "onnx2mx", "space")
_CLASSES_OF_C = ("ctypes", "_ctypes")


def _is_public(module):
    parts = module.split(".")[1:]
    inside_numpy = any(part.startswith("numpy") for part in parts) and parts not in (["numpy"], ["numpy_extension"])
    return not inside_numpy and not any(part.startswith(("_", "gen_")) or part in _SKIPPED for part in parts)


def _parameters(function):
    """The named parameters, with ``*`` where positions end. Generated operators' are checked by their rows."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return ""
    if getattr(getattr(function, "__code__", None), "co_filename", None) == "<string>":
        return ""
    named = [each for each in parameters if each.name != "self" and each.kind is not each.VAR_KEYWORD]
    words = [
        "*" if each.kind is each.VAR_POSITIONAL else each.name + "=" * (each.default is not each.empty)
        for each in named
    ]
    return " ".join(words)


def _members(cls):
    for name, member in vars(cls).items():
        if not name.startswith("_") and (isinstance(member, property) or inspect.isroutine(member)):
            yield name, "" if isinstance(member, property) else _parameters(getattr(cls, name))


def _walk():
    import mxnet

    modules = ["mxnet", *(each.name for each in pkgutil.walk_packages(mxnet.__path__, "mxnet."))]
    seen = set()
    for path in sorted(filter(_is_public, modules), key=lambda path: (path.count("."), path)):
        names, repeats = {}, []
        for name, value in sorted(vars(importlib.import_module(path)).items()):
            is_own = callable(value) and f"{getattr(value, '__module__', '')}.".startswith(f"{path}.")
            if name.startswith("_") or not is_own or type(value).__module__ in _CLASSES_OF_C:
                continue
            if path == "mxnet.notebook":  # its classes are stand-ins, which exist only where Bokeh is missing
                continue
            if (name, id(value)) in seen:
                repeats.append(name)
                continue
            seen.add((name, id(value)))
            names[name] = _parameters(value)
            if inspect.isclass(value) and not path.startswith("mxnet.numpy"):
                names.update((f"{name}.{member}", parameters) for member, parameters in _members(value))
        yield {"module": path, "names": names, "repeats": repeats}


def recorded():
    """Per module: ``names`` with their parameters, and the ``repeats`` that a shorter path has too."""
    return [json.loads(line) for line in RECORDING.read_text(encoding="utf-8").splitlines()]


if __name__ == "__main__":
    entries = sorted(_walk(), key=lambda entry: entry["module"])
    RECORDING.write_text("".join(json.dumps(entry, separators=(",", ":")) + "\n" for entry in entries))
