"""The operators that ``nd.sparse`` and ``sym.sparse`` repeat. On dense arrays they are the ordinary ones."""

from __future__ import annotations

from types import ModuleType
from typing import Any

from mxnet._frontend.namespaces import fill

_OPERATORS = """
    ElementWiseSum Embedding FullyConnected LinearRegressionOutput LogisticRegressionOutput MAERegressionOutput abs
    adam_update add_n arccos arccosh arcsin arcsinh arctan arctanh broadcast_add broadcast_div broadcast_minus
    broadcast_mul broadcast_plus broadcast_sub cast_storage cbrt ceil clip concat cos cosh degrees dot elemwise_add
    elemwise_div elemwise_mul elemwise_sub exp expm1 fix floor ftrl_update gamma gammaln log log10 log1p log2
    make_loss mean negative norm radians relu rint round rsqrt sgd_mom_update sgd_update sigmoid sign sin sinh slice
    sqrt square stop_gradient sum tan tanh trunc where zeros_like
"""


def repeat_operators(namespace: dict[str, Any], dense: ModuleType) -> None:
    namespace.update({name: getattr(dense, name) for name in _OPERATORS.split()})
    fill(namespace, dense.make_function)  # and those that exist only here
