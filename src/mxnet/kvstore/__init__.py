"""Key-value stores, which sum gradients and share weights between devices and workers."""

from mxnet import _unbuilt
from mxnet.kvstore.base import KVStoreBase, TestStore, create
from mxnet.kvstore.kvstore import KVStore
from mxnet.kvstore.kvstore_server import KVStoreServer

_unbuilt.declare(globals(), classes="BytePS Horovod")
