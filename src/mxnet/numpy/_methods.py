"""The methods that ``mx.np.ndarray`` and its symbol have in common. Each hands its work to a function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from mxnet.numpy import _functions
from mxnet.numpy._dispatch import Tensor

_SAME_NAME = [
    "argmax",
    "argmin",
    "argsort",
    "broadcast_to",
    "cumsum",
    "diagonal",
    "dot",
    "mean",
    "prod",
    "ravel",
    "repeat",
    "round",
    "squeeze",
    "std",
    "sum",
    "swapaxes",
    "take",
    "trace",
    "var",
]
_OPERATORS = {
    "add": "add", "sub": "subtract", "mul": "multiply", "truediv": "true_divide", "div": "true_divide", "mod": "mod",
    "pow": "power", "and": "bitwise_and", "or": "bitwise_or", "xor": "bitwise_xor", "matmul": "matmul",
}  # fmt: skip
_WITHOUT_MIRROR = {
    "eq": "equal", "ne": "not_equal", "gt": "greater", "ge": "greater_equal", "lt": "less", "le": "less_equal",
    "neg": "negative", "abs": "absolute", "invert": "invert",
}  # fmt: skip


def require_row_major(order: str) -> None:
    if order not in ("C", "K", "A"):
        raise NotImplementedError(f"Arrays are row-major, so order must be 'C', 'K' or 'A', got {order!r}.")


class NumpyMethods:
    __slots__ = ()

    def _cast(self, dtype: Any, casting: Any, copy: bool) -> Tensor:
        raise NotImplementedError

    def astype(
        self, dtype: Any, order: str = "K", casting: str = "unsafe", subok: bool = True, copy: bool = True
    ) -> Tensor:
        """The values in another type.

        Parameters
        ----------
        dtype
            The new type. None is float32.
        order, subok
            The result is a row-major array of this class, so ``order`` cannot be 'F' and ``subok`` changes nothing.
        casting
            Which changes of type to allow, as in ``numpy.can_cast``. Symbols take only 'unsafe', which allows all.
        copy
            If false, an array that has the type already is returned itself.
        """
        require_row_major(order)
        return self._cast("float32" if dtype is None else dtype, casting, copy)

    @property
    def T(self) -> Tensor:
        """A copy with the axes reversed."""
        return _functions.transpose(self)

    def reshape(self, *shape: Any, order: str = "C") -> Tensor:
        """A copy with the sizes ``shape``, given one by one or as a tuple. ``order`` is as in ``mx.np.reshape``."""
        if not shape:
            raise TypeError("reshape() needs a shape.")
        return _functions.reshape(self, shape[0] if len(shape) == 1 else shape, order)

    def transpose(self, *axes: Any) -> Tensor:
        """A copy with its axes in the order ``axes``, given one by one or as a tuple. None reverses them."""
        return _functions.transpose(self, axes[0] if len(axes) == 1 else axes or None)

    def flatten(self, order: str = "C") -> Tensor:
        """A copy with one axis. ``order`` is as in ``mx.np.reshape``."""
        return _functions.reshape(self, -1, order)

    def clip(self, min: Any = None, max: Any = None, out: Tensor = None) -> Tensor:
        """``mx.np.clip`` of this array between ``min`` and ``max``, written into ``out`` if that is given."""
        return _functions.clip(self, min, max, out)

    def __floordiv__(self, other: Any) -> Tensor:
        return _functions.floor_divide(self, other)

    def __rfloordiv__(self, other: Any) -> Tensor:
        return _functions.floor_divide(other, self)

    def __pos__(self) -> Tensor:
        return self


def _method(name: str) -> Callable[..., Any]:
    def method(self: Any, *args: Any, **kwargs: Any) -> Any:
        return getattr(_functions, name)(self, *args, **kwargs)

    method.__name__ = name
    method.__doc__ = f"``mx.np.{name}`` of this array, with ``args`` and keywords as its further arguments."
    return method


def _out_before_keepdims(name: str) -> Callable[..., Any]:
    """These methods have NumPy's order of arguments, though their functions do not."""

    def method(self: Any, axis: Any = None, out: Tensor = None, keepdims: bool = False, **kwargs: Any) -> Any:
        return getattr(_functions, name)(self, axis, keepdims, out, **kwargs)

    method.__name__ = name
    method.__doc__ = (
        f"``mx.np.{name}`` of this array.\n\nParameters\n----------\naxis, out, keepdims, **kwargs\n    As there."
    )
    return method


def _mirrored(name: str) -> Callable[..., Any]:
    return lambda self, other: getattr(_functions, name)(other, self)


for _name in _SAME_NAME:
    setattr(NumpyMethods, _name, _method(_name))
for _name in "all", "any", "max", "min":
    setattr(NumpyMethods, _name, _out_before_keepdims(_name))
for _stem, _name in (_OPERATORS | _WITHOUT_MIRROR).items():
    setattr(NumpyMethods, f"__{_stem}__", _method(_name))
for _stem, _name in _OPERATORS.items():
    setattr(NumpyMethods, f"__r{_stem}__", _mirrored(_name))


class _Absent:
    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, instance: object, owner: type) -> NoReturn:
        raise AttributeError(
            f"mx.np arrays have no attribute {self._name!r}. Use the function in mx.np or mx.npx, or convert the array "
            "with as_nd_ndarray()."
        )


def hide(cls: type, names: set[str]) -> None:
    """Take away those of the classic class's methods that ``cls`` does not replace."""
    for name in names - vars(NumpyMethods).keys() - vars(cls).keys():
        setattr(cls, name, _Absent(name))
