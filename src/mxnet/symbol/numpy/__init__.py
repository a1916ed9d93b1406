"""``mx.sym.np``: the functions of ``mx.np``, for symbols. A traced block has it as ``F.np``."""

from mxnet._frontend import paths as _paths
from mxnet.numpy import _dispatch, _functions
from mxnet.symbol.numpy import linalg, random
from mxnet.symbol.numpy._symbol import _Symbol

globals().update({name: _dispatch.for_symbols(getattr(_functions, name)) for name in _functions.__all__})
__all__ = list(_functions.__all__)
_paths.publish(__name__, _Symbol)
