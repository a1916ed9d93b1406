"""``mx.sym.npx``: the operators of ``mx.npx``, for symbols. A traced block has it as ``F.npx``."""

from mxnet.symbol.numpy_extension import image, random
from mxnet.symbol.numpy_extension._op import *
