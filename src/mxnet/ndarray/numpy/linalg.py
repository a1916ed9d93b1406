"""``mx.nd.np.linalg``: ``mx.np.linalg`` as a block that is not hybridized has it."""

from mxnet.numpy.linalg import *  # noqa: F403
