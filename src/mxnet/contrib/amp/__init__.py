"""Automatic mixed precision: products in 16 bits, and weights, statistics and sums in float32."""

from mxnet.contrib.amp import amp, lists, loss_scaler
from mxnet.contrib.amp.amp import *
from mxnet.contrib.amp.amp import __all__ as _functions

__all__ = ["amp", "lists", "loss_scaler", *_functions]
