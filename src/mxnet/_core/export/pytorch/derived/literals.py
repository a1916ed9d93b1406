"""Values as Python expressions."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import torch


class NotDerivable(Exception):
    """An operator has no form in plain PyTorch. The message is a clause that says why."""


def is_scalar(value: object) -> bool:
    return value is None or type(value) in (bool, int, float, str, torch.dtype)


def _refuse(value: object) -> str:
    raise NotDerivable(f"it needs a {type(value).__name__}, which cannot be written as code")


def literal(value: Any, other: Callable[[Any], str] = _refuse) -> str:
    """An expression that equals ``value``. ``other`` writes whatever in it is not plain data."""
    if type(value) is float and not math.isfinite(value):
        return f'float("{value}")'
    if type(value) is str and value.isascii() and value.isidentifier():
        return f'"{value}"'
    if is_scalar(value):
        return ascii(value)
    if type(value) is dict:
        return "{" + ", ".join(f"{literal(key, other)}: {literal(item, other)}" for key, item in value.items()) + "}"
    if type(value) in (tuple, list):
        items = ", ".join(literal(item, other) for item in value)
        return f"[{items}]" if type(value) is list else f"({items}{',' * (len(value) == 1)})"
    return other(value)
