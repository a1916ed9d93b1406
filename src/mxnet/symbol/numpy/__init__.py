"""``mx.sym.np``: the functions of ``mx.np``, for symbols. A traced block has it as ``F.np``."""

from mxnet._frontend import paths as _paths
from mxnet.symbol.numpy import _internal, _op, _register, linalg, random
from mxnet.symbol.numpy._op import *
from mxnet.symbol.numpy._symbol import _Symbol

__all__ = list(_op.__all__)
_paths.publish(__name__, _Symbol)
