"""Rows of a table that is sparse, or whose gradient is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from torch import Tensor

from mxnet._core.kernels.sparse import linking
from mxnet._core.kernels.sparse.formats import DENSE, Stored
from mxnet._core.ops.tensor import gathering
from mxnet._core.registry.storage import kernel, takes


def _table_gradient(grads: Sequence[Stored], inputs: Sequence[Any], *_: Any, input_dim: int, **attrs: Any) -> Any:
    ids, table = inputs
    rows = linking.dense_form(grads[0]).reshape(-1, table.shape[1])
    return None, linking.repeated_rows(gathering._positions(ids, input_dim), rows, table.shape)


@kernel(
    "Embedding", takes(DENSE, DENSE, gives=DENSE), backward=_table_gradient, on_dense=lambda attrs: attrs.sparse_grad
)
def _embedding(data: Tensor, weight: Tensor, **attrs: Any) -> Tensor:
    return gathering.embedding(data, weight, **attrs)
