"""Describes the built-in operators."""

from __future__ import annotations

from typing import Literal, NamedTuple, get_args, get_origin

from mxnet._core.errors import MXNetError
from mxnet._core.registry.operators import OPERATORS, REQUIRED, Attribute


class OperatorArguments(NamedTuple):
    """What ``get_operator_arguments`` returns.

    Parameters
    ----------
    narg
        The number of inputs and attributes.
    names, types
        The name of each, and a description of what it takes.
    """

    narg: int
    names: list[str]
    types: list[str]


def get_all_registered_operators() -> list[str]:
    """The names and aliases of the built-in operators."""
    return sorted(name for name, operator in OPERATORS.items() if not operator.internal)


def _describe(attribute: Attribute) -> str:
    kind, default = attribute.annotation, attribute.default
    if get_origin(kind) is Literal:
        accepted = f"{{{', '.join(map(repr, sorted(map(str, get_args(kind)))))}}}"
    else:
        accepted = {bool: "boolean", int: "int", float: "float", str: "string"}.get(kind, attribute.parser.expected)
    if default is REQUIRED:
        return f"{accepted}, required"
    return f"{accepted}, optional, default={int(default) if isinstance(default, bool) else default!r}"


def get_operator_arguments(op_name: str) -> OperatorArguments:
    """The inputs and attributes of the built-in operator ``op_name``, with what each takes."""
    if op_name not in OPERATORS:
        raise MXNetError(f"There is no operator {op_name!r}.")
    declared = OPERATORS[op_name].declaration
    described = dict.fromkeys(declared.inputs, "NDArray-or-Symbol")
    if declared.variadic:
        described[declared.variadic] = "NDArray-or-Symbol[]"
    described |= {name: _describe(attribute) for name, attribute in declared.attributes.items()}
    return OperatorArguments(len(described), list(described), list(described.values()))
