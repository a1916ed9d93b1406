"""Variational dropout, the projected LSTM, and unrolling over any number of steps."""

from __future__ import annotations

from functools import partial
from operator import mul
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._frontend.array_classes import keeps_class
from mxnet.gluon._docs import NAMING, RECURRENT_INITIALIZERS, RECURRENT_SIZES
from mxnet.gluon._types import InitializerLike, Operators, Tensor
from mxnet.gluon.parameter import ParameterDict
from mxnet.gluon.rnn.base import RecurrentCell, StateInfo
from mxnet.gluon.rnn.containers import BidirectionalCell
from mxnet.gluon.rnn.dense_cells import WeightedCell, vector_states
from mxnet.gluon.rnn.modifiers import ModifierCell, dropout_mask, is_usable
from mxnet.gluon.rnn.sequences import (
    States,
    _format_sequence,
    _get_begin_state,
    _mask_sequence_variable_length,
    in_form,
)
from mxnet.gluon.rnn.steps import lstm_step

__all__ = ["VariationalDropoutCell", "LSTMPCell"]


def _drop_alike_in_time(F: Operators, sequence: Tensor, rate: float, axis: int) -> Tensor:
    return F.Dropout(sequence, p=rate, axes=(axis,)) if rate else sequence


class VariationalDropoutCell(ModifierCell):
    """Dropout of the inputs, the first state and the outputs of ``base_cell``, with the same masks at every step.

    When running step by step, call ``reset()`` before each sequence for new masks.

    Parameters
    ----------
    base_cell
        The cell to wrap. With ``drop_states`` it cannot be a ``BidirectionalCell``.
    drop_inputs, drop_outputs
        The rates of dropout before and after the cell.
    drop_states
        The rate for the first of its states, ``h``. An LSTM's memory ``c`` is left whole.
    """

    _remembers_steps = True

    def __init__(
        self, base_cell: RecurrentCell, drop_inputs: float = 0.0, drop_states: float = 0.0, drop_outputs: float = 0.0
    ) -> None:
        if drop_states and isinstance(base_cell, BidirectionalCell):
            raise AssertionError("drop_states works step by step. Wrap the two cells inside the BidirectionalCell.")
        super().__init__(base_cell)
        self.drop_inputs, self.drop_states, self.drop_outputs = drop_inputs, drop_states, drop_outputs

    def _alias(self) -> str:
        return "vardrop"

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p_out = {self.drop_outputs}, p_state = {self.drop_states})"

    def reset(self) -> None:
        super().reset()
        self.drop_inputs_mask = self.drop_states_mask = self.drop_outputs_mask = None

    def _dropped(self, F: Operators, which: str, value: Tensor) -> Tensor:
        if not (rate := getattr(self, f"drop_{which}")):
            return value
        if not is_usable(mask := getattr(self, f"drop_{which}_mask"), value):
            mask = dropout_mask(F, value, rate)
            setattr(self, f"drop_{which}_mask", mask)
        return keeps_class(mul)(value, mask)  # the classic product, which tells a first state its batch size

    def hybrid_forward(self, F: Operators, inputs: Tensor, states: States) -> tuple[Tensor, States]:
        if self.drop_states:
            states = [self._dropped(F, "states", states[0]), *states[1:]]
        output, states = self.base_cell(self._dropped(F, "inputs", inputs), states)
        return self._dropped(F, "outputs", output), states

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: States | None = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Tensor = None,
    ) -> tuple[Any, States]:
        """As ``RecurrentCell.unroll``. Without ``drop_states``, the wrapped cell may be bidirectional."""
        if self.drop_states:
            return super().unroll(length, inputs, begin_state, layout, merge_outputs, valid_length)
        self.reset()
        sequence, axis, F, batch_size = _format_sequence(length, inputs, layout, True)
        states = _get_begin_state(self, F, begin_state, sequence, batch_size)
        sequence = _drop_alike_in_time(F, sequence, self.drop_inputs, axis)
        sequence, states = self.base_cell.unroll(length, sequence, states, layout, True, valid_length)
        return in_form(_drop_alike_in_time(F, sequence, self.drop_outputs, axis), merge_outputs, length, axis), states


@fill_doc(recurrent_sizes=RECURRENT_SIZES, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class LSTMPCell(WeightedCell):
    """An ``LSTMCell`` whose output is reduced to ``projection_size`` by the weight h2r before it is fed back.

    Parameters
    ----------
    {recurrent_sizes}
    projection_size
        The width of the output and of the state ``h``. Only the memory ``c`` has ``hidden_size``.
    {recurrent_initializers}
    h2r_weight_initializer
        The same, for the projection, whose shape is (projection_size, hidden_size).
    {naming}
    """

    def __init__(
        self,
        hidden_size: int,
        projection_size: int,
        i2h_weight_initializer: InitializerLike = None,
        h2h_weight_initializer: InitializerLike = None,
        h2r_weight_initializer: InitializerLike = None,
        i2h_bias_initializer: InitializerLike = "zeros",
        h2h_bias_initializer: InitializerLike = "zeros",
        input_size: int = 0,
        prefix: str | None = None,
        params: ParameterDict | None = None,
    ) -> None:
        super().__init__(prefix=prefix, params=params)
        self._hidden_size, self._input_size, self._projection_size = hidden_size, input_size, projection_size
        rows = 4 * hidden_size
        self._add_params(
            i2h_weight=((rows, input_size), i2h_weight_initializer),
            h2h_weight=((rows, projection_size), h2h_weight_initializer),
            h2r_weight=((projection_size, hidden_size), h2r_weight_initializer),
            i2h_bias=((rows,), i2h_bias_initializer),
            h2h_bias=((rows,), h2h_bias_initializer),
        )

    def _alias(self) -> str:
        return "lstmp"

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._sizes()} -> {self._projection_size})"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        return vector_states(batch_size, self._projection_size, self._hidden_size)

    def hybrid_forward(
        self,
        F: Operators,
        inputs: Tensor,
        states: States,
        i2h_weight: Tensor,
        h2h_weight: Tensor,
        h2r_weight: Tensor,
        i2h_bias: Tensor,
        h2h_bias: Tensor,
    ) -> tuple[Tensor, States]:
        driven, fed_back = self._products(F, inputs, states[0], i2h_weight, h2h_weight, i2h_bias, h2h_bias)
        gate, squash = (partial(F.Activation, act_type=kind) for kind in ("sigmoid", "tanh"))
        stem = self._stem
        wide, memory = lstm_step(F, driven, fed_back, states[1], gate=gate, squash=squash, stem=stem, output="hidden")
        output = F.FullyConnected(wide, h2r_weight, num_hidden=self._projection_size, no_bias=True, name=f"{stem}out")
        return output, [output, memory]


def dynamic_unroll(
    cell: RecurrentCell,
    inputs: Tensor,
    begin_state: States | None,
    drop_inputs: float = 0,
    drop_outputs: float = 0,
    layout: str = "TNC",
    valid_length: Tensor = None,
) -> tuple[Tensor, States]:
    """Like ``cell.unroll`` with merged outputs, but as one loop, so that a graph takes sequences of any length.

    Parameters
    ----------
    cell
        The recurrent cell.
    inputs
        The sequence, as one tensor in ``layout``.
    begin_state
        The list of first states. None starts from zeros.
    drop_inputs, drop_outputs
        Rates of dropout, with the same mask at every step.
    layout, valid_length
        As for ``RecurrentCell.unroll``.
    """
    sequence, axis, F, batch_size = _format_sequence(None, inputs, layout, True)
    states = list(_get_begin_state(cell, F, begin_state, sequence, batch_size))
    sequence = _drop_alike_in_time(F, F.swapaxes(sequence, dim1=0, dim2=axis) if axis else sequence, drop_inputs, 0)

    def step_while_real(step: Tensor, carried: States) -> tuple[Tensor, States]:
        *old, steps_left = carried
        output, new = cell(step, old)
        is_real = steps_left > 0
        return output, [*(F.where(is_real, *pair) for pair in zip(new, old, strict=True)), steps_left - 1]

    if valid_length is None:
        outputs, states = F.contrib.foreach(cell, sequence, states)
    else:
        # A NaN in the padding would reach the gradient of every weight.
        sequence = _mask_sequence_variable_length(F, sequence, 0, valid_length, 0, True)
        outputs, (*states, _) = F.contrib.foreach(step_while_real, sequence, [*states, valid_length])
        outputs = _mask_sequence_variable_length(F, outputs, 0, valid_length, 0, True)
    outputs = _drop_alike_in_time(F, outputs, drop_outputs, 0)
    return F.swapaxes(outputs, dim1=0, dim2=axis) if axis else outputs, states
