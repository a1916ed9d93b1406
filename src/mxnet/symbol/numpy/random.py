"""``mx.sym.np.random``: the draws of ``mx.np.random``, for symbols."""

from mxnet.numpy import _dispatch
from mxnet.numpy import random as _random

__all__ = list(_random.__all__)
globals().update({name: _dispatch.for_symbols(getattr(_random, name)) for name in __all__})
