"""What the engine knows of a sparse array.

It has a dense array's ``_t`` and ``_g`` too, so code that knows no sparse storage reads and writes it correctly,
at the price of its dense form. Code that must not pay that price uses ``_stored`` and ``_linked``.
"""

from __future__ import annotations

import weakref
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import torch
from torch import Tensor

from mxnet._core.devices import Context, place
from mxnet._core.errors import MXValueError
from mxnet._core.imperative.array import (
    Array,
    check_writable,
    enter_graph,
    is_recorded,
    own_memory,
    recorded_result,
    set_result,
)
from mxnet._core.imperative.interop import is_foreign
from mxnet._core.imperative.tape import Constant, Copied, Node
from mxnet._core.kernels.sparse import formats, linking
from mxnet._core.kernels.sparse.formats import RowSparse, Sparse, Stored
from mxnet._core.torch_private import version_of

if TYPE_CHECKING:
    from typing import Self


class Cell:
    """The memory that all handles of a sparse array share. Its dense form exists only once it is asked for."""

    __slots__ = ("_dense", "_is_borrowed", "_seen", "_value", "_version")

    def __init__(self, value: Sparse) -> None:
        self._value, self._version, self._is_borrowed = value, 0, False
        self._dense: Tensor | None = None
        self._seen: Tensor | None = None  # the dense form's bytes, if another library may write to it unnoticed

    def _was_written(self, dense: Tensor) -> bool:
        if version_of(dense) != self._version:
            return True
        return self._seen is not None and not torch.equal(self._seen, dense.view(-1).view(torch.uint8))

    def _note(self, dense: Tensor) -> None:
        self._dense, self._version = dense, version_of(dense)
        self._seen = dense.view(-1).view(torch.uint8).clone() if is_foreign(dense) else None

    def get(self) -> Sparse:
        dense, value = self._dense, self._value
        if dense is not None and dense is not value.data and self._was_written(dense):
            self._note(dense)
            if isinstance(value, RowSparse):  # rows that were stored stay so, even as zeros
                indices = formats.nonzero_rows(dense).index_fill_(0, value.indices, True).nonzero()[:, 0]
                self._value = RowSparse(dense.index_select(0, indices), indices, dense.shape)
            else:
                self._value = formats.converted(dense, formats.CSR)  # type: ignore[assignment]
        return self._value

    def dense(self) -> Tensor:
        """A write to it, or to a view of it, reaches the stored values."""
        if self._dense is None:
            self._dense = self._value.to_dense()
            self._version = version_of(self._dense)
        return self._dense

    def set(self, value: Sparse) -> None:
        """Call it too after a write to the stored values in place."""
        if self._is_borrowed and value.data is not self._value.data:  # the lender's memory is not ours to write
            self._dense, self._seen, self._is_borrowed = None, None, False
        self._value = value
        if self._dense is not None and self._dense is not value.data:
            if is_foreign(self._dense):
                self._note(self._dense.copy_(value.to_dense()))
                return
            reference, self._dense = weakref.ref(self._dense), None
            if (viewed := reference()) is not None:  # a view that the program holds must show the new values
                self._dense, self._version = viewed.copy_(value.to_dense()), version_of(viewed)

    def borrow(self, value: Sparse) -> None:
        """Show another array's values, on its memory, until the next ``set``."""
        self._value, self._dense, self._is_borrowed = value, None, True

    def take_gradient(self, gradient: Tensor | None, add: bool) -> None:
        old = self.get()
        if gradient is not None:
            new = formats.converted(linking.from_gradient(gradient), old.layout)
            assert isinstance(new, Sparse)
            new = new.to(old.device, old.dtype, copy=not add)  # the engine may give one tensor to several variables
            self.set(formats.added(old, new) if add else new)
        elif not add:
            self.set(formats.zeros(old.layout, old.shape, old.dtype, old.device))


class SparseArray(Array):
    """A front end has one subclass for each storage type, which names its class of dense arrays."""

    __slots__ = ("_cell", "_link")

    _cell: Cell
    _link: Tensor  # set only while `_entry` is
    _dense_class: ClassVar[type[Array]]
    _classes: ClassVar[dict[str, type[SparseArray]]] = {}

    def __init_subclass__(cls) -> None:
        if "_stype" in vars(cls):
            cls._classes.setdefault(cls._stype, cls)

    @classmethod
    def _wrap(cls, tensor: Tensor, ctx: Context) -> Any:
        """What is computed from the dense form is dense."""
        return cls._dense_class._wrap(tensor, ctx)

    @staticmethod
    def _sharing(cell: Cell, ctx: Context) -> Any:
        array = object.__new__(SparseArray._classes[cell.get().layout])
        array._cell, array._ctx, array._entry = cell, ctx, None
        return array

    @property
    def _stored(self) -> Sparse:
        return self._cell.get()

    @property
    def _linked(self) -> Sparse:
        stored = self._stored
        return stored.with_data(stored.data, self._link)

    @property
    def _t(self) -> Tensor:  # type: ignore[override]
        return self._cell.dense()

    @property
    def _g(self) -> Tensor:
        return linking.dense_form(self._linked)

    @_g.setter
    def _g(self, link: Tensor) -> None:
        self._link = link

    def _leave_graph(self) -> None:
        self._link = linking.new_link(self._stored)

    def _as_constant(self) -> Constant:
        self._leave_graph()
        return Constant(self._link)

    def _new_leaf(self, dtype: torch.dtype | None) -> Tensor:
        self._link = linking.new_link(self._stored, dtype)
        return self._link

    def _dense(self) -> Any:
        """A copy, unless every row is stored."""
        if not is_recorded([self]):
            return self._wrap(self._stored.to_dense(), self._ctx)
        node, (value,) = enter_graph([self], Copied(), keep_sparse=True)
        return recorded_result(self._dense_class, linking.dense_form(value), self._ctx, node)

    def _detached(self) -> Self:
        return self._sharing(self._cell, self._ctx)

    def _copy_to(self, ctx: Context, dtype: torch.dtype | None = None) -> Self:
        ctx, device = place(ctx)
        return _copied(self, self._stype, ctx, device, dtype or self._stored.dtype)

    def _assign(self, source: Array) -> None:
        check_writable(self)
        old = self._stored
        if source._stored.shape != old.shape:
            if not is_recorded([source]):
                source = self._wrap(source._dense()._t.expand(old.shape), source._ctx)
            else:
                raise MXValueError(f"Expected an array of shape {tuple(old.shape)}, got {tuple(source._stored.shape)}.")
        copy = _copied(source, self._stype, self._ctx, old.device, old.dtype)
        self._cell.set(copy._stored)
        if copy._entry is not None:
            set_result(self, copy._link, *copy._entry)


def wrap(cls: type[Array], value: Stored, ctx: Context, node: Node | None = None, index: int = 0) -> Any:
    """An array of whichever storage type ``value`` has. With a ``node``, it is that one's result."""
    if isinstance(value, Tensor):
        return cls._wrap(value, ctx) if node is None else recorded_result(cls, value, ctx, node, index)
    array = SparseArray._sharing(Cell(value.with_data(value.data)), ctx)
    if node is not None:
        set_result(array, linking.new_link(value) if value.link is None else value.link, node, index)
    return array


def zeros_of(cls: type[Array], stype: str, shape: tuple[int, ...], dtype: torch.dtype, ctx: Context) -> Any:
    ctx, device = place(ctx)
    if stype == formats.DENSE:
        return cls._wrap(torch.zeros(shape, dtype=dtype, device=device), ctx)
    return wrap(cls, formats.zeros(stype, shape, dtype, device), ctx)


def with_own_memory(value: Stored, others: Sequence[Stored]) -> Stored:
    tensors = [each.data if isinstance(each, Sparse) else each for each in others]
    if isinstance(value, Tensor):
        return own_memory(value, tensors)
    return value.with_data(own_memory(value.data, tensors), value.link)


def _copied(source: Array, stype: str, ctx: Context, device: torch.device, dtype: torch.dtype) -> Any:
    node, (value,) = (
        enter_graph([source], Copied(), keep_sparse=True) if is_recorded([source]) else (None, [source._stored])
    )
    stored = formats.converted(linking.unlinked(value), stype)
    assert isinstance(stored, Sparse)

    def backward(grads: Sequence[Stored], needed: Sequence[bool]) -> list[Stored]:
        return [grads[0].to(value.device, value.dtype)]

    (result,) = linking.linked([stored.to(device, dtype, copy=stype == source._stype)], [value], backward)
    return wrap(Array, result, ctx, node)
