"""Error types and small helpers that programs import from ``mxnet.base``."""

from __future__ import annotations

import ctypes
import os
from collections.abc import Callable
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXIndexError, MXTypeError, MXValueError, NotBuiltError
from mxnet._core.errors import MXNetError as MXNetError
from mxnet._frontend import paths as _paths
from mxnet._frontend.c_values import c_array as c_array
from mxnet._frontend.c_values import c_array_buf as c_array_buf
from mxnet._frontend.c_values import c_str as c_str
from mxnet._frontend.c_values import c_str_array as c_str_array
from mxnet._frontend.c_values import ctypes2buffer as ctypes2buffer
from mxnet._frontend.c_values import ctypes2numpy_shared as ctypes2numpy_shared
from mxnet._frontend.definitions import add_fileline_to_docstring as add_fileline_to_docstring
from mxnet._frontend.definitions import build_param_doc as build_param_doc
from mxnet._frontend.definitions import classproperty as classproperty
from mxnet._frontend.definitions import with_metaclass as with_metaclass
from mxnet._unbuilt import declare

_REFUSAL_DOC = """
function, alias
    The method, and a name to show in place of its own, or None.
*args
    Ignored.
"""


string_types = (str,)
integer_types = (int, np.int32, np.int64)
numeric_types = (float, int, np.generic)
mx_real_t = np.float32
mx_int, mx_uint, mx_int64, mx_float = ctypes.c_int, ctypes.c_uint, ctypes.c_int64, ctypes.c_float
NDArrayHandle = SymbolHandle = ExecutorHandle = CachedOpHandle = OpHandle = ctypes.c_void_p
mx_float_p = ctypes.POINTER(mx_float)

declare(globals(), classes="MXCallbackList", functions="c2pyerror c_handle_array check_call get_last_ffi_error")

error_types: dict[str, Any] = {
    kind.__name__: kind for kind in (ValueError, TypeError, AttributeError, IndexError, NotImplementedError)
}


def register_error(func_name: Any = None, cls: Any = None) -> Any:
    """Enter the exception class ``cls`` in ``error_types`` as ``func_name``, by default its own name.

    Without ``cls`` it is a decorator, bare or called with a name.
    """
    if callable(func_name):
        func_name, cls = None, func_name
    if cls is None:
        return lambda decorated: register_error(func_name, decorated)
    error_types[func_name or cls.__name__] = cls
    return cls


class _NullType:
    """The default of an operator's attribute: not given."""

    def __repr__(self) -> str:
        return "_Null"


_Null: Any = _NullType()


@register_error
@fill_doc(refusal=_REFUSAL_DOC)
class NotImplementedForSymbol(MXNetError):
    """An NDArray method that has no meaning for a Symbol.

    Parameters
    ----------
    {refusal}
    """

    def __init__(self, function: Callable[..., Any], alias: str | None, *args: Any) -> None:
        super().__init__(
            f"{alias or function.__name__} is not implemented for Symbol, which has no values: it needs an NDArray. "
            "In a hybridized block, express the step in operators."
        )


@fill_doc(refusal=_REFUSAL_DOC)
class NotSupportedForSparseNDArray(MXNetError):
    """An operation that needs a dense array.

    Parameters
    ----------
    {refusal}
    """

    def __init__(self, function: Callable[..., Any], alias: str | None, *args: Any) -> None:
        super().__init__(f"{alias or function.__name__} needs a dense array. Convert it with tostype('default').")


def py_str(x: bytes) -> str:
    """The bytes ``x`` decoded as UTF-8."""
    return x.decode("utf-8")


def _as_list(obj: Any) -> Any:
    return obj if isinstance(obj, list | tuple) else [obj]


def data_dir_default() -> str:
    """``data_dir`` without ``MXNET_HOME``: ``~/.mxnet``, or on Windows ``mxnet`` in ``APPDATA``."""
    home = os.environ.get("APPDATA", "~") if os.name == "nt" else "~"
    return os.path.join(os.path.expanduser(home), "mxnet" if os.name == "nt" else ".mxnet")


def data_dir() -> str:
    """Where models and data sets are kept: ``MXNET_HOME``, or ``~/.mxnet``."""
    return os.environ.get("MXNET_HOME") or data_dir_default()


_paths.publish(__name__, MXNetError, MXIndexError, MXTypeError, MXValueError, NotBuiltError)
