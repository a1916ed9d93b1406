"""Graphs of operators: ``mx.sym``."""

from mxnet._frontend import lazy as _lazy
from mxnet.symbol import _internal, contrib, image, linalg, op, random, sparse, symbol
from mxnet.symbol.arithmetic import *
from mxnet.symbol.creation import *
from mxnet.symbol.op import *
from mxnet.symbol.symbol import Group, Symbol, Variable, load, load_json, var

_lazy.alias_generated(__name__)

# These stay out of the globals, where `import *` would hide the caller's own `np`.
__getattr__ = _lazy.submodules(__name__, np="numpy", npx="numpy_extension")
