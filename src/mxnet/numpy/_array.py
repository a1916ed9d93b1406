"""The array class of ``mx.np``."""

from __future__ import annotations

import functools
import operator
from collections.abc import Callable
from typing import Any

import numpy as onp

from mxnet._core import dtypes
from mxnet._core.devices import Context
from mxnet._core.errors import warn
from mxnet._core.imperative import numpy_indexing, python_operators
from mxnet._core.imperative.array import Array, check_writable, from_values, relabel
from mxnet._core.imperative.python_operators import Method, Operation
from mxnet._core.ops.numpy.binary import FORMULAS
from mxnet._core.ops.tensor.arithmetic import IN_PLACE
from mxnet._core.registry.operators import OPERATORS
from mxnet._frontend.array_classes import call_on_classic
from mxnet.ndarray._methods import OperatorMethods
from mxnet.ndarray.ndarray import NDArray
from mxnet.numpy import _dispatch, _elementwise, _functions, _printing, _protocols
from mxnet.numpy._methods import NumpyMethods, hide, require_row_major


def _operation(name: str) -> Operation:
    return Operation(OPERATORS[f"_npi_{name}"], OPERATORS[f"_npi_{name}_scalar"], FORMULAS[name])


def _on_left(name: str) -> Method:
    return python_operators.array_on_left(_operation(name))


def _in_place(name: str, classic_name: str = "") -> Method:
    """As in NumPy, the result is converted to the array's own type, unless it is of another kind."""
    same_type = python_operators.in_place(_operation(name), IN_PLACE.get(classic_name or name))

    def method(self: ndarray, other: Any) -> Any:
        if self._t.is_floating_point() and getattr(other, "_t", self._t).dtype is self._t.dtype:
            return same_type(
                self, other if isinstance(other, Array) or _dispatch.is_number(other) else self._like(other)
            )
        result = getattr(_functions, name)(self, other)
        if not onp.can_cast(result.dtype, self.dtype, "same_kind"):
            raise TypeError(f"The result of {name} is {result.dtype}, which {self.dtype} cannot hold. Write x = x + y.")
        return python_operators.write_result(self, result.astype(self.dtype, copy=False), other)

    return method


def _through_classic(write: Callable[..., Any]) -> Any:
    @functools.wraps(write)
    def method(self: ndarray, *args: Any, **kwargs: Any) -> ndarray:
        check_writable(self, [each for each in (*args, *kwargs.values()) if isinstance(each, Array)])
        call_on_classic(write, self, *args, **kwargs)
        return self

    return method


class ndarray(NumpyMethods, NDArray):  # type: ignore[misc]  # its methods take NumPy's arguments
    """An array that follows NumPy. Make one with ``mx.np.array``, ``zeros`` and the like.

    It may have no axes or no elements, comparisons give booleans, and mixed types are promoted. Unlike NumPy's, its
    default type is float32, and an index gives a view only if it selects one run of memory.

    Parameters
    ----------
    handle
        Another array, whose memory this one shares.
    writable
        False makes this handle refuse in-place arithmetic, such as ``+=``.

    Examples
    --------
    >>> x = mx.np.array([[1, 2], [3, 4]])
    >>> x[x > 2]
    array([3., 4.])
    >>> float(x.sum())
    10.0
    """

    __slots__ = ("__dict__",)
    _is_numpy = True

    @staticmethod
    def _element_shape() -> tuple[int, ...]:
        return ()

    def _operand(self, value: Any) -> Any:
        return _dispatch.as_array(value, self._ctx, "Arithmetic on an mx.np array")

    def _like(self, values: Any) -> ndarray:
        return from_values(ndarray, values, self._ctx, self._t.dtype)

    __add__ = __radd__ = _on_left("add")
    __mul__ = __rmul__ = _on_left("multiply")
    __sub__, __truediv__, __mod__, __pow__ = map(_on_left, ("subtract", "true_divide", "mod", "power"))
    __gt__, __ge__, __lt__, __le__ = map(_on_left, ("greater", "greater_equal", "less", "less_equal"))
    __iadd__, __isub__, __imul__, __imod__ = map(_in_place, ("add", "subtract", "multiply", "mod"))
    __itruediv__ = __idiv__ = _in_place("true_divide", "divide")
    __iand__, __ior__, __ixor__ = map(_in_place, ("bitwise_and", "bitwise_or", "bitwise_xor"))
    __hash__ = None  # type: ignore[assignment]
    __array_function__, __array_ufunc__ = _protocols.array_function, _protocols.array_ufunc
    __repr__, __str__ = _printing.array_repr, _printing.array_str
    __getitem__ = numpy_indexing.get_item

    def __setitem__(self, key: Any, value: Any) -> None:
        if isinstance(value, NDArray):
            value = _dispatch.as_array(value, user="Assignment to an mx.np array")
        numpy_indexing.set_item(self, key, value)

    def __imatmul__(self, other: Any) -> ndarray:
        return python_operators.write_result(self, self @ other, other)

    def __contains__(self, value: Any) -> bool:
        return bool(_elementwise.equal(self, value).any())

    def __eq__(self, other: object) -> Any:
        return NotImplemented if other is None or isinstance(other, str) else _elementwise.equal(self, other)

    def __ne__(self, other: object) -> Any:
        return NotImplemented if other is None or isinstance(other, str) else _elementwise.not_equal(self, other)

    @property
    def dtype(self) -> Any:
        """The type of the elements, as a ``numpy.dtype``."""
        return onp.dtype(dtypes.NUMPY_TYPES[self._t.dtype])

    def __len__(self) -> int:
        if not self._t.dim():
            raise TypeError("An array without axes has no length.")
        return len(self._t)

    def _only_element(self) -> Any:
        if self._t.numel() != 1:
            raise TypeError(f"Only an array of one element can become a number, got shape {self.shape}.")
        return self._t.item()

    def __float__(self) -> float:
        return float(self._only_element())

    def __int__(self) -> int:
        return int(self._only_element())

    def __index__(self) -> int:
        if self._t.dim() or self.dtype.kind not in "iu":
            raise TypeError(f"Only an integer array without axes is an index, got {self.dtype} of shape {self.shape}.")
        return int(self)

    def __bool__(self) -> bool:
        if self.size > 1:
            raise ValueError(f"The truth value of an array of shape {self.shape} is ambiguous. Use any() or all().")
        return super().__bool__()

    def __round__(self, ndigits: int = 0) -> ndarray:
        return _functions.around(self, ndigits)

    def __ceil__(self) -> ndarray:
        return _elementwise.ceil(self)

    def __floor__(self) -> ndarray:
        return _elementwise.floor(self)

    def __trunc__(self) -> ndarray:
        return _elementwise.trunc(self)

    def __format__(self, spec: str) -> str:
        if spec and self.ndim:
            raise TypeError(f"The format {spec!r} needs an array without axes, got shape {self.shape}. Use item().")
        return str(self) if self.ndim else format(self.item(), spec)

    def __reduce__(self) -> tuple[Any, ...]:
        return ndarray, (None,), self.__getstate__()

    def item(self, *args: Any) -> Any:
        """One element as a Python number: the only one, or the one at the flat position or the indices ``args``."""
        return self._t.item() if not args and self._t.numel() == 1 else self.asnumpy().item(*args)

    def tolist(self) -> Any:
        """The elements as nested lists of Python numbers."""
        return self._t.tolist()

    def _cast(self, dtype: Any, casting: Any, copy: bool) -> Any:
        wanted = dtypes.to_torch(dtype)
        if casting != "unsafe" and not onp.can_cast(self.dtype, dtypes.to_numpy(wanted), casting):
            raise TypeError(f"{self.dtype} cannot become {dtypes.name(wanted)} with casting={casting!r}.")
        return self if not copy and wanted is self._t.dtype else _dispatch.call("Cast", self, dtype=wanted)

    def copy(self, order: str = "C") -> Any:
        """The same values in new memory, on the same context. ``order`` cannot be 'F': arrays are row-major."""
        require_row_major(order)
        return super().copy()

    def copyto(self, other: NDArray | Context) -> Any:
        """Copy into ``other``, an array of the same shape, or into a new array if it is a context. Returns the copy."""
        return super().copyto(_dispatch.as_array(other, user="copyto") if isinstance(other, NDArray) else other)

    def sort(self, axis: int = -1, kind: str | None = None, order: None = None) -> None:  # type: ignore[override]
        """Sort in place. ``mx.np.sort`` gives a copy, and passes a gradient.

        Parameters
        ----------
        axis
            The axis to sort along.
        kind, order
            As in ``mx.np.sort``.
        """
        python_operators.write_result(self, _functions.sort(self, operator.index(axis), kind, order), self)

    def nonzero(self) -> Any:
        """The positions of the elements that are not 0, as a tuple with an int64 vector for each axis."""
        return _functions.nonzero(self)

    def reshape_view(self, *shape: Any, **kwargs: Any) -> Any:
        """A view of the same memory in another shape. ``shape`` and ``kwargs`` are as in ``NDArray.reshape``."""
        return NDArray.reshape(self, *shape, **kwargs)

    slice_assign = _through_classic(NDArray.slice_assign)
    slice_assign_scalar = _through_classic(NDArray.slice_assign_scalar)
    _scatter_set_nd = _through_classic(NDArray._scatter_set_nd)

    def as_in_ctx(self, ctx: Context) -> Any:
        """The array itself if it is on ``ctx``, and else a copy there."""
        return self.as_in_context(ctx)

    def attach_grad(self, grad_req: str = "write", stype: str | None = None) -> None:
        if not self._t.is_floating_point() and grad_req != "null":
            warn(f"mx.np passes no gradient through {self.dtype}, so this array's stays 0. Make the array float32.")
        super().attach_grad(grad_req, stype)

    def as_np_ndarray(self) -> Any:
        """The array itself, which already belongs to ``mx.np``."""
        return self

    def as_nd_ndarray(self) -> NDArray:
        """This array as a classic ``NDArray``, which shares its memory and its gradient."""
        return relabel(self, NDArray)


hide(ndarray, {name for name in vars(OperatorMethods) if not name.startswith("_")})
hide(ndarray, {"asscalar", "broadcast_like", "expand_dims", "split_v2", "tostype"})
_dispatch.serve_arrays(ndarray)


def array(object: Any, dtype: Any = None, ctx: Context | None = None) -> ndarray:
    """A new array with a copy of the values.

    Parameters
    ----------
    object
        An array of ``mx.np`` or of NumPy, nested lists, or a number.
    dtype
        The type of the elements. None keeps the object's own ``dtype``, and is float32 if it has none.
    ctx
        The context of the result. None is the current one.

    Examples
    --------
    >>> mx.np.array([1, 2])
    array([1., 2.])
    """
    if isinstance(object, ndarray):
        copy = object.copyto(ctx or Context.default_ctx)
        return copy if dtype is None else copy.astype(dtype, copy=False)
    if isinstance(object, NDArray):
        raise ValueError("mx.np.array() got a classic NDArray. Convert it with as_np_ndarray(), which copies nothing.")
    if dtype is None:
        own = getattr(object, "dtype", None)
        dtype = _dispatch.nearest_type(own) if isinstance(own, onp.dtype) else "float32"
    try:
        return from_values(ndarray, object, ctx, dtype)
    except ValueError as error:
        raise TypeError(f"Cannot make an array of numbers from this {type(object).__name__}: {error}") from None
