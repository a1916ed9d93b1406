"""Caches results that depend on weights alone, from one call to the next."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from typing import Any

from torch import Tensor

from mxnet._core.imperative.interop import is_foreign
from mxnet._core.torch_private import version_of


class WeightCache:
    """Calls ``function`` only if its tensors are other ones than last time, or have been written since."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._last: tuple[Sequence[Tensor], list[int], Any] | None = None  # one object, so that threads see it whole

    def __call__(self, *tensors: Tensor, **attrs: Any) -> Any:
        versions, last = list(map(version_of, tensors)), self._last
        if last is not None and last[1] == versions and all(map(operator.is_, last[0], tensors)):
            return last[2]
        self._last = last = None  # frees the old result first
        result = self._function(*tensors, **attrs)
        if not any(map(is_foreign, tensors)):
            self._last = tensors, versions, result
        return result
