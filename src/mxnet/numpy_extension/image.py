"""``mx.npx.image``: the operators of ``mx.nd.image`` for ``mx.np`` arrays, and everything in ``mx.image``."""

from mxnet.image import *  # noqa: F403
from mxnet.numpy_extension import _functions, _op

_functions.fill_image(globals(), _op._make)
