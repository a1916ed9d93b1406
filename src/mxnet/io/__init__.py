"""Iterators over batches of data, as ``Module`` takes them."""

from mxnet.io import io, utils
from mxnet.io.io import *
from mxnet.io.utils import _init_data
