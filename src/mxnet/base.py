"""Error types and small helpers that programs import from ``mxnet.base``."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

import numpy as np

from mxnet._core.errors import MXNetError as MXNetError

string_types = (str,)
integer_types = (int, np.int32, np.int64)
numeric_types = (float, int, np.generic)
mx_real_t = np.float32


class _NullType:
    """The default of an operator's attribute: not given."""

    def __repr__(self) -> str:
        return "_Null"


_Null: Any = _NullType()


class NotImplementedForSymbol(MXNetError):
    """An NDArray method that has no meaning for a Symbol."""

    def __init__(self, function: Callable[..., Any], alias: str | None, *args: Any) -> None:
        super().__init__(
            f"{alias or function.__name__} is not implemented for Symbol, which has no values: it needs an NDArray. "
            "In a hybridized block, express the step in operators."
        )


class NotSupportedForSparseNDArray(MXNetError):
    """An operation that needs a dense array."""


def py_str(text: bytes) -> str:
    return text.decode("utf-8")


def _as_list(obj: Any) -> Any:
    return obj if isinstance(obj, list | tuple) else [obj]


def data_dir_default() -> str:
    home = os.environ.get("APPDATA", "~") if os.name == "nt" else "~"
    return os.path.join(os.path.expanduser(home), "mxnet" if os.name == "nt" else ".mxnet")


def data_dir() -> str:
    """Where models and data sets are kept: ``MXNET_HOME``, or ``~/.mxnet``."""
    return os.environ.get("MXNET_HOME") or data_dir_default()
