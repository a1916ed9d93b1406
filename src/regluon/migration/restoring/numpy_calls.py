"""The arguments that NumPy 1.19's functions took. A call that today's NumPy accepts keeps its result."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from types import GeneratorType
from typing import Any

import numpy as np

from .adapting import Adapter

Function = Callable[..., Any]


def _is_about_raggedness(error: ValueError) -> bool:
    return "inhomogeneous" in str(error)


def _array(real: Function, object: Any, dtype: Any = None, *args: Any, **kwargs: Any) -> Any:
    try:
        return real(object, dtype, *args, **kwargs)
    except ValueError as error:
        if not _is_about_raggedness(error):
            raise
    ragged = real(object, "O", *args, **kwargs)
    return ragged if dtype is None else ragged.astype(dtype)  # numbers and one-element arrays could be mixed


def _asarray(real: Function, a: Any, *args: Any, **kwargs: Any) -> Any:
    return _array(real, a, *args, **kwargs)


def _array_copying_if_needed(real: Function, *args: Any, **kwargs: Any) -> Any:
    if not kwargs.get("copy", True):
        kwargs["copy"] = None if int(np.__version__.partition(".")[0]) >= 2 else False
    return _array(real, *args, **kwargs)


def _boxed(value: Any) -> Any:
    """An array of objects for a ragged list; anything else as it is."""
    if isinstance(value, (list, tuple)):
        try:
            vars(np)["shape"](value)  # the real one, which refuses a ragged list
        except ValueError as error:
            if not _is_about_raggedness(error):
                raise
            return np.array(value, object)
    return value


def _retrying(box: Function) -> Adapter:
    def adapter(real: Function, *args: Any, **kwargs: Any) -> Any:
        try:
            return real(*args, **kwargs)
        except ValueError as error:
            if not _is_about_raggedness(error):
                raise
        return real(*map(box, args), **{name: box(value) for name, value in kwargs.items()})

    return adapter


_ragged = _retrying(_boxed)
_ragged_parts = _retrying(lambda parts: list(map(_boxed, parts)) if isinstance(parts, (list, tuple)) else parts)


def _savez(real: Function, *args: Any, **kwargs: Any) -> Any:
    # Not a second try, because the first would have written to the file.
    return real(*map(_boxed, args), **{name: _boxed(value) for name, value in kwargs.items()})


def _save(real: Function, file: Any, arr: Any, allow_pickle: bool = True, fix_imports: bool = True) -> Any:
    return real(file, _boxed(arr), allow_pickle)  # fix_imports served readers on Python 2


def _sum(real: Function, a: Any, *args: Any, **kwargs: Any) -> Any:
    if isinstance(a, GeneratorType) and not args and not kwargs:
        return sum(a)
    return _ragged(real, a, *args, **kwargs)


def _stack(real: Function, *args: Any, **kwargs: Any) -> Any:
    if args and isinstance(args[0], Iterable) and not hasattr(args[0], "__getitem__"):
        args = (list(args[0]), *args[1:])
    return real(*args, **kwargs)


def _fromstring(real: Function, string: Any, dtype: Any = float, count: int = -1, sep: str = "", **kwargs: Any) -> Any:
    if sep:
        return real(string, dtype, count, sep=sep, **kwargs)
    return np.frombuffer(string.encode() if isinstance(string, str) else string, dtype, count, **kwargs).copy()


def _reshape(real: Function, *args: Any, **kwargs: Any) -> Any:
    first = [kwargs.pop(name) for name in ("a", "newshape") if name in kwargs]
    return real(*args, *first, **kwargs)


def _quantile(real: Function, *args: Any, **kwargs: Any) -> Any:
    if "interpolation" in kwargs and "method" not in kwargs:
        kwargs["method"] = kwargs.pop("interpolation")
    return real(*args, **kwargs)


def _each(names: str, adapter: Adapter) -> dict[str, Adapter]:
    return dict.fromkeys(names.split(), adapter)


ADAPTERS: dict[str, dict[str, Adapter]] = {
    "numpy": {
        "array": _array_copying_if_needed,
        "concatenate": _ragged_parts,
        "fromstring": _fromstring,
        "reshape": _reshape,
        "save": _save,
        "sum": _sum,
        **_each("asarray asanyarray", _asarray),
        **_each("shape ndim size mean append delete", _ragged),
        **_each("savez savez_compressed", _savez),
        **_each("stack vstack hstack dstack column_stack", _stack),
        **_each("percentile quantile nanpercentile nanquantile", _quantile),
    },
    "numpy.random": _each("choice permutation", _ragged),
}
