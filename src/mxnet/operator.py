"""Operators written in Python. Register a ``CustomOpProp``, then call ``F.Custom(..., op_type=name)``."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeVar, get_args, get_origin

import numpy as np

from mxnet._core.errors import MXNetError, NotBuiltError
from mxnet._core.ops.custom import REGISTERED
from mxnet._core.registry.operators import OPERATORS, REQUIRED, Attribute
from mxnet.context import Context
from mxnet.ndarray import NDArray

Prop = TypeVar("Prop", bound="type[CustomOpProp]")
Described = tuple[Sequence[Any], ...]  # for the arguments, the outputs and the auxiliary states


class CustomOp:
    """The computation. Both passes run unrecorded, and write their results with ``assign``."""

    def forward(
        self, is_train: bool, req: list[str], in_data: list[NDArray], out_data: list[NDArray], aux: list[NDArray]
    ) -> None:
        """Fill ``out_data``, which starts as zeros."""

    def backward(
        self,
        req: list[str],
        out_grad: list[NDArray],
        in_data: list[NDArray],
        out_data: list[NDArray],
        in_grad: list[NDArray],
        aux: list[NDArray],
    ) -> None:
        """Fill ``in_grad``, which starts as zeros."""

    def assign(self, dst: NDArray, req: str, src: Any) -> None:
        """Store ``src`` as ``req`` asks: not at all, added to ``dst``, or in its place."""
        if req != "null":
            dst[:] = dst + src if req == "add" else src


class CustomOpProp:
    """Describes an operator's inputs and outputs, and makes it. By default there is one of each, alike."""

    def __init__(self, need_top_grad: bool = True) -> None:
        self.need_top_grad_ = need_top_grad

    def list_arguments(self) -> list[str]:
        return ["data"]

    def list_outputs(self) -> list[str]:
        return ["output"]

    def list_auxiliary_states(self) -> list[str]:
        return []

    def infer_shape(self, in_shape: list[list[int]]) -> Described:
        """All shapes, from the arguments' shapes as far as they are known."""
        return in_shape, [in_shape[0]] * len(self.list_outputs()), []

    def infer_type(self, in_type: list[Any]) -> Described:
        """All types. An argument whose type is not known yet has None."""
        first = in_type[0] if in_type else np.float32
        arguments = [first if each is None else each for each in in_type]
        return arguments, [first] * len(self.list_outputs()), [first] * len(self.list_auxiliary_states())

    def infer_storage_type(self, in_stype: list[str]) -> Described:
        """Never asked, since all arrays are dense."""
        return in_stype, ["default"] * len(self.list_outputs()), ["default"] * len(self.list_auxiliary_states())

    def infer_storage_type_backward(
        self,
        ograd_stype: list[str],
        in_stype: list[str],
        out_stype: list[str],
        igrad_stype: list[str],
        aux_stype: list[str],
    ) -> Described:
        """Never asked, since all arrays are dense."""
        stypes = ograd_stype, in_stype, out_stype, igrad_stype, aux_stype
        return tuple(["default"] * len(group) for group in stypes)

    def declare_backward_dependency(self, out_grad: list[int], in_data: list[int], out_data: list[int]) -> list[int]:
        """A hint for saving memory. ``backward`` gets every array, whatever it says."""
        return [*(out_grad if self.need_top_grad_ else ()), *in_data, *out_data]

    def create_operator(self, ctx: Context, in_shapes: list[list[int]], in_dtypes: list[Any]) -> CustomOp:
        return CustomOp()


def register(reg_name: str) -> Callable[[Prop], Prop]:
    """A class decorator that makes a CustomOpProp available as ``op_type=reg_name``."""

    def decorate(prop_class: Prop) -> Prop:
        REGISTERED[reg_name] = prop_class, NDArray
        return prop_class

    return decorate


class OperatorArguments(NamedTuple):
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
    """A built-in operator's inputs and attributes, with what each takes."""
    if op_name not in OPERATORS:
        raise MXNetError(f"There is no operator {op_name!r}.")
    declared = OPERATORS[op_name].declaration
    described = dict.fromkeys(declared.inputs, "NDArray-or-Symbol")
    if declared.variadic:
        described[declared.variadic] = "NDArray-or-Symbol[]"
    described |= {name: _describe(attribute) for name, attribute in declared.attributes.items()}
    return OperatorArguments(len(described), list(described), list(described.values()))


class PythonOp:
    """The interface before ``CustomOp``, which MXNet 1.9.1 has deprecated."""

    def __init__(self, need_top_grad: bool = True) -> None:
        raise NotBuiltError(f"The old operator interface of {type(self).__name__}", "Use CustomOp and CustomOpProp.")


class NumpyOp(PythonOp):
    """See ``PythonOp``."""


class NDArrayOp(PythonOp):
    """See ``PythonOp``."""
