"""``mx.np``. It is not built: a file that mentions it loads, and a call raises NotBuiltError."""

from math import e, inf, nan, pi  # noqa: F401
from typing import TYPE_CHECKING, Any

from numpy import bool_, finfo, float16, float32, float64, int8, int32, int64, newaxis, uint8  # noqa: F401

from mxnet._unbuilt import declare_submodule as _declare_submodule
from mxnet._unbuilt.numpy_names import declare_numpy as _declare_numpy

globals()["bool"] = bool
PINF, NINF, PZERO, NZERO, NAN, NaN = inf, -inf, 0.0, -0.0, nan, nan

_declare_numpy(globals(), classes="ndarray")
for _name in "multiarray", "utils", "stride_tricks", "function_base", "io", "arrayprint", "fallback":
    _declare_submodule(globals(), _name)["__getattr__"] = lambda name: _public(name)


def _public(name: str) -> Any:
    if name.startswith("_") or name not in globals():
        raise AttributeError(f"module 'mxnet.numpy' has no attribute {name!r}")
    return globals()[name]


if TYPE_CHECKING:

    def __getattr__(name: str) -> Any: ...
