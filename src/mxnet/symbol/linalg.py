"""The linear-algebra operators, on symbols."""

from mxnet._namespaces import fill
from mxnet.symbol.symbol import make_function

__all__ = fill(globals(), make_function)
