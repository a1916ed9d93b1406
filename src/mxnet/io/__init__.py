"""Data iterators (not built)."""

from mxnet._unbuilt import declare

declare(
    globals(),
    classes="DataBatch DataDesc DataIter MXDataIter NDArrayIter PrefetchingIter ResizeIter",
    functions="CSVIter ImageDetRecordIter ImageRecordIter LibSVMIter MNISTIter",
)
