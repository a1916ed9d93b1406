"""``mx.sym.np.linalg``: the functions of ``mx.np.linalg`` that have operators, for symbols."""

from mxnet.numpy import _dispatch, _linalg

globals().update({name: _dispatch.for_symbols(getattr(_linalg, name)) for name in _linalg.__all__})
__all__ = list(_linalg.__all__)
