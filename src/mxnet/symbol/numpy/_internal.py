"""The ``_npi_`` operators on symbols of ``mx.np``, with their own inputs and attributes and without that prefix."""

from mxnet._frontend.array_classes import listing_outputs
from mxnet.numpy import _internal_operators
from mxnet.symbol.numpy._symbol import _Symbol
from mxnet.symbol.register import symbol_function

_FUNCTIONS = {
    name: listing_outputs(symbol_function(_Symbol, name, operator))
    for name, operator in _internal_operators.by_name().items()
}
__all__ = list(_FUNCTIONS)
globals().update(_FUNCTIONS)
