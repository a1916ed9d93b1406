"""The functions of ``mx.nd.np``, under the path that MXNet has for them."""

from mxnet.numpy import _functions
from mxnet.numpy._functions import *  # noqa: F403

__all__ = list(_functions.__all__)
