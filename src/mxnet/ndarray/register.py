"""Makes the ``mx.nd`` function of an operator."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mxnet._core.imperative.array import Array
from mxnet._core.imperative.eager import invoke, prepare
from mxnet._core.registry.operators import Operator
from mxnet._frontend import namespaces
from mxnet.base import _Null


def array_function(cls: type[Array], name: str, operator: Operator) -> Callable[..., Any]:
    def function(*args: Any, **kwargs: Any) -> Any:
        declared = operator.declaration
        inputs = list(args)
        if declared.variadic:
            if any(isinstance(value, Array) for key, value in kwargs.items() if key != "out"):
                inputs += _named_inputs(operator, kwargs, len(inputs))
            if "num_args" in declared.attributes:
                kwargs.setdefault("num_args", len(inputs))
        elif len(args) > len(declared.inputs):
            del inputs[len(declared.inputs) :]
            namespaces.name_positionals(operator, args[len(inputs) :], kwargs, "out", "name")
        elif kwargs:
            inputs += [kwargs.pop(key, None) for key in declared.inputs[len(args) :]]
        for value in inputs:
            if type(value) is not cls:
                inputs = _only_arrays(cls, operator, inputs)
                break
        out = None
        if kwargs:
            out = kwargs.pop("out", None)
            kwargs = {key: value for key, value in kwargs.items() if value is not _Null and key != "name"}
            if operator.open_shape is True and isinstance(out, Array):  # a draw or a constant that fills `out`
                kwargs = {"shape": tuple(out._stored.shape), "dtype": out._stored.dtype, **kwargs}
        return invoke(cls, prepare(operator, kwargs), inputs, out)

    return namespaces.label(function, name, operator, ("out", "name"))


def _named_inputs(operator: Operator, kwargs: dict[str, Any], positional: int) -> list[Array]:
    named = {key: kwargs.pop(key) for key in list(kwargs) if key != "out" and isinstance(kwargs[key], Array)}
    if operator.inputs is None:
        return list(named.values())
    attrs = operator.parse({key: value for key, value in kwargs.items() if key not in ("out", "name")})
    names = operator.inputs(attrs)[positional:]
    if named.keys() != set(names):
        raise TypeError(f"{operator.name} expects the inputs {', '.join(names)}, got {', '.join(named)}.")
    return [named[key] for key in names]


def _only_arrays(cls: type[Array], operator: Operator, inputs: list[Any]) -> list[Array]:
    names = operator.declaration.inputs
    for position, value in enumerate(inputs):
        which = names[position] if position < len(names) else f"input {position}"
        if isinstance(value, Array) and value._is_numpy != cls._is_numpy:
            raise namespaces.mixed_classes(operator, which, cls._is_numpy)
        if value is not None and not isinstance(value, Array):
            kind, maker = ("mx.np array", "mx.np.array()") if cls._is_numpy else ("NDArray", "mx.nd.array()")
            raise AssertionError(
                f"{operator.name}: {which} must be an {kind}, got {type(value).__name__}. Use {maker}."
            )
    return [value for value in inputs if value is not None]
