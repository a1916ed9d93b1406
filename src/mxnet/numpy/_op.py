"""The functions that MXNet generates from its ``_np_`` operators, under the path that it has for them."""

from mxnet.numpy import _functions

__all__ = [  # noqa: F822
    "all", "amax", "amin", "any", "atleast_1d", "atleast_2d", "atleast_3d", "copy", "cumsum", "diag", "diagflat",
    "diagonal", "dot", "max", "min", "moveaxis", "prod", "product", "repeat", "reshape", "roll", "sometrue", "squeeze",
    "sum", "trace", "transpose",
]  # fmt: skip
globals().update({name: getattr(_functions, name) for name in __all__})
