"""Hands old code an adapted function where it writes ``np.array``. Other code gets the function itself."""

from __future__ import annotations

import functools
import importlib
import opcode
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from .callers import is_old

Adapter = Callable[..., Any]  # is called with the real function, and then the caller's arguments

# What `np.array` and `from numpy import ...` compile to. Pickle and compiled extensions also look names up, during a
# call and without a frame of their own, and they must find the real function.
_LOOKUPS = frozenset(
    code for name, code in opcode.opmap.items() if name.startswith(("LOAD_", "IMPORT_", "CALL_INTRINSIC"))
)


class _Adapted(functools.partial[Any]):
    """Equal to the real function, since libraries such as pandas look that up in tables."""

    home: tuple[str, str]

    def __eq__(self, other: object) -> bool:
        return other is self or other is self.args[0]

    def __hash__(self) -> int:
        return hash(self.args[0])

    def __repr__(self) -> str:
        return repr(self.args[0])

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self

    def __reduce__(self) -> Any:
        # A pickle must also load where nothing is restored.
        import pkgutil

        return pkgutil.resolve_name, (":".join(self.home),)


class _ByCaller:
    """An attribute of a module's class. The module's own dictionary keeps the real function, or what replaces it."""

    def __init__(self, module: ModuleType, name: str, adapter: Adapter) -> None:
        self.name, self.real = name, getattr(module, name)
        self.adapted = _Adapted(adapter, self.real)
        self.adapted.home = module.__name__, name
        functools.update_wrapper(self.adapted, self.real)

    def __get__(self, module: ModuleType | None, owner: type | None = None) -> Any:
        if module is None:
            return self
        if self.name not in module.__dict__:
            raise AttributeError(self.name)
        value, frame = module.__dict__[self.name], sys._getframe().f_back
        if value is self.real and frame and is_old(frame) and frame.f_code.co_code[frame.f_lasti] in _LOOKUPS:
            return self.adapted
        return value

    def __set__(self, module: ModuleType, value: Any) -> None:
        module.__dict__[self.name] = self.real if value is self.adapted else value

    def __delete__(self, module: ModuleType) -> None:
        del module.__dict__[self.name]


def adapt(module: ModuleType, adapters: dict[str, Adapter]) -> None:
    """Route old code's calls of ``module``'s functions through ``adapters``, which has one per name."""
    members: dict[str, Any] = {name: _ByCaller(module, name, adapter) for name, adapter in adapters.items()}
    # cloudpickle saves modules by name, but knows only their exact class.
    members["__reduce__"] = lambda self: (importlib.import_module, (self.__name__,))
    module.__class__ = type("module", (ModuleType,), members)
