"""The conversions to and from ``ctypes`` in ``mxnet.base``, with which programs call C libraries of their own."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np


def c_str(string: str) -> ctypes.c_char_p:
    """A ``char *`` to ``string`` in UTF-8."""
    return ctypes.c_char_p(string.encode())


def c_array(ctype: Any, values: Sequence[Any]) -> Any:
    """A new C array of the type ``ctype``, with a copy of ``values``."""
    return (ctype * len(values))(*values)


def c_str_array(strings: Sequence[str]) -> Any:
    """A C array with a ``char *`` to each of ``strings`` in UTF-8."""
    return c_array(ctypes.c_char_p, [each.encode() for each in strings])


def c_array_buf(ctype: Any, buf: Any) -> Any:
    """A C array of the type ``ctype`` on the memory of ``buf``, such as an ``array.array`` of that type."""
    return (ctype * len(buf)).from_buffer(buf)


def ctypes2buffer(cptr: Any, length: int) -> bytearray:
    """A copy of the ``length`` bytes at ``cptr``, which is a ``POINTER(c_char)``."""
    if not isinstance(cptr, ctypes.POINTER(ctypes.c_char)):
        raise TypeError(f"cptr must be a POINTER(c_char), got {type(cptr).__name__}. Convert it with ctypes.cast().")
    if length < 0 or (length and not cptr):
        raise ValueError(f"Cannot read {length} bytes from {'this' if cptr else 'a null'} pointer.")
    return bytearray(ctypes.string_at(cptr, length))


def ctypes2numpy_shared(cptr: Any, shape: Sequence[int]) -> np.ndarray:
    """A float32 NumPy array of ``shape`` on the memory at ``cptr``, which is a ``POINTER(c_float)``."""
    if not isinstance(cptr, ctypes.POINTER(ctypes.c_float)):
        raise RuntimeError(f"cptr must be a POINTER(c_float), got {type(cptr).__name__}. Use ctypes.cast().")
    return np.ctypeslib.as_array(cptr, tuple(shape))
