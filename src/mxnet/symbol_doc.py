"""A helper of MXNet's documentation, which its examples call."""

from __future__ import annotations

from typing import Any

from mxnet.symbol import Symbol


class SymbolDoc:
    @staticmethod
    def get_output_shape(sym: Symbol, **input_shapes: Any) -> dict[str, tuple[int, ...]]:
        """Each output's shape, by its name."""
        return dict(zip(sym.list_outputs(), sym.infer_shape(**input_shapes)[1], strict=True))
