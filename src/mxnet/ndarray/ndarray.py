"""The array class."""

from __future__ import annotations

import builtins
import ctypes
import functools
import weakref
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mxnet._core import devices, dtypes, numpy_scalars
from mxnet._core.devices import Context
from mxnet._core.errors import MXNetError, MXValueError, warn
from mxnet._core.imperative import array as _array
from mxnet._core.imperative import backward as _backward
from mxnet._core.imperative import indexing, interop, python_operators
from mxnet._core.imperative.sparse_array import SparseArray, zeros_of
from mxnet._core.kernels.sparse import formats
from mxnet._core.modes import Modes, thread
from mxnet._core.ops.tensor.joining import split_attributes
from mxnet._core.registry.operators import OPERATORS
from mxnet._core.registry.rules import Shapes, known
from mxnet._frontend import lazy as _lazy
from mxnet._frontend import namespaces as _namespaces
from mxnet.ndarray._methods import OperatorMethods
from mxnet.ndarray._operators import array_on_left, array_on_right, in_place
from mxnet.ndarray.register import array_function
from mxnet.ndarray.serialization import from_bytes, to_bytes

numpy_scalars.extend_conversions(np)

py_slice = builtins.slice
_STORAGE_TYPE_STR_TO_ID = {"undefined": -1, "default": 0, "row_sparse": 1, "csr": 2}
_STORAGE_TYPE_ID_TO_STR = {code: name for name, code in _STORAGE_TYPE_STR_TO_ID.items()}
_DTYPE_NP_TO_MX = {None: -1, **{dtypes.NUMPY_TYPES[dtype]: code for dtype, code in dtypes.CODES.items()}}
_DTYPE_MX_TO_NP = {code: dtype for dtype, code in _DTYPE_NP_TO_MX.items()}
_LENT: weakref.WeakValueDictionary[int, NDArray] = weakref.WeakValueDictionary()  # by the handles that callbacks took


class NDArray(_array.Array, OperatorMethods):
    """A row-major array of numbers on one context. Make one with ``mx.nd.array``, ``zeros`` and the like.

    Arithmetic and comparisons work element by element, and broadcast. A comparison gives 1 and 0 in the type of its
    operands. ``x[key] = value`` and ``x += y`` write in place.

    Parameters
    ----------
    handle
        Another NDArray, whose memory the new one shares.
    writable
        False makes this handle refuse in-place arithmetic, such as ``+=``.

    Examples
    --------
    >>> x = mx.nd.array([[1, 2], [3, 4]])
    >>> x[0] = 0
    >>> (x + mx.nd.array([10, 20])).asnumpy().tolist()
    [[10.0, 20.0], [13.0, 24.0]]
    """

    __slots__ = ()
    __array_priority__ = 1000.0  # makes `numpy_scalar * array` come to us

    @staticmethod
    def _element_shape() -> tuple[int, ...]:
        return () if thread.modes.numpy_shapes else (1,)

    def _operand(self, value: Any) -> Any:
        if not isinstance(value, NDArray):
            raise TypeError(f"Cannot combine an NDArray with {type(value)}. Convert it with mx.nd.array().")
        if value._is_numpy:
            raise TypeError("Cannot combine an NDArray with an mx.np array. Convert one with as_nd_ndarray().")
        return value

    def __init__(self, handle: NDArray | ctypes.c_void_p | None, writable: bool = True) -> None:
        """Another handle on the same array. Unpickling passes None, and fills it in afterwards."""
        if not writable:
            python_operators.mark_read_only(self)
        if isinstance(handle, ctypes.c_void_p) and handle.value and handle.value in _LENT:
            handle = _LENT[handle.value]
        if handle is not None and not isinstance(handle, NDArray):
            raise TypeError(f"Make an array with mx.nd.array(), not NDArray({type(handle).__name__}).")
        self._entry = None
        if handle is not None:
            self._t, self._ctx = handle._t, handle._ctx

    @property
    def shape(self) -> tuple[int, ...]:
        """The size of each axis, as a tuple."""
        return tuple(self._stored.shape)

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return self._stored.dim()

    @property
    def size(self) -> int:
        """The number of elements: the product of the shape."""
        return self._stored.numel()

    @property
    def dtype(self) -> Any:
        """The type of the elements, as a NumPy type such as ``np.float32``."""
        return dtypes.NUMPY_TYPES[self._stored.dtype]

    @property
    def context(self) -> Context:
        """Where the array lives, and where operators on it compute."""
        return self._ctx

    ctx = context

    @property
    def stype(self) -> str:
        """The kind of storage: ``'default'``, which means dense, ``'row_sparse'`` or ``'csr'``."""
        return self._stype

    @property
    def writable(self) -> bool:
        """False only for a handle that was made with ``writable=False``."""
        return not python_operators.is_read_only(self)

    @property
    def T(self) -> NDArray:
        """A copy with the axes reversed or, with fewer than two, the array itself."""
        return self if self.ndim < 2 else _call("transpose")(self)

    def __repr__(self) -> str:
        values = self.astype("float32") if self.dtype == dtypes.BFLOAT16 else self
        return f"\n{values.asnumpy()}\n<{type(self).__name__} {'x'.join(map(str, self.shape))} @{self._ctx}>"

    def __len__(self) -> int:
        return len(self._stored)

    def __iter__(self) -> Iterator[NDArray]:
        return (self[index] for index in range(len(self)))

    def __bool__(self) -> bool:
        if self.size > 1:
            raise ValueError(f"The truth value of an NDArray of shape {self.shape} is ambiguous. Reduce it first.")
        return self.size == 1 and bool(self._t.item())

    def __hash__(self) -> int:
        return id(self) // 16

    def __reduce__(self) -> tuple[Any, ...]:
        return NDArray, (None,), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        return {"handle": bytearray(to_bytes(self))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        loaded = from_bytes(NDArray, state["handle"])
        self._t, self._ctx, self._entry = loaded._t, loaded._ctx, None

    def __copy__(self) -> NDArray:
        return self.detach().copy()

    def __deepcopy__(self, memo: dict[int, Any]) -> NDArray:
        return self.__copy__()

    def __getitem__(self, key: Any) -> NDArray:
        return indexing.get_item(self, key)

    def __setitem__(self, key: Any, value: Any) -> None:
        indexing.set_item(self, key, value)

    def _slice(self, start: int | None, stop: int | None) -> NDArray:
        return indexing.get_rows(self, start, stop)

    def _at(self, idx: int) -> NDArray:
        return indexing.get_row(self, idx)

    def _full(self, value: float) -> NDArray:
        self[:] = value
        return self

    def _scatter_set_nd(self, value_nd: NDArray, indices: NDArray) -> NDArray:
        return _call("_scatter_set_nd")(self, value_nd, indices, shape=self.shape, out=self)

    def slice_assign(self, rhs: NDArray, begin: Any, end: Any, step: Any) -> NDArray:
        """Write into a slice in place, and return the array.

        Parameters
        ----------
        rhs
            The new values, in the shape of the slice.
        begin, end, step
            The slice, with one entry for each leading axis, as for ``mx.nd.slice``.
        """
        return _call("_slice_assign")(self, rhs, begin=begin, end=end, step=step, out=self)

    def slice_assign_scalar(self, value: float, begin: Any, end: Any, step: Any) -> NDArray:
        """Fill a slice in place, and return the array.

        Parameters
        ----------
        value
            The number that every element of the slice gets.
        begin, end, step
            The slice, with one entry for each leading axis, as for ``mx.nd.slice``.
        """
        return _call("_slice_assign_scalar")(self, scalar=value, begin=begin, end=end, step=step, out=self)

    __add__, __radd__, __iadd__ = array_on_left("add"), array_on_right("add"), in_place("add")
    __sub__, __rsub__, __isub__ = array_on_left("subtract"), array_on_right("subtract"), in_place("subtract")
    __mul__, __rmul__, __imul__ = array_on_left("multiply"), array_on_right("multiply"), in_place("multiply")
    __truediv__, __rtruediv__, __itruediv__ = array_on_left("divide"), array_on_right("divide"), in_place("divide")
    __div__, __rdiv__, __idiv__ = __truediv__, __rtruediv__, __itruediv__
    __mod__, __rmod__, __imod__ = array_on_left("modulo"), array_on_right("modulo"), in_place("modulo")
    __pow__, __rpow__ = array_on_left("power"), array_on_right("power")
    __eq__, __ne__ = array_on_left("equal"), array_on_left("not_equal")
    __gt__, __ge__ = array_on_left("greater"), array_on_left("greater_equal")
    __lt__, __le__ = array_on_left("lesser"), array_on_left("lesser_equal")

    def __neg__(self) -> NDArray:
        return _call("negative")(self)

    def __abs__(self) -> NDArray:
        return _call("abs")(self)

    # Values

    def asnumpy(self) -> np.ndarray:
        """A copy of the values, as a NumPy array of the same shape and type."""
        return numpy_scalars.mark(_array.tensor_to_numpy(self._t.to(devices.CPU, copy=True)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        if copy is False:
            raise ValueError("An NDArray becomes a NumPy array only by copying.")
        return np.asarray(self.asnumpy(), dtype)

    def asscalar(self) -> Any:
        """The only element, as a NumPy scalar."""
        if self.size != 1:
            raise ValueError(f"asscalar() needs an array of one element, got shape {self.shape}.")
        values = self.astype("float32") if self.dtype == dtypes.BFLOAT16 else self
        return values.asnumpy().reshape(-1)[0]

    def wait_to_read(self) -> None:
        """Wait until the values have been computed."""
        if not self._stored.is_cpu:
            devices.wait_for(self._stored.device)

    def astype(self, dtype: Any, copy: bool = True) -> NDArray:
        """A copy in the type ``dtype``. With ``copy=False``, the array itself if it has that type.

        Examples
        --------
        >>> mx.nd.array([1.7, -1.7]).astype("int32").asnumpy().tolist()
        [1, -1]
        """
        wanted = dtypes.to_torch(np.float32 if dtype is None else dtype)
        return self if not copy and wanted is self._stored.dtype else _call("Cast")(self, dtype=wanted)

    def copy(self) -> NDArray:
        """The same values in new memory, on the same context."""
        return _array.copy_to_context(self, self._ctx)

    def copyto(self, other: NDArray | Context) -> Any:
        """Copy into ``other``, an array of the same shape, or into a new array if it is a context. Returns the copy."""
        if isinstance(other, Context):
            return _array.copy_to_context(self, other)
        if not isinstance(other, NDArray):
            raise TypeError(f"copyto() needs an NDArray or a Context, got {type(other).__name__}.")
        if other is self:
            warn("copyto() was given the array itself, so it did nothing.", RuntimeWarning)
            return False
        if other._stored.shape != self._stored.shape:
            raise MXNetError(f"copyto: the target must have shape {self.shape}, got {other.shape}.")
        _array.assign(other, self)
        return other

    def as_in_context(self, context: Context) -> NDArray:
        """The array itself if it is on ``context``, and else a copy there."""
        return self if self._ctx == context else self.copyto(context)

    def to_dlpack_for_read(self) -> Any:
        """A DLPack capsule of the array's memory."""
        self.wait_to_read()
        return interop.to_dlpack(self)

    to_dlpack_for_write = to_dlpack_for_read

    def __dlpack__(self, **options: Any) -> Any:
        return interop.mark_foreign(self._t).__dlpack__(**options)

    def __dlpack_device__(self) -> tuple[int, int]:
        return self._t.__dlpack_device__()

    def as_nd_ndarray(self) -> NDArray:
        """The array itself, which already belongs to ``mx.nd``."""
        return self

    def as_np_ndarray(self) -> Any:
        """This array as an ``mx.np.ndarray``, which shares its memory and its gradient."""
        return _array.relabel(self, _numpy_class())

    def tostype(self, stype: str) -> NDArray:
        """A copy in the storage type ``stype``: ``'default'``, ``'row_sparse'``, or for a matrix ``'csr'``."""
        return _call("cast_storage")(self, stype=stype)

    # Shapes. Unlike the operators of the same names, `reshape` and the `inplace` forms share memory.

    def _view_as(self, operator_name: str, **given: Any) -> NDArray:
        shape = _resulting_shape(operator_name, self.shape, tuple(given.items()), thread.modes)
        return _array.view(self, lambda tensor: tensor.view(shape))

    def reshape(self, *shape: Any, **kwargs: Any) -> NDArray:
        """A view of the same memory in another shape, which may hold the codes of ``mx.nd.reshape``.

        Parameters
        ----------
        *shape
            The sizes, one by one or as a tuple. 0 keeps the size of an axis, and -1 stands for what remains.
        **kwargs
            ``shape``, to give them by keyword, and ``reverse``, to match the codes to the axes from the right.

        Examples
        --------
        >>> mx.nd.zeros((2, 3, 4)).reshape(0, -1).shape
        (2, 12)
        """
        if unknown := kwargs.keys() - {"shape", "reverse"}:
            raise TypeError(f"reshape() takes the keywords shape and reverse, got {', '.join(sorted(unknown))}.")
        sizes = shape[0] if len(shape) == 1 else shape or kwargs.get("shape")
        if sizes is None:
            raise AssertionError("reshape() needs a shape.")
        sizes = tuple(sizes) if isinstance(sizes, Sequence | np.ndarray) else (sizes,)
        if not sizes and self.size == 1:
            return _array.view(self, lambda tensor: tensor.view(()))
        return self._view_as("Reshape", shape=sizes, reverse=kwargs.get("reverse", False))

    def flatten(self, inplace: bool = False) -> NDArray:
        """A matrix with one row per item of the first axis: a copy or, with ``inplace``, a view."""
        return self._view_as("Flatten") if inplace else _call("Flatten")(self)

    def expand_dims(self, axis: int, inplace: bool = False) -> NDArray:
        """The array with a new axis of size 1 at ``axis``: a copy or, with ``inplace``, a view."""
        return self._view_as("expand_dims", axis=axis) if inplace else _call("expand_dims")(self, axis=axis)

    def squeeze(self, axis: int | Sequence[int] | None = None, inplace: bool = False) -> NDArray:
        """The array without its axes of size 1, or only those in ``axis``: a copy or, with ``inplace``, a view."""
        axis = tuple(axis) if isinstance(axis, Sequence) else axis
        return self._view_as("squeeze", axis=axis) if inplace else _call("squeeze")(self, axis=axis)

    def broadcast_to(self, shape: Sequence[int]) -> NDArray:
        """A copy in ``shape``, repeated along axes of size 1 and along new leading axes."""
        padded = (1,) * (len(shape) - self.ndim) + self.shape
        if len(shape) < self.ndim or any(
            size not in (1, wanted) for size, wanted in zip(padded, shape, strict=True) if wanted
        ):
            raise ValueError(f"Cannot broadcast shape {self.shape} to {tuple(shape)}.")
        return _call("broadcast_to")(_array.view(self, lambda tensor: tensor.view(padded)), shape=tuple(shape))

    def broadcast_like(self, other: NDArray) -> NDArray:
        """A copy in the shape of ``other``, repeated as by ``broadcast_to``."""
        return self.broadcast_to(other.shape)

    def split_v2(self, *args: Any, **kwargs: Any) -> Any:
        """``mx.nd.split_v2`` of this array, with ``*args`` and ``**kwargs`` as its other arguments."""
        return split_v2(self, *args, **kwargs)

    # Autograd

    def attach_grad(self, grad_req: str = "write", stype: str | None = None) -> None:
        """Make this array a variable: cut it from any graph, and give it a ``grad`` of zeros.

        Parameters
        ----------
        grad_req
            Whether ``backward`` replaces the gradient (``'write'``), adds to it (``'add'``) or skips it
            (``'null'``).
        stype
            The gradient's storage type: ``'default'``, ``'row_sparse'`` or ``'csr'``. None is this array's own.
        """
        stored, stype = self._stored, self._stype if stype is None else stype
        if stype not in (formats.DENSE, formats.ROW_SPARSE, formats.CSR):
            raise MXValueError(f"stype must be 'default', 'row_sparse' or 'csr', got {stype!r}.")
        _array.mark_variable(self, zeros_of(type(self), stype, stored.shape, stored.dtype, self._ctx), grad_req)

    @property
    def grad(self) -> NDArray | None:
        """The buffer that ``backward`` fills, or None if this is no variable."""
        variable = _array.variable_of(self)
        if variable is None:
            return None
        is_sparse = variable.buffer_storage is None
        return (SparseArray._sharing if is_sparse else self._wrap)(variable.buffer, self._ctx)

    @property
    def _fresh_grad(self) -> bool:
        variable = _array.variable_of(self)
        return variable is not None and variable.fresh

    @_fresh_grad.setter
    def _fresh_grad(self, fresh: bool) -> None:
        if variable := _array.variable_of(self):
            variable.fresh = bool(fresh)

    def detach(self) -> NDArray:
        """A handle on the same memory, outside any graph."""
        return self._detached()

    def backward(self, out_grad: NDArray | None = None, retain_graph: bool = False, train_mode: bool = True) -> None:
        """Fill ``grad`` of the variables that this array was computed from. See ``autograd.backward``.

        Parameters
        ----------
        out_grad
            The weight of each element, in this array's shape. None means ones, which differentiates the sum.
        retain_graph
            Whether to keep the recording for another ``backward``.
        train_mode
            What ``is_training()`` says inside a ``Function.backward``.

        Examples
        --------
        >>> x = mx.nd.array([1, 2])
        >>> x.attach_grad()
        >>> with mx.autograd.record():
        ...     y = x * x
        >>> y.backward(mx.nd.array([1, 10]))
        >>> x.grad.asnumpy().tolist()
        [2.0, 40.0]
        """
        if out_grad is not None and not isinstance(out_grad, NDArray):
            raise TypeError(f"out_grad must be an NDArray, got {type(out_grad).__name__}.")
        _backward.backward([self], [out_grad], bool(retain_graph), train_mode)


@functools.cache
def _numpy_class() -> type[NDArray]:
    from mxnet.numpy._array import ndarray

    return ndarray


make_function = functools.partial(array_function, NDArray)


@functools.cache
def _call(name: str) -> Callable[..., NDArray]:
    return make_function(name, OPERATORS[name])


@functools.lru_cache(maxsize=1024)
def _resulting_shape(
    name: str, shape: tuple[int, ...], given: tuple[tuple[str, Any], ...], modes: Modes
) -> tuple[int, ...]:
    operator = OPERATORS[name]
    shapes = Shapes(["the array"], [shape], [None])
    try:
        operator.shape(shapes, operator.parse(dict(given)))
    except MXNetError as error:
        raise MXValueError(f"{name} of an array of shape {shape}: {error}") from None
    result = shapes.outputs[0]
    if not known(result):
        raise MXValueError(f"{name} of an array of shape {shape}: {dict(given)} does not settle the new shape.")
    return result


def split_v2(
    ary: NDArray, indices_or_sections: int | tuple[int, ...], axis: int = 0, squeeze_axis: bool = False
) -> Any:
    """Cut an array into a list of parts. A lone part is returned without the list.

    Parameters
    ----------
    ary
        The array to cut.
    indices_or_sections
        The number of equal parts, which must divide the axis, or a tuple of the positions to cut before.
    axis
        The axis to cut along.
    squeeze_axis
        Whether to drop that axis from the parts, where it must have size 1.

    Examples
    --------
    >>> [part.shape for part in mx.nd.split_v2(mx.nd.zeros((5, 2)), (1, 3))]
    [(1, 2), (2, 2), (2, 2)]
    """
    attributes, size = split_attributes(indices_or_sections), ary.shape[axis]
    if attributes["sections"] and size % attributes["sections"]:
        raise ValueError(f"split_v2() cannot divide an axis of size {size} into {indices_or_sections} equal parts.")
    return _call("_split_v2")(ary, axis=axis, squeeze_axis=squeeze_axis, **attributes)


for _name, _operator in _namespaces.methods():
    setattr(OperatorMethods, _name, make_function(_name, _operator))

globals()["__getattr__"] = _lazy.from_package(
    __name__,
    """add arange array concatenate divide empty equal eye from_dlpack from_numpy full greater greater_equal histogram
    imdecode lesser lesser_equal linspace logical_and logical_or logical_xor maximum minimum modulo moveaxis multiply
    not_equal onehot_encode ones power subtract to_dlpack_for_read to_dlpack_for_write true_divide waitall
    zeros check_boolean_array_dimension get_indexing_dispatch_code get_oshape_of_gather_nd_op
    indexing_key_expand_implicit_axes""",
)
