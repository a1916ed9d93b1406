"""The functions that ``mx.np`` and ``mx.sym.np`` share, gathered from the files of their families."""

# ruff: noqa: F403
from mxnet.numpy._creation import *
from mxnet.numpy._elementwise import *
from mxnet.numpy._joining import *
from mxnet.numpy._memory import *
from mxnet.numpy._numerical import *
from mxnet.numpy._ordering import *
from mxnet.numpy._products import *
from mxnet.numpy._reductions import *
from mxnet.numpy._selection import *
from mxnet.numpy._shapes import *

__all__ = [name for name in dir() if not name.startswith("_")]
