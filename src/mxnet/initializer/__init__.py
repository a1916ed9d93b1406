"""Starting values for parameters. ``mx.init`` is the same module."""

from __future__ import annotations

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

# Pickles and GluonTS's saved models record a class by its module.
for _name in __all__:
    globals()[_name].__module__ = __name__
