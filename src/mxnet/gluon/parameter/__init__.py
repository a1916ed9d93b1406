"""The weights of a network, and dictionaries of them."""

from __future__ import annotations

from mxnet.gluon.parameter.constant import Constant
from mxnet.gluon.parameter.dictionary import ParameterDict
from mxnet.gluon.parameter.variable import DeferredInitializationError, Parameter
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

tensor_types = (Symbol, NDArray)

__all__ = ["Constant", "DeferredInitializationError", "Parameter", "ParameterDict", "tensor_types"]
