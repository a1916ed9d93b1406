"""Saving and loading arrays."""

from __future__ import annotations

import os
from typing import Any

from mxnet._core.formats import params
from mxnet._core.formats.atomic import FilePath
from mxnet.ndarray.creation import array, empty, zeros
from mxnet.ndarray.ndarray import NDArray
from mxnet.ndarray.serialization import from_entries, to_entry

__all__ = ["array", "empty", "load", "load_frombuffer", "save", "zeros"]


def save(fname: FilePath, data: NDArray | list[NDArray] | dict[str, NDArray]) -> None:
    """Write one array, a list of arrays or a dict of named arrays. If that fails, an earlier file stays whole."""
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
    params.write_file(fname, [to_entry(each) for each in arrays], names)


def load(fname: FilePath) -> Any:
    """The dict or the list of arrays in a file of any MXNet version. Sparse arrays load dense."""
    _check_path(fname)
    return _collect(*params.read_file(fname))


def load_frombuffer(buf: bytes) -> Any:
    """As ``load``, from the content of a file."""
    if not isinstance(buf, bytes | str):
        raise TypeError(f"load_frombuffer() needs bytes, got {type(buf).__name__}.")
    return _collect(*params.read_buffer(buf.encode() if isinstance(buf, str) else buf))


def _check_path(fname: object) -> None:
    if not isinstance(fname, str | os.PathLike):
        raise TypeError(f"fname must be a string or a path, got {type(fname).__name__}.")


def _collect(entries: list[params.Entry], names: list[str]) -> dict[str, NDArray] | list[NDArray]:
    arrays = from_entries(NDArray, entries)
    return dict(zip(names, arrays, strict=True)) if names else arrays
