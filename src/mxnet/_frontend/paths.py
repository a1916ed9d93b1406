"""Makes classes report MXNet's module paths, whichever file defines them. Pickles and clients' files store those."""

from __future__ import annotations

import inspect
import sys
from typing import Any

_files: dict[int, tuple[type, str]] = {}  # by id, since another library's class may be unhashable
_getfile = inspect.getfile


def publish(module: str, *members: Any) -> None:
    """Give classes or functions the path ``module``, which must have each of them under its own name."""
    for member in members:
        is_class = isinstance(member, type)
        if is_class and id(member) not in _files:
            _files[id(member)] = member, sys.modules[member.__module__].__file__ or ""
        first_line = vars(member).get("__firstlineno__")
        member.__module__ = module
        if first_line is not None:  # since Python 3.13, inspect needs it and the assignment above drops it
            member.__firstlineno__ = first_line


def publish_all(namespace: dict[str, Any]) -> None:
    """Publish the classes that ``import *`` takes from a module's ``globals()``, if its package defines them."""
    names = namespace.get("__all__") or [name for name in namespace if not name.startswith("_")]
    classes = [namespace[name] for name in names if isinstance(namespace[name], type)]
    publish(namespace["__name__"], *(each for each in classes if each.__module__.startswith(namespace["__package__"])))


def _defining_file(object: Any) -> str:
    """``inspect.getfile``, which on its own looks for a class in the file of its ``__module__`` alone."""
    return _files[id(object)][1] if id(object) in _files else _getfile(object)


inspect.getfile = _defining_file
