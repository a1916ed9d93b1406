"""The names that exported code has for operators, and for what it takes from PyTorch and the standard library."""

from __future__ import annotations

import builtins
import functools
import re
import sys
from types import ModuleType
from typing import Any

import torch

from mxnet._core.export.pytorch.derived.literals import NotDerivable
from mxnet._core.registry.operators import OPERATORS, Operator

_STANDARD = ("ctypes", "enum", "functools", "itertools", "math", "operator", "types", "typing")
IMPORTS = {
    **{name: f"import {name}" for name in (*_STANDARD, "torch")},
    "F": "import torch.nn.functional as F",
}


def _operator_name(operator: Operator) -> str:
    if "<" in operator.function.__qualname__:  # made by a factory, under a name that many share
        name = re.sub(r"^_(contrib|np[ix]?)_", "", operator.name)
        name = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", name).lower()
    else:
        name = operator.function.__name__
    return "np_" * (operator.family == "numpy") + name.strip("_")


@functools.cache
def operator_names() -> dict[Any, str]:
    """By function. Those of an operator with a backward pass of its own are named after it."""
    names: dict[Any, str] = {}
    for operator in OPERATORS.values():
        name = _operator_name(operator)
        names.setdefault(operator.compute, name)
        names.setdefault(operator.function, f"_{name}_forward")
    return names


@functools.cache
def _outside_names() -> dict[int, str]:
    owners = {"": builtins, "torch.": torch, "F.": torch.nn.functional}
    owners |= {f"torch.{name}.": getattr(torch, name) for name in ("special", "linalg", "fft")}
    owners |= {f"{name}.": sys.modules[name] for name in _STANDARD}
    names = {id(owner): prefix[:-1] for prefix, owner in owners.items()}
    members = [(prefix, vars(owner)) for prefix, owner in owners.items()]
    members += [("torch.Tensor.", dict(vars(kind))) for kind in torch.Tensor.__mro__[:-1]]
    for prefix, values in members:
        for name, value in values.items():
            if callable(value) and not name.startswith("_"):
                names.setdefault(id(value), prefix + name)
    return names


def outside_name(value: Any) -> str:
    if id(value) in _outside_names():
        return _outside_names()[id(value)]
    if isinstance(value, ModuleType):
        raise NotDerivable(f"it computes with {value.__name__}")
    raise NotDerivable(f"it needs {getattr(value, '__name__', f'a {type(value).__name__}')}, which PyTorch lacks")
