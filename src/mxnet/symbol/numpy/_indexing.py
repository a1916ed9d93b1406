"""NumPy's basic indices as nodes of a graph, in which the rank of the indexed value is not yet known."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as onp

from mxnet.numpy._dispatch import Tensor, call

_KEEP, _DROP, _KEEP_REST = -2, -3, -4  # codes of `_npx_reshape`


def _is_integer(item: Any) -> bool:
    return isinstance(item, int | onp.integer) and not isinstance(item, bool)


def _is_basic(item: Any) -> bool:
    if isinstance(item, slice):
        return all(each is None or _is_integer(each) for each in (item.start, item.stop, item.step))
    return item is None or item is ... or _is_integer(item)


def _index_leading_axes(symbol: Tensor, items: Sequence[Any]) -> Tensor:
    picks = [item for item in items if item is not None]
    if picks:
        boxes = [slice(item, item + 1 or None) if _is_integer(item) else item for item in picks]
        begin, end, step = zip(*((box.start, box.stop, box.step) for box in boxes), strict=True)
        symbol = call("slice", symbol, begin=begin, end=end, step=step)
    if any(map(_is_integer, picks)):
        codes = [_DROP if _is_integer(item) else _KEEP for item in picks]
        symbol = call("_npx_reshape", symbol, newshape=(*codes, _KEEP_REST))
    for axis, item in enumerate(item for item in items if not _is_integer(item)):
        if item is None:
            symbol = call("_npi_expand_dims", symbol, axis=axis)
    return symbol


def get_item(symbol: Tensor, key: Any) -> Tensor:
    items = key if isinstance(key, tuple) else (key,)
    if not all(map(_is_basic, items)):
        raise IndexError(
            f"A symbol's index may hold integers, slices, None and ..., got {key!r}. For positions use F.np.take, "
            "and for a mask F.np.where."
        )
    gap, *further = [place for place, item in enumerate(items) if item is ...] or [len(items)]
    if further:
        raise IndexError("An index may have only one ellipsis (...).")
    leading, trailing = items[:gap], items[gap + 1 :]
    before, after = (sum(item is not None for item in part) for part in (leading, trailing))
    if before and after:  # fails where there are too few axes, so that both parts would reach the same one
        symbol = call("_npx_reshape", symbol, newshape=(*[_KEEP] * (before + after), _KEEP_REST))
    if trailing:  # with the axes reversed, the last ones have known numbers
        symbol = call("_np_transpose", _index_leading_axes(call("_np_transpose", symbol), trailing[::-1]))
    return _index_leading_axes(symbol, leading)
