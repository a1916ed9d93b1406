"""``mx.np``: arrays and functions that follow NumPy, with gradients, on any device."""

from mxnet._frontend import paths as _paths
from mxnet.numpy import (
    _op,
    _register,
    arrayprint,
    fallback,
    function_base,
    io,
    linalg,
    multiarray,
    random,
    stride_tricks,
    utils,
)
from mxnet.numpy.arrayprint import set_printoptions
from mxnet.numpy.io import genfromtxt
from mxnet.numpy.multiarray import *
from mxnet.numpy.utils import *

_paths.publish(__name__, multiarray.ndarray)
