"""BatchNorm on tensors. ``reference`` defines it, ``rule`` picks a kernel and moves the running statistics."""

from mxnet._core.kernels.batch_norm.reference import Options
from mxnet._core.kernels.batch_norm.rule import batch_norm

__all__ = ["Options", "batch_norm"]
