"""The plain, LSTM and GRU cells."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import NAMING, RECURRENT_INITIALIZERS, RECURRENT_SIZES
from mxnet.gluon._types import InitializerLike, Operators, Tensor
from mxnet.gluon.parameter import Parameter, ParameterDict
from mxnet.gluon.rnn.base import HybridRecurrentCell, StateInfo
from mxnet.gluon.rnn.sequences import States
from mxnet.gluon.rnn.steps import Activation, gru_step, lstm_step


class WeightedCell(HybridRecurrentCell):
    """A cell with weights from the input (i2h) and from its previous output (h2h)."""

    i2h_weight: Parameter
    h2h_weight: Parameter

    def _add_params(self, **shapes_and_initializers: tuple[Sequence[int], InitializerLike]) -> None:
        for name, (shape, init) in shapes_and_initializers.items():
            setattr(self, name, self.params.get(name, shape=shape, init=init, allow_deferred_init=True))

    def _add_dense_params(self, rows: int, inputs: int, outputs: int, initializers: Sequence[InitializerLike]) -> None:
        shapes = {"i2h_weight": (rows, inputs), "h2h_weight": (rows, outputs), "i2h_bias": (rows,), "h2h_bias": (rows,)}
        self._add_params(**{name: (shapes[name], init) for name, init in zip(shapes, initializers, strict=True)})

    @property
    def _stem(self) -> str:
        return f"t{self._counter}_"

    def _products(self, F: Operators, inputs: Tensor, previous: Tensor, *weights: Tensor) -> list[Tensor]:
        """The input and the previous output, each times its weight, plus its bias."""
        rows = self.i2h_weight.shape[0]
        return [
            F.FullyConnected(data, weights[at], weights[at + 2], num_hidden=rows, name=self._stem + name)
            for at, (name, data) in enumerate((("i2h", inputs), ("h2h", previous)))
        ]

    def _applying(self, F: Operators, activation: Any) -> Activation:
        return partial(self._get_activation, F, activation=activation)

    def _sizes(self) -> str:
        rows, inputs = self.i2h_weight.shape
        return f"{inputs or None} -> {rows}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._sizes()})"


def vector_states(batch_size: int, *sizes: int) -> StateInfo:
    return [{"shape": (batch_size, size), "__layout__": "NC"} for size in sizes]


@fill_doc(recurrent_sizes=RECURRENT_SIZES, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class RNNCell(WeightedCell):
    """``h = activation(W_i x + b_i + W_h h + b_h)``, with the one state ``h``.

    ``x`` has the shape (batch, input_size), and ``h``, which is also the output, (batch, hidden_size).

    Parameters
    ----------
    {recurrent_sizes}
    activation
        The name of an ``Activation``, a block or a function.
    {recurrent_initializers}
    {naming}

    Examples
    --------
    >>> cell = mx.gluon.rnn.RNNCell(1, activation="relu")
    >>> cell.initialize(mx.init.One())  # so that it keeps a running sum
    >>> outputs, _ = cell.unroll(3, mx.nd.array([[[1], [2], [3]]]), merge_outputs=True)
    >>> outputs.asnumpy().tolist()
    [[[1.0], [3.0], [6.0]]]
    """

    def __init__(
        self,
        hidden_size: int,
        activation: Any = "tanh",
        i2h_weight_initializer: InitializerLike = None,
        h2h_weight_initializer: InitializerLike = None,
        i2h_bias_initializer: InitializerLike = "zeros",
        h2h_bias_initializer: InitializerLike = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: ParameterDict | None = None,
    ) -> None:
        super().__init__(prefix=prefix, params=params)
        self._hidden_size, self._activation, self._input_size = hidden_size, activation, input_size
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        self._add_dense_params(hidden_size, input_size, hidden_size, initializers)

    def _alias(self) -> str:
        return "rnn"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        return vector_states(batch_size, self._hidden_size)

    def hybrid_forward(
        self,
        F: Operators,
        inputs: Tensor,
        states: States,
        i2h_weight: Tensor,
        h2h_weight: Tensor,
        i2h_bias: Tensor,
        h2h_bias: Tensor,
    ) -> tuple[Tensor, States]:
        products = self._products(F, inputs, states[0], i2h_weight, h2h_weight, i2h_bias, h2h_bias)
        total = F.elemwise_add(*products, name=f"{self._stem}plus0")
        output = self._get_activation(F, total, self._activation, name=f"{self._stem}out")
        return output, [output]

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._sizes()}, {self._activation})"


@fill_doc(recurrent_sizes=RECURRENT_SIZES, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class LSTMCell(WeightedCell):
    """Long short-term memory, with the states ``h`` and ``c``.

    ``W_i x + b_i + W_h h + b_h`` is cut into the parts i, f, g and o. With ``s`` for ``recurrent_activation``,
    ``c = s(f) c + s(i) activation(g)`` and ``h = s(o) activation(c)``.

    ``x`` has the shape (batch, input_size), and both states (batch, hidden_size). The output is ``h``.

    Parameters
    ----------
    {recurrent_sizes}
    {recurrent_initializers}
    {naming}
    activation, recurrent_activation
        For the values and for the gates: each the name of an ``Activation``, a block or a function.

    Examples
    --------
    >>> cell = mx.gluon.rnn.LSTMCell(8)
    >>> cell.initialize()
    >>> output, [h, c] = cell(mx.nd.ones((2, 3)), cell.begin_state(batch_size=2))
    >>> output.shape, c.shape, cell.i2h_weight.shape
    ((2, 8), (2, 8), (32, 3))
    """

    def __init__(
        self,
        hidden_size: int,
        i2h_weight_initializer: InitializerLike = None,
        h2h_weight_initializer: InitializerLike = None,
        i2h_bias_initializer: InitializerLike = "zeros",
        h2h_bias_initializer: InitializerLike = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: ParameterDict | None = None,
        activation: Any = "tanh",
        recurrent_activation: Any = "sigmoid",
    ) -> None:
        super().__init__(prefix=prefix, params=params)
        self._hidden_size, self._input_size = hidden_size, input_size
        self._activation, self._recurrent_activation = activation, recurrent_activation
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        self._add_dense_params(4 * hidden_size, input_size, hidden_size, initializers)

    def _alias(self) -> str:
        return "lstm"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        return vector_states(batch_size, self._hidden_size, self._hidden_size)

    def hybrid_forward(
        self,
        F: Operators,
        inputs: Tensor,
        states: States,
        i2h_weight: Tensor,
        h2h_weight: Tensor,
        i2h_bias: Tensor,
        h2h_bias: Tensor,
    ) -> tuple[Tensor, States]:
        driven, fed_back = self._products(F, inputs, states[0], i2h_weight, h2h_weight, i2h_bias, h2h_bias)
        gate, squash = self._applying(F, self._recurrent_activation), self._applying(F, self._activation)
        output, memory = lstm_step(F, driven, fed_back, states[1], gate=gate, squash=squash, stem=self._stem)
        return output, [output, memory]


@fill_doc(recurrent_sizes=RECURRENT_SIZES, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class GRUCell(WeightedCell):
    """The gated recurrent unit, with the one state ``h``.

    ``a = W_i x + b_i`` and ``b = W_h h + b_h`` are each cut into the parts r, z and n. Then
    ``n = tanh(a_n + sigmoid(a_r + b_r) b_n)``, ``z = sigmoid(a_z + b_z)`` and ``h = (1 - z) n + z h``.

    ``x`` has the shape (batch, input_size), and ``h``, which is also the output, (batch, hidden_size).

    Parameters
    ----------
    {recurrent_sizes}
    {recurrent_initializers}
    {naming}

    Examples
    --------
    >>> cell = mx.gluon.rnn.GRUCell(2)
    >>> cell.initialize(mx.init.Zero())  # so that z is 1/2 and n is 0
    >>> output, states = cell(mx.nd.ones((1, 3)), [mx.nd.array([[2, 4]])])
    >>> output.asnumpy().tolist()
    [[1.0, 2.0]]
    """

    def __init__(
        self,
        hidden_size: int,
        i2h_weight_initializer: InitializerLike = None,
        h2h_weight_initializer: InitializerLike = None,
        i2h_bias_initializer: InitializerLike = "zeros",
        h2h_bias_initializer: InitializerLike = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: ParameterDict | None = None,
    ) -> None:
        super().__init__(prefix=prefix, params=params)
        self._hidden_size, self._input_size = hidden_size, input_size
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        self._add_dense_params(3 * hidden_size, input_size, hidden_size, initializers)

    def _alias(self) -> str:
        return "gru"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        return vector_states(batch_size, self._hidden_size)

    def hybrid_forward(
        self,
        F: Operators,
        inputs: Tensor,
        states: States,
        i2h_weight: Tensor,
        h2h_weight: Tensor,
        i2h_bias: Tensor,
        h2h_bias: Tensor,
    ) -> tuple[Tensor, States]:
        driven, fed_back = self._products(F, inputs, states[0], i2h_weight, h2h_weight, i2h_bias, h2h_bias)
        squash = partial(F.Activation, act_type="tanh")
        output = gru_step(F, driven, fed_back, states[0], squash=squash, stem=self._stem)
        return output, [output]
