"""Writes a model as plain PyTorch code, and runs what was written."""

from mxnet._core.export.pytorch.loader import load
from mxnet._core.export.pytorch.writer import supported_operators, write

__all__ = ["load", "supported_operators", "write"]
