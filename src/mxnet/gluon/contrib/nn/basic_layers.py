"""Parallel branches, the identity and synchronised BatchNorm. MXNet keeps pixel shuffling under this path too."""

from __future__ import annotations

from typing import Any, Self

from mxnet import ndarray
from mxnet._core.docstrings import fill_doc
from mxnet._frontend import paths as _paths
from mxnet.context import num_gpus
from mxnet.gluon._docs import AFFINE, BATCH_STATISTICS, BLOCK_KWARGS, NAMING
from mxnet.gluon._types import InitializerLike, Operators, Tensor
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.block.classic_operators import operators_of
from mxnet.gluon.contrib.nn.pixel_shuffle import PixelShuffle1D, PixelShuffle2D, PixelShuffle3D
from mxnet.gluon.nn import BatchNorm, HybridSequential, Sequential
from mxnet.gluon.nn.containers import _Chain
from mxnet.gluon.parameter import ParameterDict

__all__ = [
    "Concurrent",
    "HybridConcurrent",
    "Identity",
    "SparseEmbedding",
    "SyncBatchNorm",
    "PixelShuffle1D",
    "PixelShuffle2D",
    "PixelShuffle3D",
]


class _Branches(_Chain):
    """A block whose children all take its input."""

    def __init__(self, axis: int = -1, prefix: str | None = None, params: ParameterDict | None = None) -> None:
        super().__init__(prefix, params)
        self.axis = axis

    def _empty_like(self) -> Self:
        part = super()._empty_like()
        part.axis = self.axis
        return part

    def _join_children(self, F: Operators, x: Tensor) -> Tensor:
        return F.concat(*(branch(x) for branch in self), dim=self.axis)


@fill_doc(naming=NAMING)
class Concurrent(_Branches, Sequential):
    """Gives its input to every child, and joins their results along ``axis``.

    Parameters
    ----------
    axis
        The axis to concatenate along. The results must agree in all others.
    {naming}
    """

    def forward(self, x: Tensor) -> Tensor:
        return self._join_children(operators_of(x), x)


@fill_doc(naming=NAMING)
class HybridConcurrent(_Branches, HybridSequential):
    """A ``Concurrent`` of hybrid blocks, which ``hybridize()`` compiles into one graph.

    Parameters
    ----------
    axis
        The axis to concatenate along. The results must agree in all others.
    {naming}

    Examples
    --------
    >>> both = mx.gluon.contrib.nn.HybridConcurrent(axis=1)
    >>> both.add(mx.gluon.contrib.nn.Identity(), mx.gluon.nn.Activation("relu"))
    >>> both(mx.nd.array([[-1, 2]])).asnumpy().tolist()
    [[-1.0, 2.0, 0.0, 2.0]]
    """

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return self._join_children(F, x)


@fill_doc(naming=NAMING)
class Identity(HybridBlock):
    """Returns its input. As a branch of a ``HybridConcurrent`` it makes a skip connection.

    Parameters
    ----------
    {naming}
    """

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return x


@fill_doc(block_kwargs=BLOCK_KWARGS)
class SparseEmbedding(Block):
    """``nn.Embedding`` with a row-sparse weight and gradient. Each context gets only the rows that it looks up.

    It needs a ``Trainer`` before its first call, and cannot be hybridized. On one context,
    ``nn.Embedding(sparse_grad=True)`` does the same work without these limits.

    Parameters
    ----------
    input_dim
        The number of vectors. An index outside 0 to ``input_dim - 1`` is an error.
    output_dim
        The length of a vector.
    dtype
        The type of the weight and of the result.
    weight_initializer
        An ``Initializer`` or its name. None leaves the choice to ``initialize()``.
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.contrib.nn.SparseEmbedding(1000, 2, weight_initializer="ones")
    >>> layer.initialize()
    >>> trainer = mx.gluon.Trainer(layer.collect_params(), "sgd")
    >>> layer(mx.nd.array([7])).asnumpy().tolist()
    [[1.0, 1.0]]
    """

    def __init__(
        self,
        input_dim: int,
        output_dim: int,
        dtype: Any = "float32",
        weight_initializer: InitializerLike = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._kwargs = {"input_dim": input_dim, "output_dim": output_dim, "dtype": dtype, "sparse_grad": True}
        storage = {"stype": "row_sparse", "grad_stype": "row_sparse"}
        self.weight = self.params.get(
            "weight", shape=(input_dim, output_dim), dtype=dtype, init=weight_initializer, **storage
        )

    def forward(self, x: ndarray.NDArray) -> ndarray.NDArray:
        """The vectors of the indices ``x``: the shape (...) gives (..., output_dim)."""
        return ndarray.Embedding(x, self.weight.row_sparse_data(x), **self._kwargs, name="fwd")

    def __repr__(self) -> str:
        return "{}({input_dim} -> {output_dim}, {dtype})".format(type(self).__name__, **self._kwargs)


@fill_doc(affine=AFFINE, batch_statistics=BATCH_STATISTICS, block_kwargs=BLOCK_KWARGS)
class SyncBatchNorm(BatchNorm):
    """``BatchNorm`` along axis 1, by the statistics of a batch that is split over workers and devices.

    Parameters
    ----------
    num_devices
        How many contexts of this process have a share, each in a thread of its own. None is the number of contexts that
        the parameters are on or, if that is one, the number of GPUs.
    {affine}
    {batch_statistics}
    {block_kwargs}
    """

    def __init__(
        self,
        in_channels: int = 0,
        num_devices: int | None = None,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        use_global_stats: bool = False,
        beta_initializer: InitializerLike = "zeros",
        gamma_initializer: InitializerLike = "ones",
        running_mean_initializer: InitializerLike = "zeros",
        running_variance_initializer: InitializerLike = "ones",
        **kwargs: Any,
    ) -> None:
        initializers = (beta_initializer, gamma_initializer, running_mean_initializer, running_variance_initializer)
        super().__init__(1, momentum, epsilon, center, scale, use_global_stats, *initializers, in_channels, **kwargs)
        del self._kwargs["axis"]
        self._kwargs.update(ndev=self._get_num_devices() if num_devices is None else num_devices, key=self.prefix)
        self._counts_contexts = num_devices is None

    def _get_num_devices(self) -> int:
        return max(num_gpus(), 1)

    def hybrid_forward(
        self, F: Operators, x: Tensor, gamma: Tensor, beta: Tensor, running_mean: Tensor, running_var: Tensor
    ) -> Tensor:
        options = self._kwargs
        if self._counts_contexts and self.beta._has_contexts() and len(self.beta.list_ctx()) > 1:
            options = {**options, "ndev": len(self.beta.list_ctx())}
        return F.contrib.SyncBatchNorm(x, gamma, beta, running_mean, running_var, **options, name="fwd")


_paths.publish_all(globals())
