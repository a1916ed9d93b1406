"""Starting values for parameters. ``mx.init`` is the same module."""

from __future__ import annotations

from mxnet._frontend import paths as _paths
from mxnet.initializer.base import InitDesc, Initializer, alias, create, register
from mxnet.initializer.composite import FusedRNN, Load, Mixed
from mxnet.initializer.fixed import Bilinear, Constant, LSTMBias, One, Zero
from mxnet.initializer.sampled import MSRAPrelu, Normal, Orthogonal, Uniform, Xavier

__all__ = [
    "InitDesc", "Initializer", "alias", "create", "register",
    "Zero", "One", "Constant", "Bilinear", "LSTMBias",
    "Uniform", "Normal", "Orthogonal", "Xavier", "MSRAPrelu",
    "Load", "Mixed", "FusedRNN",
]  # fmt: skip

_paths.publish_all(globals())
_paths.publish(__name__, alias, create, register)
