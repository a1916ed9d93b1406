"""Key-value stores for several devices (not built)."""

from mxnet._unbuilt import declare

declare(globals(), classes="KVStore KVStoreBase KVStoreServer", functions="create")
