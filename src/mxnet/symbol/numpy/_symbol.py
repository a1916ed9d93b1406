"""The symbol of an ``mx.np.ndarray``."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as onp

from mxnet._core.registry.operators import OPERATORS
from mxnet.numpy import _dispatch
from mxnet.numpy._methods import NumpyMethods, hide
from mxnet.symbol._methods import OperatorMethods
from mxnet.symbol.register import symbol_function
from mxnet.symbol.symbol import Symbol


class _Symbol(NumpyMethods, Symbol):
    """What stands for an ``mx.np.ndarray`` while a block is traced. ``handle`` is its values in the graph."""

    __slots__ = ()
    _is_numpy = True
    __hash__ = None  # type: ignore[assignment]

    def astype(self, dtype: Any, copy: bool = True) -> Any:
        return _dispatch.call("Cast", self, dtype=dtype)

    def as_np_ndarray(self) -> Any:
        return self

    def as_nd_ndarray(self) -> Symbol:
        return Symbol(self._outputs)


hide(_Symbol, {name for name in vars(OperatorMethods) if not name.startswith("_")})
hide(_Symbol, {"broadcast_like", "expand_dims", "split_v2"})


@functools.cache
def _function(name: str) -> Callable[..., Any]:
    return symbol_function(_Symbol, name.split("_", 2)[-1] if name.startswith("_np") else name, OPERATORS[name])


def _make_node(name: str, inputs: Sequence[Any], attrs: dict[str, Any]) -> Any:
    declared = OPERATORS[name].declaration.attributes
    if "is_int" in declared:  # files hold the number as a float
        scalar = attrs["scalar"]
        is_int = isinstance(scalar, int | onp.integer | onp.bool_)
        attrs = {**attrs, "scalar": int(scalar) if is_int else float(scalar), "is_int": is_int}
    # MXNet's parser does not take the text 'None' for every optional attribute.
    given = {key: value for key, value in attrs.items() if not (value is None and declared[key].default is None)}
    result = _function(name)(*inputs, **given)
    return result if len(result._outputs) == 1 else [_Symbol([value]) for value in result._outputs]


_dispatch.serve_symbols(_make_node)
