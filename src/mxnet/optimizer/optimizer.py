"""The optimizers under the module path by which saved states name them."""

from __future__ import annotations

from mxnet._frontend import paths as _paths
from mxnet.ndarray import abs as NDabs
from mxnet.optimizer.adaptive import FTML, AdaDelta, AdaGrad, Adam, Adamax, Ftrl, Nadam, RMSProp
from mxnet.optimizer.base import Optimizer, create, register
from mxnet.optimizer.large_batch import LAMB, LARS, LBSGD
from mxnet.optimizer.sgd import DCASGD, NAG, SGD, SGLD, Signum, Test, ccSGD
from mxnet.optimizer.updater import Updater, get_updater

__all__ = [
    "Optimizer", "Updater", "create", "register", "get_updater", "NDabs",
    "SGD", "ccSGD", "NAG", "Signum", "SGLD", "DCASGD", "Test",
    "Adam", "Adamax", "Nadam", "AdaGrad", "AdaDelta", "RMSProp", "Ftrl", "FTML",
    "LARS", "LBSGD", "LAMB",
]  # fmt: skip

_paths.publish_all(globals())
