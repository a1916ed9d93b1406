"""The one place that dispatches on storage types. The call path comes here if an input is not dense."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core.errors import warn
from mxnet._core.imperative.array import Array
from mxnet._core.registry.operators import Operator


def for_dense_kernel(operator: Operator, arrays: Sequence[Array]) -> list[Array]:
    """The inputs in dense form, with MXNet's notice that the operator has no kernel for their storage types."""
    stypes = ", ".join(array._stype for array in arrays)
    warn(
        f"Storage type fallback: {operator.name} has no kernel for inputs stored as [{stypes}], so they are made dense."
    )
    return [array._dense() for array in arrays]
