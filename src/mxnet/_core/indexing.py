"""Reading and writing arrays by index."""

from __future__ import annotations

from typing import Any

from mxnet._core.array import A, Array, assign, check_writable, from_values, view


def get_item(array: A, key: Any) -> A:
    if isinstance(key, slice) and key == slice(None):
        return array
    return view(array, lambda tensor: part if (part := tensor[key]).dim() else part.view(1))


def set_item(array: Array, key: Any, value: Any) -> None:
    source = value if isinstance(value, Array) else from_values(type(array), value, array._ctx, array._t.dtype)
    if isinstance(key, slice) and key == slice(None):
        assign(array, source)
    else:
        check_writable(array, [source])
        array._t[key] = source._t.to(array._t.device, copy=True)
