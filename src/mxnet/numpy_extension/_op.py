"""The operators of ``mx.npx``, for arrays."""

import functools

from mxnet.ndarray.register import array_function
from mxnet.numpy import ndarray
from mxnet.numpy_extension import _functions

_make = functools.partial(array_function, ndarray)
__all__ = _functions.fill(globals(), _make)
