"""The memory behind an array, and its place in the autograd graph.

An array keeps two tensors on one memory. ``_t`` is row-major, never requires a gradient, and takes every write.
``_g`` is all that PyTorch's graph sees. It has a version counter of its own, so a write between forward and backward
is allowed, as in MXNet.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np
import torch
from torch import Tensor

from mxnet._core import dtypes
from mxnet._core.devices import CPU, PINNED_TYPE, Context, place
from mxnet._core.errors import MXNetError, MXValueError
from mxnet._core.imperative.tape import Constant, Copied, Entry, Indexed, Node, Reshaped, Variable
from mxnet._core.kernels.layout import row_major
from mxnet._core.kernels.sparse.formats import DENSE
from mxnet._core.kernels.transfers import upload
from mxnet._core.modes import thread
from mxnet._core.ops.tensor.elementwise import cast
from mxnet._core.registry.integer_gradients import proxy_of, widest_float, with_proxy

if TYPE_CHECKING:
    from typing import Self

A = TypeVar("A", bound="Array")


class Array:
    """What the engine knows of an array. A front end, such as ``NDArray``, adds the interface."""

    __slots__ = ("__weakref__", "_ctx", "_entry", "_g", "_t")

    _t: Tensor
    _ctx: Context  # as `devices.place` gives it
    _entry: Entry | None
    _g: Tensor  # set only while `_entry` is
    # `_t` and `_g` as they are stored: the same for a dense array, and without the dense form for a sparse one.
    _stored: Any
    _linked: Any

    _is_numpy: ClassVar[bool] = False  # which family of operators takes it
    _stype: ClassVar[str] = DENSE

    @staticmethod
    def _element_shape() -> tuple[int, ...]:
        """The shape of what an index gives for a single element."""
        return ()

    def _operand(self, value: Any) -> Array:
        """``value``, which is of another class, as the other operand of arithmetic. It may raise TypeError."""
        raise NotImplementedError

    def _dense(self) -> Any:
        """The same values in dense storage."""
        return self

    def _detached(self) -> Self:
        """Another handle on the same memory, outside any graph."""
        return self._wrap(self._t, self._ctx)

    def _leave_graph(self) -> None:
        self._g = self._t

    def _as_constant(self) -> Constant:
        self._g = self._t.data
        return Constant(self._t)

    def _new_leaf(self, dtype: torch.dtype | None) -> Tensor:
        """The tensor that gets this array's gradient, in ``dtype`` if the array holds integers."""
        self._g = leaf = self._t.data
        if dtype is not None:
            leaf = vars(self._g)["float_proxy"] = torch.zeros_like(leaf, dtype=dtype)
        return leaf

    def _copy_to(self, ctx: Context) -> Self:
        raise NotImplementedError  # only sparse arrays need these two

    def _assign(self, source: Array) -> None:
        raise NotImplementedError

    @classmethod
    def _wrap(cls, tensor: Tensor, ctx: Context) -> Self:
        array = object.__new__(cls)
        array._t, array._ctx, array._entry = tensor, ctx, None
        return array


# The slots' own descriptors, so that reading these costs a dense array nothing more.
Array._stored, Array._linked = vars(Array)["_t"], vars(Array)["_g"]


def relabel(array: Array, cls: type[A]) -> A:
    """The same array in another class: on the same memory, and in the same place in the autograd graph."""
    array = array._dense()
    result = cls._wrap(array._t, array._ctx)
    if (entry := array._entry) is not None and entry[0].alive:
        if type(entry[0]) is Variable:  # which outlives any number of such handles
            result._g, result._entry = array._g, entry
        else:
            set_result(result, array._g, *entry)
    return result


def in_graph(array: Array) -> bool:
    entry = array._entry
    return entry is not None and entry[0].alive


def is_recorded(arrays: Sequence[Array]) -> bool:
    """Whether a call on these inputs is recorded."""
    return thread.modes.recording and any(map(in_graph, arrays))


def enter_graph(arrays: Sequence[Array], call: Any = None, keep_sparse: bool = False) -> tuple[Node, list[Any]]:
    """The node of a recorded call on these inputs, and the tensors to compute it on."""
    parents, tensors, tracked = [], [], False
    for array in arrays:
        entry = array._entry
        if entry is None or not entry[0].alive:
            array._entry = entry = array._as_constant(), 0
        tracked = tracked or entry[0].tracked
        parents.append(entry)
        tensors.append(array._linked if keep_sparse else array._g)
    return Node(parents, tracked, call), tensors


def set_result(array: Array, tensor: Tensor, node: Node, index: int = 0) -> None:
    """Make ``array`` an output of ``node``, with ``tensor`` standing for it in PyTorch's graph."""
    array._g, array._entry = tensor, (node, index)
    node.results += (weakref.ref(array),)


def recorded_result(cls: type[A], tensor: Tensor, ctx: Context, node: Node, index: int = 0) -> A:
    array = cls._wrap(tensor.data, ctx)
    set_result(array, tensor, node, index)
    return array


def own_memory(tensor: Tensor, others: Sequence[Tensor] = ()) -> Tensor:
    """``tensor``, row-major and on memory that none of ``others`` is on."""
    if tensor.is_contiguous():
        if not others:
            return tensor
        storage = tensor.untyped_storage()
        if not any(other.untyped_storage() is storage for other in others):
            return tensor
    must_clone = tensor.requires_grad or tensor.is_contiguous()  # row_major is not differentiable, and may not copy
    copy = tensor.clone(memory_format=torch.contiguous_format) if must_clone else row_major(tensor)
    return with_proxy(copy, proxy_of(tensor)) if hasattr(tensor, "float_proxy") else copy


def _follow(tensor: Tensor, transform: Callable[[Tensor], Tensor]) -> Tensor:
    result = transform(tensor)
    return with_proxy(result, transform(proxy_of(tensor))) if hasattr(tensor, "float_proxy") else result


def view(array: A, transform: Callable[[Tensor], Tensor], index: Indexed | None = None) -> A:
    """A reshape or an ``index``, differentiable. It shares memory if the result is row-major, and else is a copy."""
    tensor = transform(array._t)
    shares = tensor.is_contiguous()
    if not (thread.modes.recording and in_graph(array)):
        return array._wrap(tensor if shares else tensor.contiguous(), array._ctx)
    node, (source,) = enter_graph([array], index or Reshaped(tensor.shape))
    result = recorded_result(type(array), own_memory(_follow(source, transform)), array._ctx, node)
    if shares and tensor.untyped_storage() is array._t.untyped_storage():
        result._t = tensor  # so that writes through the view count on the base's version counter
    return result


def uploaded_if_pinned(tensor: Tensor, ctx: Context, device: torch.device) -> Tensor:
    """Values from ``ctx`` that are bound for ``device``. Pinned ones go ahead, so that the host need not wait."""
    return upload(tensor, device) if ctx.device_typeid == PINNED_TYPE else tensor


def _copied(tensor: Tensor, ctx: Context, device: torch.device) -> Tensor:
    moved = uploaded_if_pinned(tensor, ctx, device)
    return tensor.to(device, copy=True) if moved is tensor else moved


def copy_to_context(array: A, ctx: Context) -> A:
    if array._stype is not DENSE:
        return array._copy_to(ctx)
    ctx, device = place(ctx)
    if not is_recorded([array]):
        return array._wrap(_copied(array._t, array._ctx, device), ctx)
    node, (source,) = enter_graph([array], Copied())
    return recorded_result(type(array), _follow(source, lambda each: _copied(each, array._ctx, device)), ctx, node)


def check_writable(target: Array, sources: Sequence[Array] = ()) -> None:
    """Refuse a write that a recorded graph would miss. ``sources`` are those of a write to part of the target."""
    if thread.modes.recording and (in_graph(target) or any(map(in_graph, sources))):
        raise MXNetError(
            "In-place writes (+=, x[i] = ..., out=) are not supported on arrays that autograd is recording. "
            "Write `x = x + y` in place of `x += y`, or do the write under autograd.pause()."
        )


def assign(target: Array, source: Array) -> None:
    """Overwrite all of ``target``, converting type and device and broadcasting. Differentiable."""
    if target._stype is not DENSE:
        target._assign(source)
        return
    check_writable(target)
    source = source._dense()
    if is_recorded([source]):
        dtype, shape = target._t.dtype, target._t.shape
        step = Copied(None if dtype is source._t.dtype else dtype, None if shape == source._t.shape else shape)
        node, (tensor,) = enter_graph([source], step)
        # Computing `_g` on the target's own memory lets backward see later writes to it.
        converted = cast(tensor, dtype=dtype)
        values = uploaded_if_pinned(converted, source._ctx, target._t.device)
        written = target._t.data.copy_(own_memory(values, [target._t]))
        if hasattr(converted, "float_proxy"):
            written = with_proxy(written, proxy_of(converted).to(written.device).expand(written.shape))
        set_result(target, written, node)
        torch.autograd.graph.increment_version(target._t)
    elif source._t is not target._t:
        target._t.copy_(own_memory(uploaded_if_pinned(source._t, source._ctx, target._t.device), [target._t]))


def mark_variable(array: Array, buffer: Array, grad_req: str) -> None:
    if grad_req not in ("write", "add", "null"):
        raise MXValueError(f"grad_req must be 'write', 'add' or 'null', got {grad_req!r}.")
    stored, shape = array._stored, buffer._stored.shape
    if shape != stored.shape:
        raise MXNetError(f"A gradient must have its array's shape {tuple(stored.shape)}, got {tuple(shape)}.")
    needs_proxy = grad_req != "null" and not stored.is_floating_point()
    leaf = array._new_leaf(widest_float(stored.device) if needs_proxy else None).requires_grad_(grad_req != "null")
    array._entry = Variable(leaf, getattr(buffer, "_cell", None) or buffer._t, grad_req), 0


def variable_of(array: Array) -> Variable | None:
    node = array._entry[0] if array._entry else None
    return node if isinstance(node, Variable) and node.alive else None


def tensor_from_numpy(values: np.ndarray) -> Tensor:
    """A CPU tensor on the memory of ``values`` where PyTorch can use it, and else on a copy."""
    if values.dtype == dtypes.BFLOAT16:
        return tensor_from_numpy(values.view(np.int16)).view(torch.bfloat16)
    return torch.from_numpy(np.require(values, values.dtype.newbyteorder("="), ["C", "A", "W", "E"]))


def tensor_to_numpy(tensor: Tensor) -> np.ndarray:
    """The values as a NumPy array, on the tensor's own memory if that is on the CPU."""
    tensor = tensor.to(CPU)
    return tensor.view(torch.int16).numpy().view(dtypes.BFLOAT16) if tensor.dtype is torch.bfloat16 else tensor.numpy()


def from_values(cls: type[A], values: Any, ctx: Context | None, dtype: Any) -> A:
    """A new array with a copy of NumPy data, nested lists or a number."""
    ctx, device = place(ctx)
    dtype = dtypes.to_torch(dtype)
    if isinstance(values, np.ndarray) and values.dtype == dtypes.BFLOAT16:
        source = tensor_from_numpy(values)
    else:
        source = tensor_from_numpy(_cast(values, np.float32 if dtype is torch.bfloat16 else dtypes.to_numpy(dtype)))
    return cls._wrap(source.to(device, dtype, copy=True), ctx)


def _cast(values: Any, dtype: Any) -> np.ndarray:
    try:
        return np.asarray(values, dtype)
    except OverflowError:
        # NumPy 2 refuses Python numbers beyond an integer type. MXNet's programs expect them to wrap, as arrays do.
        return np.asarray(values, np.int64).astype(dtype)
