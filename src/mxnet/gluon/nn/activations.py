"""Layers that apply a nonlinearity to each element."""

from __future__ import annotations

from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import BLOCK_KWARGS, NAMING
from mxnet.gluon._types import InitializerLike, Operators, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.initializer import Constant

__all__ = ["Activation", "LeakyReLU", "PReLU", "ELU", "SELU", "Swish", "GELU"]

_QUARTER = Constant(0.25)


@fill_doc(block_kwargs=BLOCK_KWARGS)
class Activation(HybridBlock):
    """Applies a nonlinearity, chosen by name, to each element.

    Parameters
    ----------
    activation
        ``"relu"``, ``"sigmoid"``, ``"tanh"``, ``"softrelu"`` for ``log(1 + exp(x))``, or ``"softsign"`` for
        ``x / (1 + abs(x))``.
    {block_kwargs}

    Examples
    --------
    >>> mx.gluon.nn.Activation("relu")(mx.nd.array([-1, 2])).asnumpy().tolist()
    [0.0, 2.0]
    """

    def __init__(self, activation: str, **kwargs: Any) -> None:
        if not isinstance(activation, str):
            raise TypeError(
                f"An activation is given by its name, such as 'relu', got {type(activation).__name__}. "
                "To use a block, add it as a layer of its own."
            )
        self._act_type = activation  # the base class makes the prefix from it
        super().__init__(**kwargs)

    def _alias(self) -> str:
        return self._act_type

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.Activation(x, act_type=self._act_type, name="fwd")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._act_type})"


@fill_doc(block_kwargs=BLOCK_KWARGS)
class LeakyReLU(HybridBlock):
    """``x`` where it is positive, and ``alpha * x`` elsewhere.

    Parameters
    ----------
    alpha
        The fixed slope below zero: 0 or more.
    {block_kwargs}

    Examples
    --------
    >>> mx.gluon.nn.LeakyReLU(0.5)(mx.nd.array([-4, 2])).asnumpy().tolist()
    [-2.0, 2.0]
    """

    def __init__(self, alpha: float, **kwargs: Any) -> None:
        if not alpha >= 0:
            raise AssertionError(f"LeakyReLU: the slope alpha must be 0 or more, got {alpha!r}.")
        super().__init__(**kwargs)
        self._alpha = alpha

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.LeakyReLU(x, act_type="leaky", slope=self._alpha, name="fwd")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._alpha})"


@fill_doc(block_kwargs=BLOCK_KWARGS)
class PReLU(HybridBlock):
    """A ``LeakyReLU`` whose slope is the learned parameter ``alpha``.

    Parameters
    ----------
    alpha_initializer
        The first slope: an ``Initializer`` or its name. The default is the constant 0.25.
    in_channels
        The number of slopes: 1 for all elements, or one for each channel along axis 1.
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.PReLU()
    >>> layer.initialize()
    >>> layer(mx.nd.array([[-4, 2]])).asnumpy().tolist()
    [[-1.0, 2.0]]
    """

    def __init__(self, alpha_initializer: InitializerLike = _QUARTER, in_channels: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = self.params.get("alpha", shape=(in_channels,), init=alpha_initializer)

    def hybrid_forward(self, F: Operators, x: Tensor, alpha: Tensor) -> Tensor:
        return F.LeakyReLU(x, gamma=alpha, act_type="prelu", name="fwd")


@fill_doc(block_kwargs=BLOCK_KWARGS)
class ELU(HybridBlock):
    """``x`` where it is positive, and ``alpha * (exp(x) - 1)`` elsewhere.

    Parameters
    ----------
    alpha
        Very negative inputs approach ``-alpha``.
    {block_kwargs}

    Examples
    --------
    >>> mx.gluon.nn.ELU(2.0)(mx.nd.array([-100, 3])).asnumpy().tolist()
    [-2.0, 3.0]
    """

    def __init__(self, alpha: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._alpha = alpha

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.LeakyReLU(x, act_type="elu", slope=self._alpha)


@fill_doc(naming=NAMING)
class SELU(HybridBlock):
    """An ELU scaled so that it keeps a mean of 0 and a variance of 1.

    It is about ``1.0507 * x`` where ``x`` is positive, and ``1.7581 * (exp(x) - 1)`` elsewhere.

    Parameters
    ----------
    {naming}

    Examples
    --------
    >>> [round(y, 4) for y in mx.gluon.nn.SELU()(mx.nd.array([-100, 1])).asnumpy().tolist()]
    [-1.7581, 1.0507]
    """

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.LeakyReLU(x, act_type="selu", name="fwd")


@fill_doc(naming=NAMING)
class GELU(HybridBlock):
    """``x`` times the probability that a standard normal value is below ``x``.

    That is ``x * (1 + erf(x / sqrt(2))) / 2``, not the approximation by tanh.

    Parameters
    ----------
    {naming}

    Examples
    --------
    >>> [round(y, 4) for y in mx.gluon.nn.GELU()(mx.nd.array([-1, 1])).asnumpy().tolist()]
    [-0.1587, 0.8413]
    """

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.LeakyReLU(x, act_type="gelu", name="fwd")


@fill_doc(block_kwargs=BLOCK_KWARGS)
class Swish(HybridBlock):
    """``x * sigmoid(beta * x)``.

    Parameters
    ----------
    beta
        The fixed steepness of the gate. 1 gives the function also known as SiLU, and large values approach ReLU.
    {block_kwargs}

    Examples
    --------
    >>> [round(y, 4) for y in mx.gluon.nn.Swish()(mx.nd.array([0, 1])).asnumpy().tolist()]
    [0.0, 0.7311]
    """

    def __init__(self, beta: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._beta = beta

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        gate = F.sigmoid(x * self._beta, name="fwd")
        return x * gate


def trailing_activation(layer: HybridBlock, activation: str | None) -> Activation | None:
    """The ``act`` child of a dense or convolution layer, named as in ``dense0_relu``."""
    if activation is None:
        return None
    with layer.name_scope():
        return Activation(activation, prefix=f"{activation}_")
