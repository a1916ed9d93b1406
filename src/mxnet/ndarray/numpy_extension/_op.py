"""The operators of ``mx.npx``, under the path that ``mx.nd`` has them."""

from mxnet.numpy_extension._op import *  # noqa: F403
