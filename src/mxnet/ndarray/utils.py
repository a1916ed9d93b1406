"""Saving and loading arrays."""

from __future__ import annotations

import os
from typing import Any

from mxnet._core.formats import params
from mxnet._core.formats.atomic import FilePath
from mxnet._core.modes import thread
from mxnet._frontend.array_classes import is_numpy
from mxnet.ndarray.creation import array, empty, zeros
from mxnet.ndarray.ndarray import NDArray
from mxnet.ndarray.serialization import from_entries, to_entry

__all__ = ["array", "empty", "load", "load_frombuffer", "save", "zeros"]


def save(fname: FilePath, data: NDArray | list[NDArray] | dict[str, NDArray]) -> None:
    """Write arrays to the file ``fname``, in MXNet's format. If that fails, an earlier file stays whole.

    ``data`` is an array, a list of arrays, or a dict of them with strings as keys. A lone array loads as a list of
    one.

    Examples
    --------
    >>> mx.nd.save("arrays.params", {"w": mx.nd.ones(2)})
    >>> mx.nd.load("arrays.params")["w"].asnumpy().tolist()
    [1.0, 1.0]
    """
    if is_numpy([*data.values()] if isinstance(data, dict) else data):
        raise TypeError("mx.nd.save() got an mx.np array. Use mx.npx.save(), or convert it with as_nd_ndarray().")
    save_any_class(fname, data)


def save_any_class(fname: FilePath, data: Any) -> None:
    """``save(fname, data)``, for arrays of ``mx.np`` too."""
    _check_path(fname)
    if isinstance(data, NDArray):
        data = [data]
    if not isinstance(data, list | dict):
        raise ValueError(f"save() takes an NDArray, a list of them or a dict of them, got {type(data).__name__}.")
    names, arrays = (list(data), list(data.values())) if isinstance(data, dict) else ([], data)
    for name in names:
        if not isinstance(name, str):
            raise TypeError(f"save() needs names that are strings, got {name!r}.")
    for key, value in zip(names or range(len(arrays)), arrays, strict=True):
        if not isinstance(value, NDArray):
            raise TypeError(f"save() stores only NDArrays, but item {key!r} is of type {type(value).__name__}.")
    params.write_file(fname, [to_entry(each) for each in arrays], names, thread.modes.numpy_shapes)


def load(fname: FilePath) -> Any:
    """The arrays in the file ``fname``, of any MXNet version: a dict if they have names, and else a list.

    An array returns to the GPU that it was saved from if that exists, and else goes to ``cpu(0)``. Sparse arrays
    keep their storage type.
    """
    _check_path(fname)
    return _collect(*params.read_file(fname))


def load_frombuffer(buf: bytes) -> Any:
    """As ``load``, from ``buf``, the bytes of a whole file."""
    if not isinstance(buf, bytes | str):
        raise TypeError(f"load_frombuffer() needs bytes, got {type(buf).__name__}.")
    return _collect(*params.read_buffer(buf.encode() if isinstance(buf, str) else buf))


def _check_path(fname: object) -> None:
    if not isinstance(fname, str | os.PathLike):
        raise TypeError(f"fname must be a string or a path, got {type(fname).__name__}.")


def _collect(entries: list[params.Entry], names: list[str]) -> dict[str, NDArray] | list[NDArray]:
    arrays = from_entries(NDArray, entries)
    return dict(zip(names, arrays, strict=True)) if names else arrays
