"""``mx.sym.npx.random``: the draws of ``mx.npx.random``, for symbols."""

from mxnet.numpy import _dispatch
from mxnet.numpy_extension import random as _random

__all__ = [name for name in _random.__all__ if name != "seed"]
globals().update({name: _dispatch.for_symbols(getattr(_random, name)) for name in __all__})
