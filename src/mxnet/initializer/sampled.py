"""Initializers that draw random values. ``mx.random.seed`` makes them repeatable."""

from __future__ import annotations

import math

import numpy as np

from mxnet import ndarray as nd
from mxnet._core.docstrings import fill_doc
from mxnet.initializer.base import Initializer, fill_with, register
from mxnet.ndarray import NDArray

_FAN = """
factor_type
    The fan is the number of a unit's inputs for "in", of its outputs for "out", and their mean for "avg". For a
    weight of shape (outputs, inputs, ...), both are multiplied by the sizes of the further axes.
"""


def _fill_uniform(arr: NDArray, bound: float) -> None:
    nd.random.uniform(-bound, bound, shape=arr.shape, dtype=arr.dtype, ctx=arr.context, out=arr.as_nd_ndarray())


def _fill_normal(arr: NDArray, sigma: float) -> None:
    nd.random.normal(0, sigma, shape=arr.shape, dtype=arr.dtype, ctx=arr.context, out=arr.as_nd_ndarray())


@register
class Uniform(Initializer):
    """Draws uniformly from ``[-scale, scale]``.

    Examples
    --------
    >>> layer = mx.gluon.nn.Dense(4, in_units=8)
    >>> layer.initialize(mx.init.Uniform(0.5))
    >>> bool(layer.weight.data().abs().max() <= 0.5)
    True
    """

    def __init__(self, scale: float = 0.07) -> None:
        super().__init__(scale=scale)
        self.scale = scale

    def _init_weight(self, name: str, arr: NDArray) -> None:
        _fill_uniform(arr, self.scale)


@register
class Normal(Initializer):
    """Draws from a normal distribution with mean 0 and standard deviation ``sigma``.

    Examples
    --------
    >>> layer = mx.gluon.nn.Dense(200, in_units=200)
    >>> layer.initialize(mx.init.Normal(sigma=0.5))
    >>> round(float(layer.weight.data().asnumpy().std()), 1)
    0.5
    """

    def __init__(self, sigma: float = 0.01) -> None:
        super().__init__(sigma=sigma)
        self.sigma = sigma

    def _init_weight(self, name: str, arr: NDArray) -> None:
        _fill_normal(arr, self.sigma)


@register
class Orthogonal(Initializer):
    """Makes the rows or the columns, whichever are fewer, orthogonal and of length ``scale`` (Saxe et al., 2013).

    Axes after the first count as one. ``rand_type``, "uniform" or "normal", is the noise that is orthogonalised.

    Examples
    --------
    >>> layer = mx.gluon.nn.Dense(2, in_units=5)
    >>> layer.initialize(mx.init.Orthogonal(scale=1))
    >>> weight = layer.weight.data().asnumpy()
    >>> np.allclose(weight @ weight.T, np.eye(2), atol=1e-5)
    True
    """

    def __init__(self, scale: float = 1.414, rand_type: str = "uniform") -> None:
        super().__init__(scale=scale, rand_type=rand_type)
        self.scale = scale
        self.rand_type = rand_type

    def _init_weight(self, name: str, arr: NDArray) -> None:
        fill = {"uniform": _fill_uniform, "normal": _fill_normal}.get(self.rand_type)
        if fill is None:
            raise ValueError(f"Orthogonal: rand_type must be 'uniform' or 'normal', got {self.rand_type!r}.")
        noise = nd.zeros((arr.shape[0], math.prod(arr.shape[1:])), ctx=arr.context)
        fill(noise, 1.0)
        left, _, right = np.linalg.svd(noise.asnumpy().astype(np.float64), full_matrices=False)
        fill_with(arr, self.scale * (left @ right).reshape(arr.shape))


@register
@fill_doc(fan=_FAN)
class Xavier(Initializer):
    """Scales the draws by ``sqrt(magnitude / fan)``, to keep signals of one size from layer to layer.

    The weight needs at least two axes.

    Parameters
    ----------
    rnd_type
        "uniform" takes that scale as the bound, and "gaussian" as the standard deviation.
    {fan}
    magnitude
        The numerator. The defaults give the variance ``1 / fan`` (Glorot and Bengio, 2010).

    Examples
    --------
    >>> layer = mx.gluon.nn.Dense(8, in_units=16)
    >>> layer.initialize(mx.init.Xavier())
    >>> bool(layer.weight.data().abs().max() <= 0.5)  # sqrt(3 / 12)
    True
    """

    def __init__(self, rnd_type: str = "uniform", factor_type: str = "avg", magnitude: float = 3) -> None:
        super().__init__(rnd_type=rnd_type, factor_type=factor_type, magnitude=magnitude)
        self.rnd_type = rnd_type
        self.factor_type = factor_type
        self.magnitude = float(magnitude)

    def _init_weight(self, name: str, arr: NDArray) -> None:
        who = type(self).__name__
        if arr.ndim < 2:
            raise ValueError(
                f"{who} needs at least two axes, but {name} has shape {arr.shape}. "
                "Give that parameter an initializer of its own."
            )
        outputs, inputs, *window = arr.shape
        units = {"in": inputs, "out": outputs, "avg": (inputs + outputs) / 2}.get(self.factor_type)
        if units is None:
            raise ValueError(f"{who}: factor_type must be 'avg', 'in' or 'out', got {self.factor_type!r}.")
        fill = {"uniform": _fill_uniform, "gaussian": _fill_normal}.get(self.rnd_type)
        if fill is None:
            raise ValueError(f"{who}: rnd_type must be 'uniform' or 'gaussian', got {self.rnd_type!r}.")
        fill(arr, math.sqrt(self.magnitude / (units * math.prod(window))))


@register
@fill_doc(fan=_FAN)
class MSRAPrelu(Xavier):
    """Normal draws of variance ``2 / ((1 + slope²) fan)``, for rectifiers of that negative slope (He et al., 2015).

    Parameters
    ----------
    {fan}
    slope
        The rectifier's slope below 0. For ReLU it is 0.

    Examples
    --------
    >>> layer = mx.gluon.nn.Dense(1000, in_units=50)
    >>> layer.initialize(mx.init.MSRAPrelu("in", slope=0))
    >>> round(float(layer.weight.data().asnumpy().var()), 2)  # 2 / 50
    0.04
    """

    def __init__(self, factor_type: str = "avg", slope: float = 0.25) -> None:
        super().__init__("gaussian", factor_type, 2 / (1 + slope**2))
        self._kwargs = {"factor_type": factor_type, "slope": slope}
