"""The array class and its functions, under the path that MXNet has for them."""

from mxnet.numpy import _functions
from mxnet.numpy._array import array, ndarray
from mxnet.numpy._functions import *  # noqa: F403

__all__ = ["array", "ndarray", *_functions.__all__]
