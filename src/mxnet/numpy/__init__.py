"""``mx.np``: arrays and functions that follow NumPy, with gradients, on any device."""

from mxnet._frontend import paths as _paths
from mxnet.numpy import linalg, multiarray, random, utils
from mxnet.numpy.multiarray import *
from mxnet.numpy.utils import *

_paths.publish(__name__, multiarray.ndarray)
