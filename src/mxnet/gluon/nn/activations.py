"""Layers that apply a nonlinearity to each element."""

from __future__ import annotations

from typing import Any

from mxnet.gluon._types import InitializerLike, Operators, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.initializer import Constant

__all__ = ["Activation", "LeakyReLU", "PReLU", "ELU", "SELU", "Swish", "GELU"]

_QUARTER = Constant(0.25)


class Activation(HybridBlock):
    """The function named by ``activation``: ``relu``, ``sigmoid``, ``tanh``, ``softrelu`` or ``softsign``."""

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


class LeakyReLU(HybridBlock):
    """``x`` where it is positive, and ``alpha * x`` elsewhere."""

    def __init__(self, alpha: float, **kwargs: Any) -> None:
        if not alpha >= 0:
            raise AssertionError(f"LeakyReLU: the slope alpha must be 0 or more, got {alpha!r}.")
        super().__init__(**kwargs)
        self._alpha = alpha

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.LeakyReLU(x, act_type="leaky", slope=self._alpha, name="fwd")

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._alpha})"


class PReLU(HybridBlock):
    """A leaky ReLU that learns its slope ``alpha``: one in all, or one for each of ``in_channels`` along axis 1."""

    def __init__(self, alpha_initializer: InitializerLike = _QUARTER, in_channels: int = 1, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.alpha = self.params.get("alpha", shape=(in_channels,), init=alpha_initializer)

    def hybrid_forward(self, F: Operators, x: Tensor, alpha: Tensor) -> Tensor:
        return F.LeakyReLU(x, gamma=alpha, act_type="prelu", name="fwd")


class ELU(HybridBlock):
    """``x`` where it is positive, and ``alpha * (exp(x) - 1)`` elsewhere."""

    def __init__(self, alpha: float = 1.0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._alpha = alpha

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.LeakyReLU(x, act_type="elu", slope=self._alpha)


class SELU(HybridBlock):
    """An ELU scaled so that it keeps a mean of 0 and a variance of 1."""

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.LeakyReLU(x, act_type="selu", name="fwd")


class GELU(HybridBlock):
    """``x`` times the probability that a standard normal value is below ``x``."""

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.LeakyReLU(x, act_type="gelu", name="fwd")


class Swish(HybridBlock):
    """``x * sigmoid(beta * x)``."""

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
