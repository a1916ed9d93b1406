"""``mx.nd.np``: ``mx.np`` as a block that is not hybridized has it, as ``F.np``."""

from mxnet.numpy import *
