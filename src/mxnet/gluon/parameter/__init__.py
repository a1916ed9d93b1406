"""The weights of a network, and dictionaries of them."""

from __future__ import annotations

from mxnet._frontend import paths as _paths
from mxnet.gluon.parameter.constant import Constant
from mxnet.gluon.parameter.dictionary import ParameterDict
from mxnet.gluon.parameter.variable import DeferredInitializationError, Parameter, PendingInit
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

tensor_types = (Symbol, NDArray)

__all__ = ["Constant", "DeferredInitializationError", "Parameter", "ParameterDict", "tensor_types"]

_paths.publish_all(globals())
_paths.publish(__name__, PendingInit)
