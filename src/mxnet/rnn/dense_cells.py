"""Cells for vectors."""

from __future__ import annotations

from typing import Any

from mxnet import symbol
from mxnet._core.docstrings import fill_doc
from mxnet.initializer import LSTMBias
from mxnet.rnn.base import RNNParams
from mxnet.rnn.gates import Elman, GatedCell, GatedRecurrent, LongShortTerm
from mxnet.symbol import Symbol

_DENSE_DOC = """
num_hidden
    The width of the output and of each state, which are ``(batch, num_hidden)``.
prefix, params
    As in ``BaseRNNCell``.
"""


class _Dense(GatedCell):
    def __init__(self, num_hidden: int, prefix: str, params: RNNParams | None, **initializers: Any) -> None:
        super().__init__(prefix, params)
        self._num_hidden = num_hidden
        self._make_variables(**initializers)

    @property
    def state_info(self) -> list[Any]:
        count = 2 if isinstance(self, LongShortTerm) else 1
        return [{"shape": (0, self._num_hidden), "__layout__": "NC"} for _ in range(count)]

    def _sums(self, inputs: Symbol, states: Any, name: str) -> tuple[Symbol, Symbol]:
        width = self._num_hidden * len(self._gate_names)
        return (
            symbol.FullyConnected(inputs, self._iW, self._iB, num_hidden=width, name=f"{name}i2h"),
            symbol.FullyConnected(states[0], self._hW, self._hB, num_hidden=width, name=f"{name}h2h"),
        )


@fill_doc(dense=_DENSE_DOC)
class RNNCell(_Dense, Elman):
    """The plain recurrence: ``h = activation(i2h(x) + h2h(h))``, with two dense layers.

    Parameters
    ----------
    {dense}
    activation
        An ``act_type`` of ``Activation``, or a function of a Symbol that takes ``name``.
    """

    def __init__(
        self, num_hidden: int, activation: Any = "tanh", prefix: str = "rnn_", params: RNNParams | None = None
    ) -> None:
        super().__init__(num_hidden, prefix, params)
        self._activation = activation


@fill_doc(dense=_DENSE_DOC)
class LSTMCell(_Dense, LongShortTerm):
    """An LSTM, whose states are the output and the memory. Its gates are input, forget, candidate and output.

    Parameters
    ----------
    {dense}
    forget_bias
        The first value of the forget gate's bias.
    """

    def __init__(
        self, num_hidden: int, prefix: str = "lstm_", params: RNNParams | None = None, forget_bias: float = 1.0
    ) -> None:
        super().__init__(num_hidden, prefix, params, i2h_bias=LSTMBias(forget_bias))


@fill_doc(dense=_DENSE_DOC)
class GRUCell(_Dense, GatedRecurrent):
    """A GRU that applies the reset gate after the state's layer, as cuDNN does.

    Parameters
    ----------
    {dense}
    """

    def __init__(self, num_hidden: int, prefix: str = "gru_", params: RNNParams | None = None) -> None:
        super().__init__(num_hidden, prefix, params)

    def _sums(self, inputs: Symbol, states: Any, name: str) -> tuple[Symbol, Symbol]:
        return super()._sums(inputs, states, f"{name}_")  # the layers' names in MXNet's graphs
