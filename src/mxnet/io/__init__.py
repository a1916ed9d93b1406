"""Iterators over batches of data, as ``Module`` takes them."""

from mxnet.io.arrays import NDArrayIter
from mxnet.io.base import DataBatch, DataDesc, DataIter
from mxnet.io.wrappers import PrefetchingIter, ResizeIter
