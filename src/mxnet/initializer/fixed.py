"""Initializers that write known values."""

from __future__ import annotations

from typing import Any

from mxnet.initializer.base import Initializer, alias, fill_with, register
from mxnet.ndarray import NDArray


@register
@alias("zeros")
class Zero(Initializer):
    """Fills with 0. Its name is "zeros" or "zero"."""

    def __init__(self) -> None:
        super().__init__()

    def _init_weight(self, name: str, arr: NDArray) -> None:
        fill_with(arr, 0)


@register
@alias("ones")
class One(Initializer):
    """Fills with 1. Its name is "ones" or "one".

    As a whole model's initializer it leaves biases at 0.
    """

    def __init__(self) -> None:
        super().__init__()

    def _init_weight(self, name: str, arr: NDArray) -> None:
        fill_with(arr, 1)


@register
class Constant(Initializer):
    """Fills with ``value``: a number, or an array that broadcasts to the parameter's shape.

    Examples
    --------
    >>> layer = mx.gluon.nn.Dense(1, in_units=2)
    >>> layer.initialize(mx.init.Constant(0.5))
    >>> layer.weight.data().asnumpy().tolist()
    [[0.5, 0.5]]
    """

    def __init__(self, value: Any) -> None:
        super().__init__(value=value)
        self.value = value

    def _init_weight(self, name: str, arr: NDArray) -> None:
        fill_with(arr, self.value)


@register
class Bilinear(Initializer):
    """Makes every filter of a transposed convolution a bilinear upsampler.

    The weight has four axes, of which the last two are the filter's. Its width is twice the upsampling factor, less 1
    if that factor is odd.
    """

    def __init__(self) -> None:
        super().__init__()

    def _init_weight(self, name: str, arr: NDArray) -> None:
        self._init_bilinear(name, arr)


@register
class LSTMBias(Initializer):
    """Fills an LSTM's bias with 0, except the forget gate (the second quarter), which gets ``forget_bias``.

    Examples
    --------
    >>> bias = mx.gluon.Parameter("bias", shape=(4,), init=mx.init.LSTMBias(2))
    >>> bias.initialize()
    >>> bias.data().asnumpy().tolist()
    [0.0, 2.0, 0.0, 0.0]
    """

    def __init__(self, forget_bias: float = 1.0) -> None:
        super().__init__(forget_bias=forget_bias)
        self.forget_bias = forget_bias

    def _init_weight(self, name: str, arr: NDArray) -> None:
        gate = arr.shape[0] // 4
        fill_with(arr, 0)
        arr[gate : 2 * gate] = self.forget_bias
