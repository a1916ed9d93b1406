"""Tells the 0s and 1s that a comparison gave from ordinary numbers, so that indexing by them can warn."""

from __future__ import annotations

from torch import Tensor

from mxnet._core.torch_private import version_of


def mark_comparison(result: Tensor) -> Tensor:
    vars(result.untyped_storage())["is_comparison"] = True  # on the memory, so that views have the mark too
    return result


def is_comparison(tensor: Tensor) -> bool:
    """Whether this is a comparison's result, or a view of one, that has not been written since."""
    return hasattr(tensor.untyped_storage(), "is_comparison") and version_of(tensor) == 0
