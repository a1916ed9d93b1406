"""Dense, dropout, embedding and flatten layers. MXNet keeps the containers and normalisations under this path too."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._frontend import paths as _paths
from mxnet.gluon._docs import BLOCK_KWARGS, INITIALIZERS, NAMING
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


@fill_doc(initializers=INITIALIZERS, block_kwargs=BLOCK_KWARGS)
class Dense(HybridBlock):
    """A fully connected layer: ``activation(x @ weight.T + bias)``, with a weight of shape (units, in_units).

    Parameters
    ----------
    units
        The number of output features.
    activation
        The name of an ``Activation`` to apply to the result, or None.
    use_bias
        Whether a learned number is added to each output feature.
    flatten
        If true, all axes after the first count as one, and the result is (batch, units). If false, the layer acts on
        the last axis alone: (..., in_units) becomes (..., units).
    dtype
        The type of the weight and the bias.
    {initializers}
    in_units
        The number of input features. 0 takes it from the first input.
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.Dense(2, weight_initializer="ones")
    >>> layer.initialize()
    >>> layer(mx.nd.array([[1, 2, 3]])).asnumpy().tolist()
    [[6.0, 6.0]]
    >>> layer.weight.shape
    (2, 3)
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


@fill_doc(block_kwargs=BLOCK_KWARGS)
class Dropout(HybridBlock):
    """In training, zeroes each value with probability ``rate`` and divides the others by ``1 - rate``.

    Outside training, which ``autograd.record()`` switches on, the values pass unchanged.

    Parameters
    ----------
    rate
        The probability of a zero: 0 or more, and below 1.
    axes
        The axes along which values are kept or dropped together. For images, (2, 3) drops whole channels.
    {block_kwargs}

    Examples
    --------
    >>> layer, x = mx.gluon.nn.Dropout(0.5), mx.nd.ones(100)
    >>> np.unique(layer(x).asnumpy()).tolist()
    [1.0]
    >>> with mx.autograd.record():
    ...     np.unique(layer(x).asnumpy()).tolist()
    [0.0, 2.0]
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


@fill_doc(block_kwargs=BLOCK_KWARGS)
class Embedding(HybridBlock):
    """Replaces each index by a learned vector: an input of shape (...) gives (..., output_dim).

    Parameters
    ----------
    input_dim
        The number of vectors. Indices run from 0 to ``input_dim - 1``, and may be stored as floats.
    output_dim
        The length of a vector. The weight has the shape (input_dim, output_dim).
    dtype
        The type of the weight and of the result.
    weight_initializer
        An ``Initializer`` or its name. None leaves the choice to ``initialize()``.
    sparse_grad
        Whether the weight's gradient is row-sparse, with just the rows that were looked up. SGD and Adam then change
        only those, so a step costs the same for a table of any size.
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.Embedding(3, 2)
    >>> layer.initialize()
    >>> layer.weight.set_data(mx.nd.array([[0, 1], [10, 11], [20, 21]]))
    >>> layer(mx.nd.array([2, 0])).asnumpy().tolist()
    [[20.0, 21.0], [0.0, 1.0]]
    """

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


@fill_doc(naming=NAMING)
class Flatten(HybridBlock):
    """Joins all axes after the first into one.

    Parameters
    ----------
    {naming}

    Examples
    --------
    >>> mx.gluon.nn.Flatten()(mx.nd.ones((2, 3, 4))).shape
    (2, 12)
    """

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.Flatten(x)

    def __repr__(self) -> str:
        return type(self).__name__


_paths.publish_all(globals())
