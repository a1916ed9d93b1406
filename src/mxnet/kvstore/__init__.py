"""Key-value stores, which sum gradients and share weights between devices and workers."""

from mxnet._unbuilt import declare
from mxnet.kvstore.base import KVStoreBase, TestStore, create
from mxnet.kvstore.kvstore import KVStore
from mxnet.kvstore.kvstore_server import KVStoreServer

declare(globals(), classes="BytePS Horovod")
