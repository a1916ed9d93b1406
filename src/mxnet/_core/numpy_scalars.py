"""Lets ``float(loss.asnumpy())`` work. MXNet's reductions have the shape ``(1,)``, which NumPy 2.4 no longer converts.

A subclass would show in ``type(x)``, ``repr`` and pickles, so the conversions of ``numpy.ndarray`` itself are extended,
for the cases where they raise. ``regluon run`` loads this file by its path before anything else is imported, so it
uses the standard library only.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from types import FrameType, FunctionType
from typing import Any

_IMMUTABLE = 1 << 8  # Py_TPFLAGS_IMMUTABLETYPE
_HEAP = 1 << 9  # Py_TPFLAGS_HEAPTYPE
_FIELDS_BEFORE_FLAGS = 19  # of PyTypeObject, after the object's header; each is as wide as a pointer
_REMEDY = "Up to NumPy 2.3, an array of one element converted to a number. Use `regluon run`, or call .item() on it."


def set_class_attribute(cls: type, name: str, value: object) -> None:
    """``setattr``, for a class written in C too. Does nothing where classes are laid out otherwise."""
    if not cls.__flags__ & _IMMUTABLE:
        if cls.__flags__ & _HEAP:  # otherwise this is Python 3.9, in a child process, where nothing lifts the ban
            setattr(cls, name, value)
    elif sys.implementation.name == "cpython":
        import ctypes

        offset = object.__basicsize__ + _FIELDS_BEFORE_FLAGS * ctypes.sizeof(ctypes.c_void_p)
        flags = ctypes.c_ulong.from_address(id(cls) + offset)
        if flags.value == cls.__flags__:
            # Python's own setattr then updates the slots, the subclasses and the caches.
            flags.value &= ~_IMMUTABLE
            try:
                setattr(cls, name, value)
            finally:
                flags.value |= _IMMUTABLE


def _owner(array: Any) -> Any:
    while hasattr(array, "base"):
        array = array.base
    return array


def mark(array: Any) -> Any:
    """Let ``array``, which is on a tensor's memory, and its views convert to numbers when they have one element."""
    _owner(array).from_asnumpy = True
    return array


def _conversion(original: Callable[[Any], Any], number: type, allowed_in: Callable[[FrameType], bool]) -> Any:
    def convert(array: Any) -> Any:
        if array.ndim == 0 or array.size != 1:
            return original(array)
        caller = sys._getframe().f_back
        if hasattr(_owner(array), "from_asnumpy") or (caller is not None and allowed_in(caller)):
            return number(array.item())
        try:
            return original(array)
        except TypeError as error:
            error.add_note(_REMEDY)
            raise

    return convert


def extend_conversions(numpy: Any, allowed_in: Callable[[FrameType], bool] = lambda frame: False) -> None:
    """Convert marked arrays anywhere, and others in the frames that ``allowed_in`` accepts. The first call decides."""
    refuses = tuple(map(int, numpy.__version__.split(".")[:2])) >= (2, 4)
    if refuses and not isinstance(numpy.ndarray.__float__, FunctionType):
        for number in (float, int, complex):
            name = f"__{number.__name__}__"
            set_class_attribute(numpy.ndarray, name, _conversion(getattr(numpy.ndarray, name), number, allowed_in))
