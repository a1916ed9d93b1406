"""MXNet's parameter server, whose work the workers do here."""

from __future__ import annotations

from mxnet.kvstore.base import KVStoreBase


class KVStoreServer:
    """For programs that start their own server role. It keeps ``kvstore``, and has no work to do."""

    def __init__(self, kvstore: KVStoreBase) -> None:
        self.kvstore = kvstore

    def run(self) -> None:
        """Return at once: each worker keeps the values and runs the optimizer, so there is nothing to serve."""
