"""The symbol of an ``mx.np.ndarray``."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NoReturn

import numpy as onp

from mxnet._core.registry.operators import OPERATORS
from mxnet.numpy import _dispatch
from mxnet.numpy._methods import NumpyMethods, hide
from mxnet.symbol._methods import OperatorMethods
from mxnet.symbol.numpy import _indexing
from mxnet.symbol.register import symbol_function
from mxnet.symbol.symbol import Symbol


class _Symbol(NumpyMethods, Symbol):  # type: ignore[misc]  # its methods take NumPy's arguments
    """What stands for an ``mx.np.ndarray`` while a block is traced. ``handle`` is its values in the graph."""

    __slots__ = ()
    _is_numpy = True
    __hash__ = None  # type: ignore[assignment]
    __array_ufunc__ = None  # makes NumPy's numbers leave arithmetic to us

    @property
    def num_outputs(self) -> int:
        """1 for the symbol of an array, and more for a group, which acts as a list of such symbols."""
        return len(self._outputs)

    @property
    def name(self) -> Any:
        """The node's name. A group has none."""
        if self.num_outputs != 1:
            raise AttributeError(f"{self!r} has no name. Pick one of its symbols by index.")
        return self._outputs[0].node.name

    def __repr__(self) -> str:
        if self.num_outputs == 1:
            return f"<_Symbol {self.name}>"
        return f"<_Symbol group [{', '.join(map(repr, self))}]>"

    def _require_group(self, action: str) -> None:
        if self.num_outputs == 1:
            raise TypeError(f"{self!r} is an array of unknown shape, so it cannot {action}. Index it, or use split.")

    def __len__(self) -> int:
        self._require_group("give a length")
        return self.num_outputs

    def __iter__(self) -> Iterator[Symbol]:
        self._require_group("be iterated over")
        return super().__iter__()

    def __getitem__(self, key: Any) -> Any:
        """Elements of an array, by integers, slices, None and ``...``. Of a group, its members."""
        return _indexing.get_item(self, key) if self.num_outputs == 1 else super().__getitem__(key)

    def __setitem__(self, key: Any, value: Any) -> NoReturn:
        raise NotImplementedError("A symbol cannot be written to. Make a new one with F.np.where or F.np.concatenate.")

    def _cast(self, dtype: Any, casting: Any, copy: bool) -> Any:
        if casting != "unsafe":
            raise ValueError(f"A symbol's type is not known yet, so casting must be 'unsafe', got {casting!r}.")
        return _dispatch.call("Cast", self, dtype=dtype)

    def as_np_ndarray(self) -> Any:
        """This symbol itself, which already has NumPy's semantics."""
        return self

    def as_nd_ndarray(self) -> Symbol:
        """The same values of the graph, as a classic symbol."""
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
