"""All iterators, under the path that MXNet has for them."""

from mxnet._frontend import paths as _paths
from mxnet.io.arrays import NDArrayIter
from mxnet.io.base import DataBatch, DataDesc, DataIter
from mxnet.io.epochs import MXDataIter
from mxnet.io.libsvm import LibSVMIter
from mxnet.io.records import ImageDetRecordIter, ImageRecordInt8Iter, ImageRecordIter, ImageRecordUInt8Iter
from mxnet.io.tables import CSVIter, MNISTIter
from mxnet.io.wrappers import PrefetchingIter, ResizeIter

__all__ = [
    "DataBatch", "DataDesc", "DataIter", "MXDataIter", "NDArrayIter", "PrefetchingIter", "ResizeIter",
    "CSVIter", "LibSVMIter", "MNISTIter",
    "ImageDetRecordIter", "ImageRecordInt8Iter", "ImageRecordIter", "ImageRecordIter_v1", "ImageRecordUInt8Iter",
    "ImageRecordUInt8Iter_v1",
]  # fmt: skip

ImageRecordIter_v1, ImageRecordUInt8Iter_v1 = ImageRecordIter, ImageRecordUInt8Iter

_paths.publish_all(globals())
