"""A stack of recurrent layers as one ``RNN`` operator."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from mxnet import ndarray, symbol
from mxnet.initializer import FusedRNN
from mxnet.ndarray import NDArray
from mxnet.rnn.base import BaseRNNCell, RNNParams, Unrolled, Weights, taken
from mxnet.rnn.containers import BidirectionalCell, SequentialRNNCell
from mxnet.rnn.dense_cells import GRUCell, LSTMCell, RNNCell
from mxnet.rnn.modifiers import DropoutCell
from mxnet.rnn.sequences import in_form, time_axis


class FusedRNNCell(BaseRNNCell):
    """A stack of layers with one flat parameter. It is faster than the cells of ``unfuse``, but only unrolls.

    Parameters
    ----------
    num_hidden, num_layers
        Each layer's width per direction, and the number of layers.
    mode
        'rnn_relu', 'rnn_tanh', 'lstm' or 'gru'.
    bidirectional
        Whether each layer reads backwards too, which doubles the output's width.
    dropout
        The chance of dropping an element between layers, in training.
    get_next_state
        Whether ``unroll`` returns the last states, each ``(layers * directions, batch, num_hidden)``, or ``[]``.
    forget_bias
        The first value of an LSTM's forget gate's bias.
    prefix, params
        As in ``BaseRNNCell``. A prefix of None is the mode with an underscore.
    """

    _only_unrolls = True

    def __init__(
        self,
        num_hidden: int,
        num_layers: int = 1,
        mode: str = "lstm",
        bidirectional: bool = False,
        dropout: float = 0.0,
        get_next_state: bool = False,
        forget_bias: float = 1.0,
        prefix: str | None = None,
        params: RNNParams | None = None,
    ) -> None:
        super().__init__(f"{mode}_" if prefix is None else prefix, params)
        self._num_hidden, self._num_layers, self._forget_bias = num_hidden, num_layers, forget_bias
        self._mode: Any = mode
        self._bidirectional, self._dropout, self._get_next_state = bidirectional, dropout, get_next_state
        self._directions = ["l", "r"] if bidirectional else ["l"]
        self._vector = FusedRNN(None, num_hidden, num_layers, mode, bidirectional, forget_bias)  # knows the layout
        self._parameter = self.params.get("parameters", init=self._vector)

    @property
    def state_info(self) -> list[Any]:
        shape = (self._num_layers * len(self._directions), 0, self._num_hidden)
        return [{"shape": shape, "__layout__": "LNC"} for _ in range(2 if self._mode == "lstm" else 1)]

    @property
    def _gate_names(self) -> Sequence[str]:
        return self._single("")._gate_names

    def unpack_weights(self, args: Mapping[str, NDArray]) -> Weights:
        weights, start = dict(args), 0
        vector = taken(weights, self._parameter.name)
        for name, count, width in self._vector._parts(vector.size):
            part = vector[start : start + count]
            weights[self._prefix + name] = (part if width is None else part.reshape((-1, width))).copy()
            start += count
        return weights

    def pack_weights(self, args: Mapping[str, NDArray]) -> Weights:
        weights, parts = dict(args), []
        input_width = taken(dict(args), f"{self._prefix}l0_i2h{self._gate_names[0]}_weight").shape[1]
        for name, count, width in self._vector._parts_for_width(input_width):
            part, shape = taken(weights, self._prefix + name), (count,) if width is None else (count // width, width)
            if part.shape != shape:
                raise ValueError(f"{self._prefix}{name} must have shape {shape} for this cell, got {part.shape}.")
            parts.append(part.reshape((-1,)))
        return {**weights, self._parameter.name: ndarray.concat(*parts, dim=0)}

    def unroll(
        self, length: int, inputs: Any, begin_state: Any = None, layout: str = "NTC", merge_outputs: bool | None = None
    ) -> Unrolled:
        self.reset()
        axis = time_axis(layout)

        def swapped(sequence: Any) -> Any:
            return symbol.swapaxes(sequence, dim1=0, dim2=axis) if axis else sequence

        given = self.begin_state() if begin_state is None else begin_state
        if len(given) != len(self.state_info):
            raise AssertionError(f"The mode {self._mode!r} has {len(self.state_info)} states, got {len(given)}.")
        results = symbol.RNN(
            swapped(in_form(inputs, length, layout, merged=True)),
            self._parameter,
            given[0],
            given[1] if self._mode == "lstm" else None,
            state_size=self._num_hidden,
            num_layers=self._num_layers,
            bidirectional=self._bidirectional,
            p=self._dropout,
            state_outputs=self._get_next_state,
            mode=self._mode,
            name=f"{self._prefix}rnn",
            # So that a Module on several contexts joins the states along their batch axis.
            attr={"__layout__": "LNC"} if self._get_next_state or not axis else None,
        )
        outputs, *states = results
        return in_form(swapped(outputs), length, layout, merge_outputs), states

    def _single(self, prefix: str) -> BaseRNNCell:
        if self._mode == "lstm":
            return LSTMCell(self._num_hidden, prefix, forget_bias=self._forget_bias)
        if self._mode == "gru":
            return GRUCell(self._num_hidden, prefix)
        return RNNCell(self._num_hidden, self._mode.removeprefix("rnn_"), prefix)

    def unfuse(self) -> SequentialRNNCell:
        """The same network as a stack of cells. Its weights are ``stack.pack_weights(self.unpack_weights(args))``."""
        stack = SequentialRNNCell()
        for layer in range(self._num_layers):
            if layer and self._dropout:
                stack.add(DropoutCell(self._dropout, f"{self._prefix}_dropout{layer - 1}_"))
            cell, *backwards = (self._single(f"{self._prefix}{side}{layer}_") for side in self._directions)
            if backwards:
                cell = BidirectionalCell(cell, backwards[0], output_prefix=f"{self._prefix}bi_l{layer}_")
            stack.add(cell)
        return stack
