"""Finds every public class, function, method and property that is built."""

import functools
import importlib
import inspect
import pkgutil

import mxnet
from mxnet._unbuilt import is_placeholder
from tests.oracle.public_names import recorded


def _is_ours(value):
    module = getattr(value, "__module__", None)
    return isinstance(module, str) and module.partition(".")[0] in ("mxnet", "regluon") and not is_placeholder(value)


def _members(cls):
    """Those that it defines, or has from private bases. An override is explained by what it overrides."""
    for name in dir(cls):
        owners = [base for base in cls.__mro__ if name in vars(base)]
        if not name.startswith("_") and len(owners) == 1:
            member = vars(owners[0])[name]
            member = member.fget if isinstance(member, property) else getattr(member, "__func__", member)
            if inspect.isfunction(member) and _is_ours(member):
                yield name, member


@functools.cache
def public_callables():
    """Each one once, under its shortest path."""
    paths = [each.name for each in pkgutil.walk_packages(mxnet.__path__, "mxnet.") if "._" not in each.name]
    found, in_mxnet = {}, {entry["module"]: entry["names"] for entry in recorded()}
    for path in ["mxnet", "regluon", *sorted(paths, key=lambda path: (path.count("."), path))]:
        module = importlib.import_module(path)
        exported = getattr(module, "__all__", dir(module) if hasattr(module, "__path__") else ())
        for name in [*exported, *in_mxnet.get(path, ())]:
            value = getattr(module, name, None)
            if callable(value) and _is_ours(value) and not name.startswith("_"):
                found.setdefault(value, f"{path}.{name}")
    for cls, path in sorted(found.items(), key=lambda item: len(getattr(item[0], "__mro__", ()))):
        for name, member in _members(cls) if inspect.isclass(cls) else ():
            found.setdefault(member, f"{path}.{name}")
    return {path: value for value, path in found.items()}
