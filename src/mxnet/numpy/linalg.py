"""``mx.np.linalg``: norms, inverses, solvers and decompositions. Types other than float64 compute in float32."""

from mxnet.numpy import _linalg, fallback_linalg
from mxnet.numpy._linalg import *  # noqa: F403
from mxnet.numpy.fallback_linalg import *  # noqa: F403

__all__ = [*_linalg.__all__, *fallback_linalg.__all__]
