"""Switches for NumPy's shapes and arrays, helpers for functions in NumPy's style, and small queries of the machine."""

from __future__ import annotations

import functools
import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, TypeVar

from mxnet._core import devices, modes
from mxnet._core.devices import Context
from mxnet._core.modes import thread
from mxnet._frontend import ufunc_options

_Target = TypeVar("_Target", bound=Callable[..., Any])

_np_ufunc_default_kwargs = ufunc_options.DEFAULTS


def is_np_shape() -> bool:
    """Whether this thread reads ``()`` as a scalar's shape, 0 as an empty axis and -1 as an unknown one."""
    return thread.modes.numpy_shapes


def set_np_shape(active: bool) -> bool:
    """Switch NumPy's shapes on for this thread if ``active``, or else off, and return the earlier state."""
    return modes.change(numpy_shapes=bool(active)).numpy_shapes


class _NumpyShapeScope:
    def __init__(self, is_np_shape: bool) -> None:
        self._active = is_np_shape
        self._earlier: list[bool] = []

    def __enter__(self) -> None:
        self._earlier.append(set_np_shape(self._active))

    def __exit__(self, *exception: object) -> None:
        set_np_shape(self._earlier.pop())


def np_shape(active: bool = True) -> AbstractContextManager[None]:
    """A ``with`` block in which NumPy's shapes are on if ``active``, or else off."""
    return _NumpyShapeScope(active)


def is_np_array() -> bool:
    """Whether Gluon makes ``mx.np`` arrays in this thread."""
    return thread.modes.numpy_arrays


def _set_np_array(active: bool) -> bool:
    return modes.change(numpy_arrays=bool(active)).numpy_arrays


class _NumpyArrayScope:
    def __init__(self, is_np_array: bool) -> None:
        self._is_np_array = is_np_array
        self._earlier: list[bool] = []

    def __enter__(self) -> _NumpyArrayScope:
        self._earlier.append(_set_np_array(self._is_np_array))
        return self

    def __exit__(self, *exception: object) -> None:
        _set_np_array(self._earlier.pop())


def np_array(active: bool = True) -> AbstractContextManager[Any]:
    """A ``with`` block in which Gluon makes ``mx.np`` arrays or, if ``active`` is false, classic ones."""
    return _NumpyArrayScope(active)


def set_np(shape: bool = True, array: bool = True) -> None:
    """Switch this thread to NumPy's shapes, by ``shape``, and Gluon to ``mx.np`` arrays, by ``array``."""
    if array and not shape:
        raise ValueError("NumPy's arrays need NumPy's shapes: set_np() got array=True with shape=False.")
    modes.change(numpy_shapes=bool(shape), numpy_arrays=bool(array))


def reset_np() -> None:
    """Go back to the classic shapes and arrays."""
    set_np(shape=False, array=False)


def _scoped(target: Any, decorator: str, scope: Callable[[], AbstractContextManager[None]]) -> Any:
    if inspect.isclass(target):
        for name in dir(target):
            if name.startswith("__") and name != "__init__":
                continue
            member = inspect.getattr_static(target, name)
            if isinstance(member, staticmethod | classmethod):
                setattr(target, name, type(member)(_scoped(member.__func__, decorator, scope)))
            elif isinstance(member, property) and member.fget is not None:
                setattr(target, name, member.getter(_scoped(member.fget, decorator, scope)))
            elif inspect.isfunction(member):
                setattr(target, name, _scoped(member, decorator, scope))
        return target
    if not callable(target):
        raise TypeError(f"{decorator} decorates a function or a class, got {type(target).__name__}.")

    @functools.wraps(target)
    def in_scope(*args: Any, **kwargs: Any) -> Any:
        with scope():
            return target(*args, **kwargs)

    return in_scope


def use_np_shape(func: _Target) -> _Target:
    """Decorate ``func``, a function or each method and property of a class, to run with NumPy's shapes."""
    return _scoped(func, "use_np_shape", np_shape)


def use_np_array(func: _Target) -> _Target:
    """Run ``func``, a function or each method and property of a class, with Gluon making ``mx.np`` arrays."""
    return _scoped(func, "use_np_array", np_array)


@contextmanager
def _numpy_semantics() -> Iterator[None]:
    with np_shape(), np_array():
        yield


def use_np(func: _Target) -> _Target:
    """Run ``func``, a function or each method and property of a class, with NumPy's shapes and arrays."""
    return _scoped(func, "use_np", _numpy_semantics)


def np_ufunc_legal_option(key: str, value: Any) -> bool:
    """Whether NumPy's element-wise functions know the keyword ``key``, and ``value`` is of a kind that it takes."""
    return ufunc_options.is_legal(key, value)


def wrap_np_unary_func(func: Callable[..., Any]) -> Callable[..., Any]:
    """Let ``func``, a function of ``x`` and ``out``, take NumPy's further keywords at their defaults."""

    @functools.wraps(func)
    def unary(x: Any, out: Any = None, **kwargs: Any) -> Any:
        ufunc_options.check_options(func.__name__, kwargs)
        return func(x, out=out)

    return unary


def wrap_np_binary_func(func: Callable[..., Any]) -> Callable[..., Any]:
    """Let ``func``, a function of two operands and ``out``, take NumPy's further keywords at their defaults."""

    @functools.wraps(func)
    def binary(x1: Any, x2: Any, out: Any = None, **kwargs: Any) -> Any:
        ufunc_options.check_options(func.__name__, kwargs)
        return func(x1, x2, out=out)

    return binary


def set_module(module: str | None) -> Callable[[_Target], _Target]:
    """A decorator that sets ``__module__`` to the name ``module``, unless that is None."""

    def relabel(target: _Target) -> _Target:
        if module is not None:
            target.__module__ = module
        return target

    return relabel


def get_gpu_count() -> int:
    """How many GPUs ``mx.gpu`` can address, as ``mx.context.num_gpus`` gives it."""
    return devices.num_gpus()


def get_gpu_memory(gpu_dev_id: int) -> tuple[int, int]:
    """The free and the total memory of ``mx.gpu(gpu_dev_id)``, in bytes."""
    return devices.gpu_memory_info(gpu_dev_id)


def get_cuda_compute_capability(ctx: Context) -> int:
    """The architecture of the GPU context ``ctx`` as one number, such as 70 for ``sm_70``."""
    if ctx.device_type != "gpu":
        raise ValueError(f"get_cuda_compute_capability() needs a GPU context, got {ctx}.")
    return devices.cuda_capability(ctx)


def getenv(name: str) -> str | None:
    """The environment variable ``name``, or None if it is not set."""
    return os.environ.get(name)


def setenv(name: str, value: str | None) -> None:
    """Set the environment variable ``name`` to ``value`` or, with None, remove it."""
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value
