"""Puts the operators' functions into ``mx.nd``, ``mx.sym`` and their sub-modules, and binds their arguments."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Iterator
from typing import Any

from mxnet._core.ops import load_families
from mxnet._core.registry.operators import OPERATORS, REQUIRED, Operator
from mxnet.base import _Null

load_families()

_PREFIXES = ("contrib", "linalg", "image", "sparse", "random")

_PARAMETERS = "\n\nParameters\n----------\n"
_ARRAY_TRAILING = {
    "out": "out : NDArray or list of NDArray\n    Where to write the result: an array per output. None makes new ones.",
    "name": "name : str\n    Has no effect on arrays. It lets one call serve for symbols too.",
}
_SYMBOL_TRAILING = {
    "name": "name : str\n    The node's name, which prefixes the variables for missing inputs. None makes one up.",
    "attr": "attr : dict of str to str\n    Further attributes to store on the node, such as ``lr_mult``.",
    "out": "out : None\n    Must be None, since a symbol cannot be written to.",
}


def location(spelling: str) -> tuple[str, str]:
    """The sub-module that an operator's name puts it in, and its name there."""
    for prefix in _PREFIXES:
        if spelling.startswith(f"_{prefix}_") and (prefix != "random" or spelling.endswith("_like")):
            return prefix, spelling.removeprefix(f"_{prefix}_")
    return "_internal" if spelling.startswith("_") else "op", spelling


@functools.cache
def _by_module() -> dict[str, dict[str, Operator]]:
    modules: dict[str, dict[str, Operator]] = {}
    for spelling, operator in OPERATORS.items():
        if not operator.internal and operator.family == "classic":
            module, name = location(spelling)
            modules.setdefault(module, {})[name] = operator
    return modules


def members(module: str) -> dict[str, Operator]:
    return _by_module().get(module, {})


def methods() -> Iterator[tuple[str, Operator]]:
    for operator in dict.fromkeys(OPERATORS.values()):
        for name in operator.methods:
            yield name, operator


class _Signature:
    """Stands as a function's ``__wrapped__``, so that its signature is worked out only when somebody asks."""

    def __init__(self, operator: Operator, trailing: tuple[str, ...]) -> None:
        self.operator, self.trailing = operator, trailing

    def __call__(self) -> None:
        raise TypeError("This object only describes a signature.")

    @property
    def __signature__(self) -> inspect.Signature:
        declared, parameter = self.operator.declaration, inspect.Parameter
        parameters = [parameter(name, parameter.POSITIONAL_OR_KEYWORD, default=None) for name in declared.inputs]
        kind: Any = parameter.POSITIONAL_OR_KEYWORD
        if declared.variadic:
            parameters.append(parameter(declared.variadic, parameter.VAR_POSITIONAL))
            kind = parameter.KEYWORD_ONLY
        for name, attribute in declared.attributes.items():
            parameters.append(
                parameter(name, kind, default=_Null if attribute.default is REQUIRED else attribute.default)
            )
        parameters += [parameter(name, kind, default=None) for name in self.trailing]
        return inspect.Signature([*parameters, parameter("kwargs", parameter.VAR_KEYWORD)])


@functools.cache
def _with_trailing(doc: str, trailing: tuple[str, ...]) -> str:
    """An operator's docstring, with the front end's own parameters after its inputs and attributes."""
    meaning, _, sections = inspect.cleandoc(doc).partition(_PARAMETERS)
    entries, gap, later = sections.partition("\n\n")
    texts = _SYMBOL_TRAILING if "attr" in trailing else _ARRAY_TRAILING
    return meaning + _PARAMETERS + "\n".join([*entries.splitlines(), *map(texts.__getitem__, trailing)]) + gap + later


def label(function: Any, name: str, operator: Operator, trailing: tuple[str, ...]) -> Callable[..., Any]:
    function.__name__ = function.__qualname__ = name
    function.__doc__ = _with_trailing(operator.function.__doc__ or "", trailing)
    function.__wrapped__ = _Signature(operator, trailing)
    return function


def is_generated(function: object) -> bool:
    return isinstance(getattr(function, "__wrapped__", None), _Signature)


def fill(namespace: dict[str, Any], make: Callable[[str, Operator], Callable[..., Any]]) -> list[str]:
    """Add a module's operators to its globals, beside what it defines itself, and return their names."""
    operators = members(namespace["__name__"].rpartition(".")[2])
    for name, operator in operators.items():
        if name not in namespace:
            namespace[name] = make(name, operator)
            namespace[name].__module__ = namespace["__name__"]
    return list(operators)


def name_positionals(operator: Operator, extra: tuple[Any, ...], kwargs: dict[str, Any], *trailing: str) -> None:
    """Move the positional arguments that follow the inputs into ``kwargs``."""
    names = (*operator.declaration.attributes, *trailing)
    if len(extra) > len(names):
        raise TypeError(f"{operator.name} takes at most {len(names)} arguments after its inputs, got {len(extra)}.")
    for name, value in zip(names, extra, strict=False):
        if name in kwargs:
            raise TypeError(f"{operator.name} got two values for {name!r}.")
        kwargs[name] = value


def mixed_classes(operator: Operator, which: str, wants_numpy: bool) -> TypeError:
    """The error for an array or a symbol of the classic interface in NumPy's, or the other way round."""
    if wants_numpy:
        return TypeError(
            f"{operator.name}: {which} must be of mx.np, got a classic one. Convert it with as_np_ndarray()."
        )
    return TypeError(f"{operator.name}: {which} must be classic, got one of mx.np. Convert it with as_nd_ndarray().")
