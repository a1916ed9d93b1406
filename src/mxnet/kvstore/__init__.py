"""Key-value stores, which sum gradients and share weights between devices."""

from mxnet._unbuilt import declare
from mxnet.kvstore.base import KVStoreBase, create
from mxnet.kvstore.kvstore import KVStore

declare(globals(), classes="KVStoreServer")
