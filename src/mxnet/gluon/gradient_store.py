"""How a Trainer combines the gradients of a parameter's copies: the place of MXNet's key-value store."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet._core.errors import NotBuiltError
from mxnet.ndarray import NDArray
from mxnet.optimizer import Updater


class LocalStore:
    """Sums and spreads arrays over the contexts of one process."""

    def __init__(self, kind: str, updater: Updater) -> None:
        self.type = kind
        self._updater = updater  # holds the states when one update serves all the copies

    def total(self, copies: Sequence[NDArray], like: NDArray) -> NDArray:
        """Return the sum of ``copies`` as a new array on the context of ``like``."""
        total = copies[0].copyto(like.context)
        for copy in copies[1:]:
            total += copy.as_in_context(like.context)
        return total

    def spread(self, value: NDArray, copies: Sequence[NDArray]) -> None:
        """Write ``value`` into each of ``copies``."""
        for copy in copies:
            value.copyto(copy)


def check_kind(kvstore: Any, compression_params: Any) -> None:
    """Refuse what ``LocalStore`` cannot stand for."""
    if not isinstance(kvstore, str | None):
        raise TypeError(f"kvstore must be a name such as 'device', or None; got {kvstore!r}.")
    if kvstore and any(word in kvstore.lower() for word in ("dist", "horovod", "byteps")):
        raise NotBuiltError(f"The kvstore '{kvstore}'", "Train in one process, with kvstore='device'.")
    if compression_params:
        raise NotBuiltError("Gradient compression", "Leave compression_params out.")
