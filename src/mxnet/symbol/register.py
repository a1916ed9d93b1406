"""Makes the ``mx.sym`` function of an operator."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from mxnet._core import dtypes
from mxnet._core.errors import MXNetError, MXTypeError
from mxnet._core.graph.casting import cast_inputs
from mxnet._core.graph.ir import Node, Value
from mxnet._core.imperative.array import Array
from mxnet._core.layers import current_layer
from mxnet._core.modes import thread
from mxnet._core.registry.attributes import to_text
from mxnet._core.registry.operators import NODE_ATTRIBUTES, Operator
from mxnet._frontend import namespaces
from mxnet.attribute import AttrScope
from mxnet.base import _Null
from mxnet.name import NameManager


class SymbolLike(Protocol):
    """A Symbol, whose class is built from this module."""

    _is_numpy: bool

    def __init__(self, outputs: Sequence[Value], /) -> None: ...

    @property
    def _outputs(self) -> Sequence[Value]: ...


def stored_key(key: str) -> str:
    return f"__{key}__" if key in NODE_ATTRIBUTES else key


def attribute_text(attrs: Mapping[str, Any]) -> dict[str, str]:
    """``attrs`` as a node holds them, on top of those of the attribute scope."""
    return {stored_key(key): to_text(value) for key, value in AttrScope.current.get(attrs).items()}


def single_value(symbol: SymbolLike, what: str) -> Value:
    if len(symbol._outputs) != 1:
        raise MXNetError(f"{what} must be one value, got a group of {len(symbol._outputs)}. Pick one by index.")
    return symbol._outputs[0]


def symbol_function(cls: type[SymbolLike], function_name: str, operator: Operator) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> SymbolLike:
        declared = operator.declaration
        count = len(args) if declared.variadic else len(declared.inputs)
        namespaces.name_positionals(operator, args[count:], kwargs, "name", "attr", "out")
        if kwargs.pop("out", None) is not None:
            raise MXNetError(f"{operator.name}: a Symbol cannot be written to, so out= needs NDArrays.")
        name, attr = kwargs.pop("name", None), kwargs.pop("attr", None) or {}
        if "dtype" in declared.attributes and kwargs.get("dtype") is not None:
            with contextlib.suppress(MXTypeError):  # the operator's parser reports it, or takes it as a code
                kwargs["dtype"] = dtypes.name(kwargs["dtype"])  # the one spelling that MXNet reads from a file
        named = {
            key: kwargs.pop(key)
            for key, value in list(kwargs.items())
            if key in declared.inputs or isinstance(value, Array) or hasattr(value, "_outputs")
        }
        positional = list(args[:count])
        for value in (*positional, *named.values()):
            if hasattr(value, "_outputs") and value._is_numpy != cls._is_numpy:
                raise namespaces.mixed_classes(operator, "each input", cls._is_numpy)
            if value is not None and not isinstance(value, cls):
                raise AssertionError(
                    f"{operator.name}: inputs must be Symbols, got {type(value).__name__}. In hybrid_forward, bring "
                    "arrays in as arguments or with self.params.get_constant()."
                )
        if declared.variadic:
            positional = [value for value in positional if value is not None]
        else:
            named = {**dict(zip(declared.inputs, positional, strict=False)), **named}
            positional = []
        named = {key: value for key, value in named.items() if value is not None}
        given = {key: value for key, value in kwargs.items() if value is not _Null}
        if declared.variadic and "num_args" in declared.attributes and (operator.inputs is None or positional or named):
            given.setdefault("num_args", len(positional) + len(named))
        name = NameManager.current.get(name, function_name.lower())
        node = Node(operator, name, attribute_text({**attr, **given}), layer=current_layer())
        if not node.output_names:
            raise node.failure(MXNetError("it has no output, so a graph would never run it. Call it on NDArrays."))
        _connect(node, positional, named)
        if (policy := thread.modes.precision) is not None:
            cast_inputs(node, policy, lambda hint: NameManager.current.get(None, hint))
        return cls(node.outputs)

    return namespaces.label(function, function_name, operator, ("name", "attr", "out"))


def _connect(node: Node, positional: Sequence[SymbolLike], named: dict[str, SymbolLike]) -> None:
    """Give the node its inputs, with a new variable for each that is missing."""
    op = node.op
    assert op is not None
    declared = op.declaration
    if declared.variadic and op.inputs is None:
        positional, named = [*positional, *named.values()], {}
    furthest = max((index + 1 for index, key in enumerate(declared.inputs) if key in named), default=0)
    names = op.input_names(node.attrs, max(furthest, len(positional)))
    # Where attributes drop an input, a later one may be passed in its place.
    spare = [key for key in declared.inputs if key in named and key not in names]
    if spare and len(named) <= len(names) and tuple(named) == declared.inputs[: len(named)]:
        named, spare = dict(zip(names, named.values(), strict=False)), []
    for key in names:
        if spare and key not in named and key in declared.inputs[declared.inputs.index(spare[0]) :]:
            named[key] = named.pop(spare.pop(0))
    if len(positional) > len(names) or named.keys() - set(names[len(positional) :]):
        got = ", ".join([*(f"input {index}" for index in range(len(positional))), *named])
        raise node.failure(MXNetError(f"expected the inputs {', '.join(names)}, got {got}."))
    for key, symbol in zip(names, [*positional, *(named.get(key) for key in names[len(positional) :])], strict=True):
        if symbol is None:
            value = Value(Node(None, f"{node.name}_{key}", node.text, layer=node.layer))
        else:
            value = single_value(symbol, f"The input {key} of {op.name}")
        node.inputs.append(value)
    node.initialize_inputs()
