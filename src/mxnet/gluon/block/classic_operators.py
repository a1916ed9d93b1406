"""The classic operators for arrays and symbols of ``mx.np``, so that each of Regluon's own layers is written once.

Such a layer gets ``ClassicOperators`` as its ``F``. Its values keep their class throughout, so its children, its hooks
and a program's subclasses see ``mx.np``, and its arithmetic promotes types.
"""

from __future__ import annotations

import functools
from collections.abc import Callable
from types import ModuleType
from typing import Any

from mxnet import ndarray, symbol
from mxnet._frontend import namespaces
from mxnet._frontend.array_classes import as_classic, as_numpy, call_on_classic, is_numpy, listing_outputs
from mxnet.ndarray.register import array_function
from mxnet.symbol import Symbol
from mxnet.symbol.register import symbol_function


class ClassicOperators:
    """``module``, which is ``mx.nd``, ``mx.sym`` or a part of one, for tensors of the class ``cls``."""

    def __init__(self, module: ModuleType, cls: Any) -> None:
        self._module, self._class = module, cls

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._module, name)
        if name.startswith("__") or name in ("np", "npx"):
            return member
        adapted = vars(self)[name] = self._adapted(name, member)
        return adapted

    def _adapted(self, name: str, member: Any) -> Any:
        if isinstance(member, ModuleType):
            return ClassicOperators(member, self._class)
        if not namespaces.is_generated(member):
            return functools.partial(call_on_classic, member)
        if issubclass(self._class, Symbol):
            return listing_outputs(symbol_function(self._class, name, member.__wrapped__.operator))
        return array_function(self._class, name, member.__wrapped__.operator)

    @staticmethod
    def broadcast_mul(lhs: Any, rhs: Any) -> Any:
        return lhs * rhs  # a loss's weights are often integers or booleans

    def foreach(self, body: Callable[..., Any], *args: Any) -> Any:
        return call_on_classic(self._module.foreach, lambda *step: as_classic(body(*as_numpy(step))), *args)


def _new_operators(cls: type) -> ClassicOperators:
    return ClassicOperators(symbol if issubclass(cls, Symbol) else ndarray, cls)


_for_numpy: Callable[[type], ClassicOperators] = functools.cache(_new_operators)


def operators_of(tensor: Any) -> Any:
    """The classic operators that take ``tensor``: an array or a symbol, of either class."""
    if is_numpy(tensor):
        return _for_numpy(type(tensor))
    return symbol if isinstance(tensor, Symbol) else ndarray


# What `for_both_classes` made, and from what, so that a classic program need not go through it.
CLASSIC_FORMS: dict[object, Callable[..., Any]] = {}


def for_both_classes(hybrid_forward: Callable[..., Any]) -> Callable[..., Any]:
    """Let a ``hybrid_forward`` that is written in classic operators run on ``mx.np`` too."""

    @functools.wraps(hybrid_forward)
    def forward(self: Any, F: Any, /, *args: Any, **params: Any) -> Any:
        takes_numpy = getattr(args[0], "_is_numpy", False) if args else is_numpy([*params.values()])
        if takes_numpy:
            F = _for_numpy(type(args[0] if args else next(filter(is_numpy, params.values()))))
        try:
            return hybrid_forward(self, F, *args, **params)
        except TypeError:
            if any(is_numpy(params[key]) != takes_numpy for key in self._reg_params if key in params):
                raise _other_class(self.name, takes_numpy) from None
            raise

    CLASSIC_FORMS[forward] = hybrid_forward
    return forward


def _other_class(name: str, got_numpy: bool) -> TypeError:
    if got_numpy:
        return TypeError(
            f"'{name}' has classic parameters, but got an mx.np array. Call npx.set_np() before initializing the "
            "network, or convert the input with as_nd_ndarray()."
        )
    return TypeError(f"'{name}' has mx.np parameters, but got a classic NDArray. Convert it with as_np_ndarray().")
