"""Plain PyTorch for the operators that PyTorch lacks, copied from their own functions."""

from __future__ import annotations

from mxnet._core.export.pytorch.derived.helpers import Helpers, derivable_operators
from mxnet._core.export.pytorch.derived.literals import NotDerivable

__all__ = ["Helpers", "NotDerivable", "derivable_operators"]
