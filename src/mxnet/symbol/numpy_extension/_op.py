"""The operators of ``mx.npx``, for symbols."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mxnet._core.registry.operators import Operator
from mxnet._frontend.array_classes import listing_outputs
from mxnet.numpy_extension import _functions
from mxnet.symbol.numpy import _Symbol
from mxnet.symbol.register import symbol_function


def _make(name: str, operator: Operator) -> Callable[..., Any]:
    return listing_outputs(symbol_function(_Symbol, name, operator))


__all__ = _functions.fill(globals(), _make)
