"""Dense, dropout, embedding and flatten layers. MXNet keeps the containers and normalisations under this path too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet.gluon._types import InitializerLike, Operators, Tensor
from mxnet.gluon.block import Block as Block
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn.activations import Activation as Activation
from mxnet.gluon.nn.activations import trailing_activation
from mxnet.gluon.nn.containers import HybridLambda, HybridSequential, Lambda, Sequential
from mxnet.gluon.nn.normalization import BatchNorm, BatchNormReLU, GroupNorm, InstanceNorm, LayerNorm
from mxnet.gluon.nn.normalization import _BatchNorm as _BatchNorm

__all__ = [
    "Dense",
    "Dropout",
    "Embedding",
    "Flatten",
    "Sequential",
    "HybridSequential",
    "Lambda",
    "HybridLambda",
    "BatchNorm",
    "BatchNormReLU",
    "GroupNorm",
    "InstanceNorm",
    "LayerNorm",
]


class Dense(HybridBlock):
    """``activation(x @ weight.T + bias)``, with a weight of shape (units, in_units).

    With ``flatten``, all axes after the first count as one; without it, the layer acts on the last axis.
    ``in_units=0`` takes that size from the first input.
    """

    def __init__(
        self,
        units: int,
        activation: str | None = None,
        use_bias: bool = True,
        flatten: bool = True,
        dtype: Any = "float32",
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        in_units: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._units, self._in_units, self._flatten = units, in_units, flatten

        def parameter(name: str, shape: tuple[int, ...], init: InitializerLike) -> Any:
            return self.params.get(name, shape=shape, init=init, dtype=dtype, allow_deferred_init=True)

        self.weight = parameter("weight", (units, in_units), weight_initializer)
        self.bias = parameter("bias", (units,), bias_initializer) if use_bias else None
        self.act = trailing_activation(self, activation)

    def hybrid_forward(self, F: Operators, x: Tensor, weight: Tensor, bias: Tensor = None) -> Tensor:
        inputs = (x, weight) if bias is None else (x, weight, bias)
        y = F.FullyConnected(*inputs, num_hidden=self._units, flatten=self._flatten, no_bias=bias is None, name="fwd")
        return y if self.act is None else self.act(y)

    def __repr__(self) -> str:
        units, in_units = self.weight.shape
        return f"{type(self).__name__}({in_units or None} -> {units}, {self.act or 'linear'})"


class Dropout(HybridBlock):
    """In training, zeroes each value with probability ``rate`` and divides the others by ``1 - rate``.

    Along ``axes`` the values are kept or dropped together.
    """

    def __init__(self, rate: float, axes: Sequence[int] = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._rate, self._axes = rate, axes

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        if self._rate <= 0:
            return F.identity(x)
        return F.Dropout(x, p=self._rate, axes=self._axes, cudnn_off=False, name="fwd")

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p = {self._rate}, axes={self._axes})"


class Embedding(HybridBlock):
    """Replaces each index below ``input_dim`` by a learned vector of ``output_dim`` values."""

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        dtype: Any = "float32",
        weight_initializer: InitializerLike = None,
        sparse_grad: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._kwargs = {"input_dim": input_dim, "output_dim": output_dim, "dtype": dtype, "sparse_grad": sparse_grad}
        self.weight = self.params.get(
            "weight",
            shape=(input_dim, output_dim),
            dtype=dtype,
            init=weight_initializer,
            grad_stype="row_sparse" if sparse_grad else "default",
            allow_deferred_init=True,
        )

    def hybrid_forward(self, F: Operators, x: Tensor, weight: Tensor) -> Tensor:
        return F.Embedding(x, weight, **self._kwargs, name="fwd")

    def __repr__(self) -> str:
        options = self._kwargs
        return f"{type(self).__name__}({options['input_dim']} -> {options['output_dim']}, {options['dtype']})"


class Flatten(HybridBlock):
    """Joins all axes after the first into one."""

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.Flatten(x)

    def __repr__(self) -> str:
        return type(self).__name__
