"""The helpers in ``mxnet.base`` for defining classes and writing their docstrings."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any


def with_metaclass(meta: type, *bases: type) -> Any:
    """A base for a class statement, which gives the class the metaclass ``meta`` and the real ``*bases``."""

    class Forwarding(type):
        def __new__(cls, name: str, _: tuple[type, ...], namespace: dict[str, Any]) -> Any:
            return meta(name, bases, namespace)

    return type.__new__(Forwarding, "Forward", (), {})


class _ClassProperty:
    def __init__(self, read: Any, write: Any = None) -> None:
        self._read, self._write = read, write

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self._read.__get__(None, owner or type(instance))()

    def __set__(self, instance: object, value: Any) -> None:
        if self._write is None:
            raise AttributeError(f"{type(instance).__name__}.{self._read.__name__} has no setter.")
        self._write.__get__(None, type(instance))(value)

    def setter(self, func: Any) -> _ClassProperty:
        self._write = _on_class(func)
        return self


def _on_class(function: Any) -> Any:
    return function if isinstance(function, classmethod | staticmethod) else classmethod(function)


def classproperty(func: Callable[..., Any]) -> Any:
    """A decorator like ``property``, whose ``func`` gets the class. Its ``setter`` serves writes through instances."""
    return _ClassProperty(_on_class(func))


def build_param_doc(
    arg_names: Sequence[str], arg_types: Sequence[str], arg_descs: Sequence[str], remove_dup: bool = True
) -> str:
    """The section on parameters for a docstring in NumPy's style. ``num_args`` is left out.

    Parameters
    ----------
    arg_names, arg_types, arg_descs
        Each parameter's name, type and explanation. An explanation may be empty.
    remove_dup
        Whether only the first parameter of each name is listed.
    """
    names = list(arg_names)
    entries = [
        f"{name} : {kind}" + (f"\n    {text}" if text else "")
        for position, (name, kind, text) in enumerate(zip(names, arg_types, arg_descs, strict=False))
        if name != "num_args" and not (remove_dup and name in names[:position])
    ]
    return "\n".join(["Parameters", "-" * 10, *(entries or [""]), ""])


def add_fileline_to_docstring(module: ModuleType | type, incursive: bool = True) -> None:
    """Append ``From:file:line`` to the docstring of each function of ``module`` that has one.

    With ``incursive``, the methods of its classes get it too.
    """
    for _, member in inspect.getmembers(module):
        function = getattr(member, "__func__", member)
        if inspect.isfunction(function) and function.__doc__:
            code = function.__code__
            function.__doc__ += f"\n\nFrom:{code.co_filename}:{code.co_firstlineno}"
        elif incursive and inspect.isclass(member):
            add_fileline_to_docstring(member, incursive=False)
