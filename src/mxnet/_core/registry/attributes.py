"""Operator attributes: from Python values or MXNet's text form to what the annotation says, and back to text."""

from __future__ import annotations

import ctypes
import functools
import re
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, Literal

import numpy as np
import torch

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError

Attrs = types.SimpleNamespace
Ints = tuple[int, ...]
Floats = tuple[float, ...]
DType = torch.dtype


class Parser(typing.NamedTuple):
    """Reads one kind of attribute. ``read`` raises ValueError or TypeError for anything that is not ``expected``."""

    expected: str
    read: Callable[[Any], Any]


def _read_number(value: Any) -> int | float:
    if isinstance(value, str):
        text = value.strip()
        if text in ("True", "False"):
            return int(text == "True")
        try:
            return int(text.removesuffix("L"))  # Python 2 wrote long integers so
        except ValueError:
            return float(text)
    if isinstance(value, np.ndarray | np.generic):
        value = value.item()
    if not isinstance(value, int | float):
        raise TypeError
    return int(value) if isinstance(value, bool) else value


def _read_int(value: Any) -> int:
    number = _read_number(value)
    if number != int(number) or not -(2**63) <= number < 2**63:
        raise ValueError
    return int(number)


def as_float32(number: float) -> float:
    return ctypes.c_float(number).value


def rounded_for(number: float, dtype: DType) -> float:
    """A ``Scalar`` that MXNet holds as float32. Floating-point data gets it so rounded, and integers get it exactly."""
    return as_float32(number) if dtype.is_floating_point else number


def _read_bool(value: Any) -> bool:
    word = str(value).strip().lower()
    if word not in ("true", "false", "1", "0"):
        raise ValueError
    return word in ("true", "1")


def is_none(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip() == "None")


def _items(value: Any) -> list[Any]:
    if isinstance(value, str):
        text = value.strip()
        if text[:1] + text[-1:] in ("()", "[]"):
            text = text[1:-1]
        text = text.strip().removesuffix(",")
        return re.split(r"\s*,\s*|\s+", text.strip()) if text else []
    if isinstance(value, np.ndarray):
        return value.ravel().tolist()
    return list(value) if isinstance(value, list | tuple | range) else [value]


# A plain `float` attribute is rounded to float32, as MXNet holds it, so that float64 results agree too.
Double = Annotated[float, Parser("a number", lambda value: float(_read_number(value)))]
Scalar = Annotated[float, Parser("a number", _read_number)]  # keeps large integers exact

_SIMPLE = {
    int: Parser("an integer", _read_int),
    float: Parser("a number", lambda value: as_float32(_read_number(value))),
    bool: Parser("True or False", _read_bool),
    str: Parser("text", str),
    torch.dtype: Parser(f"one of {', '.join(dtypes.NAMES.values())}", dtypes.to_torch),
}


@functools.cache
def parser_for(annotation: Any) -> Parser:
    origin, arguments = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        return arguments[1]
    if origin is Literal:
        choices = {str(choice): choice for choice in arguments}
        return Parser(f"one of {', '.join(map(repr, arguments))}", lambda value: choices[str(value)])
    if origin is tuple:
        item = parser_for(arguments[0])
        return Parser(f"a tuple, each item {item.expected}", lambda value: tuple(map(item.read, _items(value))))
    if origin in (typing.Union, types.UnionType):
        (kind,) = (argument for argument in arguments if argument is not type(None))
        inner = parser_for(kind)
        return Parser(f"{inner.expected}, or None", lambda value: None if is_none(value) else inner.read(value))
    return _SIMPLE[annotation]


def read(name: str, parser: Parser, value: Any) -> Any:
    try:
        return parser.read(value)
    except (ValueError, TypeError, KeyError, OverflowError):
        raise MXNetError(f"{name} must be {parser.expected}, got {value!r}.") from None


def to_text(value: Any) -> str:
    """The form that ``-symbol.json`` holds. NumPy's scalars are written as plain numbers."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, np.dtype | torch.dtype | type):
        return dtypes.name(value)
    if isinstance(value, np.ndarray | range):
        value = np.asarray(value).tolist()
    if isinstance(value, list | tuple):
        items = ", ".join(repr(item) if isinstance(item, str) else to_text(item) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    return str(value)
