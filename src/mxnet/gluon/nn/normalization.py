"""Layers that bring their input to a mean of 0 and a variance of 1, then scale and shift it."""

from __future__ import annotations

from typing import Any

from mxnet._core import dtypes
from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import AFFINE, BATCH_STATISTICS, BLOCK_KWARGS, NAMING
from mxnet.gluon._types import InitializerLike, Operators, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.parameter import Parameter, ParameterDict

_SCALE = """
scale
    Whether the scale ``gamma`` is learned. If not, it keeps its initial value and still multiplies.
"""


class _Normalization(HybridBlock):
    """What all normalisations share: vectors of parameters, and ``_kwargs`` as the printed form."""

    _kwargs: dict[str, Any]

    def _vector(self, name: str, size: int, init: InitializerLike, learned: bool, **options: Any) -> Parameter:
        grad_req = "write" if learned else "null"
        return self.params.get(name, grad_req=grad_req, shape=(size,), init=init, allow_deferred_init=True, **options)

    def _describe(self, **more: object) -> str:
        fields = ", ".join(f"{key}={value!r}" for key, value in (self._kwargs | more).items())
        return f"{type(self).__name__}({fields})"


class _BatchNorm(_Normalization):
    """The base of ``BatchNorm`` and ``BatchNormReLU``, which differ in ``fuse_relu`` alone."""

    fuse_relu = False

    def __init__(
        self,
        axis: int = 1,
        momentum: float = 0.9,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        use_global_stats: bool = False,
        beta_initializer: InitializerLike = "zeros",
        gamma_initializer: InitializerLike = "ones",
        running_mean_initializer: InitializerLike = "zeros",
        running_variance_initializer: InitializerLike = "ones",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._kwargs = {
            "axis": axis,
            "eps": epsilon,
            "momentum": momentum,
            "fix_gamma": not scale,
            "use_global_stats": use_global_stats,
        }
        if in_channels:
            self.in_channels = in_channels

        def per_channel(name: str, init: InitializerLike, learned: bool) -> Parameter:
            # Not differentiable, so that setting grad_req on a whole net leaves the fixed vectors fixed.
            return self._vector(name, in_channels, init, learned, differentiable=learned)

        self.gamma = per_channel("gamma", gamma_initializer, scale)
        self.beta = per_channel("beta", beta_initializer, center)
        self.running_mean = per_channel("running_mean", running_mean_initializer, False)
        self.running_var = per_channel("running_var", running_variance_initializer, False)

    def cast(self, dtype: Any) -> None:
        """Cast the parameters to ``dtype``, or to float32 if that has 16 bits: too few for running statistics."""
        super().cast("float32" if dtypes.name(dtype) in ("float16", "bfloat16") else dtype)

    def hybrid_forward(
        self, F: Operators, x: Tensor, gamma: Tensor, beta: Tensor, running_mean: Tensor, running_var: Tensor
    ) -> Tensor:
        normalize = F.contrib.BatchNormWithReLU if self.fuse_relu else F.BatchNorm
        return normalize(x, gamma, beta, running_mean, running_var, **self._kwargs, name="fwd")

    def __repr__(self) -> str:
        return self._describe(in_channels=self.gamma.shape[0] or None)


@fill_doc(affine=AFFINE, batch_statistics=BATCH_STATISTICS, block_kwargs=BLOCK_KWARGS)
class BatchNorm(_BatchNorm):
    """``(x - mean) / sqrt(variance + epsilon) * gamma + beta``, for each channel along ``axis``.

    In training, the mean and the biased variance are those of the batch, over all other axes, and the forward pass
    moves the running statistics: ``running = momentum * running + (1 - momentum) * batch``. In prediction, the running
    statistics are used and stay as they are.

    Parameters
    ----------
    axis
        The axis of the channels: 1 for the layout NCHW, and 3 or -1 for NHWC.
    {affine}
    {batch_statistics}
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.BatchNorm()
    >>> layer.initialize()
    >>> with mx.autograd.record():
    ...     y = layer(mx.nd.array([[0], [20]]))
    >>> y.asnumpy().round(3).tolist()
    [[-1.0], [1.0]]
    >>> layer.running_mean.data().asnumpy().round(3).tolist()  # a tenth of the way to the batch's mean
    [1.0]
    """


@fill_doc(affine=AFFINE, batch_statistics=BATCH_STATISTICS, block_kwargs=BLOCK_KWARGS)
class BatchNormReLU(_BatchNorm):
    """``BatchNorm`` followed by ReLU, in one operator.

    Parameters
    ----------
    axis
        The axis of the channels.
    {affine}
    {batch_statistics}
    {block_kwargs}
    """

    fuse_relu = True


@fill_doc(affine=AFFINE, scale=_SCALE, block_kwargs=BLOCK_KWARGS)
class InstanceNorm(_Normalization):
    """Normalises each channel of each sample over its spatial axes, in training and prediction alike.

    The result is ``(x - mean) / sqrt(variance + epsilon) * gamma + beta``, with a gamma and a beta for each channel.

    Parameters
    ----------
    axis
        The axis of the channels.
    {affine}
    {scale}
    in_channels
        The number of channels. 0 takes it from the first input.
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.InstanceNorm()
    >>> layer.initialize()
    >>> layer(mx.nd.array([[[0, 2], [30, 10]]])).asnumpy().round(3).tolist()
    [[[-1.0, 1.0], [1.0, -1.0]]]
    """

    def __init__(
        self,
        axis: int = 1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = False,
        beta_initializer: InitializerLike = "zeros",
        gamma_initializer: InitializerLike = "ones",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._axis, self._epsilon = axis, epsilon
        self._kwargs = {"eps": epsilon, "axis": axis, "center": center, "scale": scale}
        self.gamma = self._vector("gamma", in_channels, gamma_initializer, scale)
        self.beta = self._vector("beta", in_channels, beta_initializer, center)

    def hybrid_forward(self, F: Operators, x: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
        def swap_channels(data: Tensor) -> Tensor:  # the operator has its channels on axis 1
            return data if self._axis == 1 else F.swapaxes(data, dim1=1, dim2=self._axis)

        return swap_channels(F.InstanceNorm(swap_channels(x), gamma, beta, eps=self._epsilon, name="fwd"))

    def __repr__(self) -> str:
        return self._describe(in_channels=self.gamma.shape[0])


@fill_doc(affine=AFFINE, scale=_SCALE, naming=NAMING)
class LayerNorm(_Normalization):
    """Normalises each vector along ``axis``, with a ``gamma`` and a ``beta`` for each position in it.

    The result is ``(x - mean) / sqrt(variance + epsilon) * gamma + beta``, in training and prediction alike.

    Parameters
    ----------
    axis
        The one axis that the mean and the biased variance are taken over.
    {affine}
    {scale}
    in_channels
        The size of that axis. 0 takes it from the first input.
    {naming}

    Examples
    --------
    >>> layer = mx.gluon.nn.LayerNorm()
    >>> layer.initialize()
    >>> layer(mx.nd.array([[0, 2], [30, 10]])).asnumpy().round(3).tolist()
    [[-1.0, 1.0], [1.0, -1.0]]
    """

    def __init__(
        self,
        axis: int = -1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        beta_initializer: InitializerLike = "zeros",
        gamma_initializer: InitializerLike = "ones",
        in_channels: int = 0,
        prefix: str | None = None,
        params: ParameterDict | None = None,
    ) -> None:
        super().__init__(prefix, params)
        self._axis, self._epsilon, self._center, self._scale = axis, epsilon, center, scale
        self._kwargs = {"eps": epsilon, "axis": axis, "center": center, "scale": scale}
        self.gamma = self._vector("gamma", in_channels, gamma_initializer, scale)
        self.beta = self._vector("beta", in_channels, beta_initializer, center)

    def hybrid_forward(self, F: Operators, data: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
        return F.LayerNorm(data, gamma, beta, axis=self._axis, eps=self._epsilon)

    def __repr__(self) -> str:
        return self._describe(in_channels=self.gamma.shape[0])


@fill_doc(affine=AFFINE, scale=_SCALE, naming=NAMING)
class GroupNorm(_Normalization):
    """Splits axis 1 into ``num_groups`` and normalises each group of each sample.

    ``gamma`` and ``beta`` have one value for each group, not for each channel.

    Parameters
    ----------
    num_groups
        The number of groups of neighbouring channels. It must divide the number of channels.
    {affine}
    {scale}
    {naming}

    Examples
    --------
    >>> layer = mx.gluon.nn.GroupNorm(num_groups=2)
    >>> layer.initialize()
    >>> layer(mx.nd.array([0, 2, 30, 10]).reshape(1, 4, 1)).asnumpy().round(3).ravel().tolist()
    [-1.0, 1.0, 1.0, -1.0]
    """

    def __init__(
        self,
        num_groups: int = 1,
        epsilon: float = 1e-5,
        center: bool = True,
        scale: bool = True,
        beta_initializer: InitializerLike = "zeros",
        gamma_initializer: InitializerLike = "ones",
        prefix: str | None = None,
        params: ParameterDict | None = None,
    ) -> None:
        super().__init__(prefix, params)
        self._num_groups, self._epsilon, self._center, self._scale = num_groups, epsilon, center, scale
        self._kwargs = {"eps": epsilon, "num_groups": num_groups, "center": center, "scale": scale}
        self.gamma = self._vector("gamma", num_groups, gamma_initializer, scale)
        self.beta = self._vector("beta", num_groups, beta_initializer, center)

    def hybrid_forward(self, F: Operators, data: Tensor, gamma: Tensor, beta: Tensor) -> Tensor:
        return F.GroupNorm(data, gamma, beta, num_groups=self._num_groups, eps=self._epsilon)

    def __repr__(self) -> str:
        return self._describe()
