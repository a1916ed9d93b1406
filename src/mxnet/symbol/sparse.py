"""``mx.sym.sparse``. The operators that have kernels for sparse inputs."""

from mxnet._frontend.sparse_aliases import repeat_operators
from mxnet.symbol import op

repeat_operators(globals(), op)
