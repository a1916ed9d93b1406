"""``mx.nd.np.random``: ``mx.np.random`` as a block that is not hybridized has it."""

from mxnet.numpy.random import *  # noqa: F403
