"""Two-bit gradient compression."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

from mxnet._core.errors import MXNetError
from mxnet.ndarray import NDArray


class TwoBit:
    """Rounds each element to 0 or plus or minus a threshold, and carries what was lost into the next gradient."""

    def __init__(self, params: Mapping[str, Any]) -> None:
        if params.get("type") != "2bit" or params.keys() - {"type", "threshold"}:
            raise MXNetError(f"Gradient compression takes {{'type': '2bit', 'threshold': number}}, got {params}.")
        self._threshold = float(params.get("threshold", 0.5))
        if not self._threshold > 0:
            raise MXNetError(f"The threshold of gradient compression must be above 0, got {self._threshold}.")
        self._residuals: dict[Hashable, NDArray] = {}

    def __call__(self, sender: Hashable, gradient: NDArray) -> NDArray:
        residual = self._residuals.get(sender)
        owed = gradient if residual is None else gradient + residual.as_in_context(gradient.context)
        sent = ((owed >= self._threshold) - (owed <= -self._threshold)) * self._threshold
        self._residuals[sender] = owed - sent
        return sent
