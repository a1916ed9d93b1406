"""``mx.nd.npx``: ``mx.npx`` as a block that is not hybridized has it, as ``F.npx``."""

from mxnet.numpy_extension import *
