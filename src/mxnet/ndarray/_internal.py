"""The operators whose names start with an underscore, on arrays."""

from mxnet._namespaces import fill
from mxnet.ndarray.ndarray import make_function

__all__ = fill(globals(), make_function)
