"""``mx.nd.np``: ``mx.np`` as a block that is not hybridized has it, as ``F.np``."""

from mxnet.ndarray.numpy import _api_internal, _internal, _op, _register
from mxnet.numpy import *
