"""``mx.sym.sparse``. Sparse storage is not built, so its operators work on dense data alone."""

from mxnet._frontend.sparse_aliases import repeat_operators
from mxnet.symbol import op

repeat_operators(globals(), op)
