"""Optimizers: the rules by which gradients change parameters."""

from __future__ import annotations

from mxnet.optimizer import contrib, optimizer
from mxnet.optimizer.optimizer import *

__all__ = [*optimizer.__all__, "contrib"]
