"""Finds the function of ``mx.np`` or ``mx.npx`` that stands for an operator."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mxnet import numpy, numpy_extension

_NP_OP_SUBMODULE_LIST = ["_random_", "_linalg_"]
_NP_EXT_OP_SUBMODULE_LIST = ["_image_", "_random_"]


def _get_builtin_op(op_name: str) -> Callable[..., Any] | None:
    """The function for a name such as ``_np_sum`` or ``_npx__image_resize``. None for a name of another family."""
    families = ("_np_", numpy, _NP_OP_SUBMODULE_LIST), ("_npx_", numpy_extension, _NP_EXT_OP_SUBMODULE_LIST)
    for prefix, package, submodules in families:
        if op_name.startswith(prefix):
            name = op_name.removeprefix(prefix)
            inner = next((each for each in submodules if name.startswith(each)), "")
            module = getattr(package, inner.strip("_")) if inner else package
            if (function := getattr(module, name.removeprefix(inner), None)) is None:
                raise ValueError(f"{module.__name__} has no function for the operator {op_name}.")
            return function
    return None
