"""Operators written in Python. Register a ``CustomOpProp``, then call ``F.Custom(..., op_type=name)``."""

from mxnet._frontend import paths as _paths
from mxnet.ndarray import NDArray
from mxnet.operator._custom import CustomOp, CustomOpProp, register
from mxnet.operator._legacy import NDArrayOp, NumpyOp, PythonOp
from mxnet.operator._listing import OperatorArguments, get_all_registered_operators, get_operator_arguments

_paths.publish_all(globals())
_paths.publish(__name__, register, get_all_registered_operators, get_operator_arguments)
