"""The ``_npi_`` operators on ``mx.np`` arrays, with their own inputs and attributes and without that prefix."""

from mxnet.ndarray.register import array_function
from mxnet.numpy import _internal_operators
from mxnet.numpy._array import ndarray

_FUNCTIONS = {name: array_function(ndarray, name, operator) for name, operator in _internal_operators.by_name().items()}
__all__ = list(_FUNCTIONS)
globals().update(_FUNCTIONS)
