"""A helper of MXNet's documentation, which its examples call."""

from __future__ import annotations

from typing import Any

from mxnet._unbuilt import declare
from mxnet.symbol import Symbol

declare(
    globals(), classes="ActivationDoc BroadcastPlusDoc ConcatDoc DropoutDoc EmbeddingDoc FlattenDoc FullyConnectedDoc"
)


class SymbolDoc:
    """Holds a helper that examples written for MXNet call."""

    @staticmethod
    def get_output_shape(sym: Symbol, **input_shapes: Any) -> dict[str, tuple[int, ...]]:
        """The shape of each output of ``sym`` by its name, from the inputs' shapes given as keywords."""
        return dict(zip(sym.list_outputs(), sym.infer_shape(**input_shapes)[1], strict=True))
