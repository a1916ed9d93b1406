"""The functions that tell whether arrays are views of each other."""

from __future__ import annotations

from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.ops.numpy.writing import overlap
from mxnet.numpy._dispatch import Tensor, as_array, call, is_symbol

__all__ = ["may_share_memory", "shares_memory"]

_PARAMETERS = """
a, b
    Two arrays. Symbols give a boolean symbol without axes.
max_work
    NumPy's limit on the effort. The answer is exact under any limit, since an array is one run of memory.
"""


@fill_doc(parameters=_PARAMETERS)
def shares_memory(a: Tensor, b: Tensor, max_work: int | None = None) -> Any:
    """Whether writing to one array can change the other.

    Parameters
    ----------
    {parameters}
    """
    if is_symbol(a) or is_symbol(b):
        return call("_npi_share_memory", a, b)
    return overlap(as_array(a, user="shares_memory")._t, as_array(b, user="shares_memory")._t)


@fill_doc(parameters=_PARAMETERS)
def may_share_memory(a: Tensor, b: Tensor, max_work: int | None = None) -> Any:
    """The same as ``shares_memory``.

    Parameters
    ----------
    {parameters}
    """
    return shares_memory(a, b, max_work)
