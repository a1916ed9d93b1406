"""Datasets (not built)."""

from mxnet._unbuilt import declare

declare(globals(), classes="Dataset SimpleDataset ArrayDataset RecordFileDataset")
