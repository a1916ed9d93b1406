"""``mx.sym.npx.image``: the operators of ``mx.sym.image``, for the symbols of ``mx.np``."""

from mxnet.numpy_extension import _functions
from mxnet.symbol.numpy_extension import _op

__all__ = _functions.fill_image(globals(), _op._make)
