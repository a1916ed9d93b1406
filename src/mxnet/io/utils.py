"""The helper that programs' own iterators import from here."""

from mxnet.io.arrays import _init_data as _init_data
