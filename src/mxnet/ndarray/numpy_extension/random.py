"""``mx.nd.npx.random``: ``mx.npx.random`` as a block that is not hybridized has it."""

from mxnet.numpy_extension.random import *  # noqa: F403
