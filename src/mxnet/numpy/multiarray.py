"""The array class and its functions, under the path that MXNet has for them."""

from mxnet.numpy import _functions, _on_host, _protocols, fallback
from mxnet.numpy._array import array, ndarray
from mxnet.numpy._functions import *  # noqa: F403
from mxnet.numpy.fallback import *  # noqa: F403

_NUMPY_ARRAY_FUNCTION_DICT, _NUMPY_ARRAY_UFUNC_DICT = _protocols.FUNCTIONS, _protocols.UFUNCS
_as_mx_np_array = _on_host.from_host
_reshape_view = ndarray.reshape_view

__all__ = ["array", "ndarray", *_functions.__all__, *fallback.__all__]
