"""Type names shared by the layers and losses."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from mxnet.initializer import Initializer

# One ``hybrid_forward`` runs on ``mx.nd`` with arrays and on ``mx.sym`` with symbols, which no static type expresses.
Operators: TypeAlias = Any
Tensor: TypeAlias = Any

InitializerLike: TypeAlias = "Initializer | str | None"
PerAxis: TypeAlias = int | Sequence[int]
