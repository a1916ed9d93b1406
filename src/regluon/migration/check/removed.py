"""What NumPy and Python have removed, judged by the tables that ``regluon run`` restores from."""

from __future__ import annotations

import ast
import builtins
import functools
import importlib.util
import pkgutil
import warnings
from collections.abc import Callable, Iterator

import numpy as np

from regluon.migration.check import installed
from regluon.migration.check.findings import Kind, Level, Occurrence
from regluon.migration.check.uses import Definitions, Role, Use
from regluon.migration.restoring import limits, tables

_RESTORED = Kind(
    Level.NEEDS_RUN,
    "restored",
    "These rely on an older NumPy or Python, and fail under plain `python`.",
    "Start the program with `regluon run train.py`, and notebooks with `regluon run -m jupyterlab`.",
)
_RESTORED_NAMES = {*tables.RENAMED, *tables.REWRITTEN}
# Other classes, such as lxml's and np.dtype, still have methods of these names.
_AMBIGUOUS = ("fromstring", "getchildren", "getiterator", "newbyteorder", "unescape")
_METHODS = {
    name: f"{owner}.{name}"
    for owner, _, name in (path.rpartition(".") for path in sorted(_RESTORED_NAMES))
    if owner in tables.CLASSES and name not in _AMBIGUOUS
}
# The entries of tables.CALLS that show in source: how, and a call that fails if this installation needs them restored.
_CALLS: dict[str, tuple[Callable[[Use], object], Callable[[], object]]] = {
    "binary data": (lambda use: not use.argument("sep", 3), lambda: np.fromstring(b"a", "u1", sep="")),
    "copy=False": (lambda use: use.constant("copy") is False, lambda: np.array([1], copy=False)),
    "generators": (
        lambda use: use.call and use.call.args and isinstance(use.call.args[0], ast.GeneratorExp),
        lambda: np.stack(each for each in ([1],)),  # type: ignore[call-overload]
    ),
    "newshape=": (lambda use: use.argument("newshape"), lambda: _call("numpy.reshape", [1], newshape=1)),
    "interpolation=": (
        lambda use: use.argument("interpolation"),
        lambda: _call("numpy.quantile", [1], 0, interpolation="lower"),
    ),
    "encoding=": (lambda use: use.argument("encoding"), lambda: _call("json.loads", "1", encoding="utf-8")),
}


def _call(path: str, *args: object, **kwargs: object) -> object:
    return pkgutil.resolve_name(path)(*args, **kwargs)


@functools.cache
def _fails(trial: Callable[..., object], *arguments: str) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            trial(*arguments)
        except (AttributeError, ImportError, TypeError, ValueError):
            return True
    return False


def _lacks(path: str) -> bool:
    """Only for names from the tables, so that no module of the project is imported."""
    if path.startswith("numpy."):
        return not installed.look_up(path).found
    return _fails(pkgutil.resolve_name, path) if "." in path else importlib.util.find_spec(path) is None


def _convert_one_element() -> None:
    float(np.ones(1))


def _computes_on_asnumpy(node: ast.expr | None) -> bool:
    """Under plain Python, what ``asnumpy()`` gives converts to a number, but a result of arithmetic on it fails."""
    sides = (node.left, node.right) if isinstance(node, ast.BinOp) else ()
    methods = [each.func.attr for each in sides if isinstance(each, ast.Call) and isinstance(each.func, ast.Attribute)]
    return "asnumpy" in methods or any(map(_computes_on_asnumpy, sides))


def _gone(remedy: str) -> Kind:
    return Kind(Level.CANNOT_RUN, "removed", "These are gone, and `regluon run` does not restore them.", remedy)


def _name_fault(path: str, use: Use, definitions: Definitions) -> tuple[Kind, str] | None:
    parts = path.split(".")
    if parts[0] in definitions.modules and parts[0] != "numpy":
        return None
    for name in (".".join(parts[:end]) for end in range(1, len(parts) + 1)):
        is_module = name in tables.MODULES or name in limits.MODULES
        if is_module and use.role is not Role.IMPORT and "." not in name:
            return None  # its import is the finding
        if (is_module or name in _RESTORED_NAMES or name in limits.NAMES) and _lacks(name):
            remedy = limits.MODULES.get(name) or limits.NAMES.get(name)
            return _gone(remedy) if remedy else _RESTORED, name
    if parts[0] == "numpy" and not (reached := installed.look_up(path)).found:
        return _gone(f"NumPy {np.__version__} lacks it. Use its successor. {limits.OLDER_NUMPY}"), reached.path
    return None


def _call_faults(path: str, use: Use) -> Iterator[str]:
    for habit, (shows, trial) in _CALLS.items():
        if habit in tables.CALLS.get(path, "") and shows(use) and _fails(trial):
            yield f"{use.text} with {habit}"
    converts = path in ("builtins.float", "builtins.int") or path.startswith("math.")
    if converts and _computes_on_asnumpy(use.argument("x", 0)) and _fails(_convert_one_element):
        yield f"{use.text}() of an array"


def removed_uses(use: Use, definitions: Definitions) -> Iterator[Occurrence]:
    """The faults of ``use`` that come from a newer NumPy or Python, unless ``definitions`` has the name."""
    is_guarded = use.guard.covers(ModuleNotFoundError if use.role is Role.IMPORT else AttributeError)
    if use.is_method and use.name in _METHODS and not is_guarded and _lacks(_METHODS[use.name]):
        yield Occurrence(_RESTORED, use.place, f".{use.name}()")
    if len(use.paths) != 1:
        return
    (path,) = use.paths
    if not is_guarded and (fault := _name_fault(path, use, definitions)):
        yield Occurrence(fault[0], use.place, fault[1].replace("numpy.", "np.", 1))
    if use.call and not use.guard.covers(TypeError):
        yield from (Occurrence(_RESTORED, use.place, subject) for subject in _call_faults(path, use))


def exports(module: str) -> list[str] | None:
    """The names that a star import of ``module`` brings under ``regluon run``, or None if they are unknown."""
    names = installed.exports(module)
    old = [name for owner, _, name in (path.rpartition(".") for path in _RESTORED_NAMES) if owner == module]
    return names and [*names, *(name for name in old if name not in (*dir(builtins), "math", "os", "sys", "warnings"))]
