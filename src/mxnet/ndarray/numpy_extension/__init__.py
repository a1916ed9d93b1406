"""``mx.nd.npx``: the operators of ``mx.npx``, which a block that is not hybridized has as ``F.npx``."""

from mxnet.ndarray.numpy_extension import image, random
from mxnet.ndarray.numpy_extension._op import *
