"""The three recurrences, whichever layer computes their sums."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet import symbol
from mxnet.rnn.base import BaseRNNCell, Step
from mxnet.symbol import Symbol


class GatedCell(BaseRNNCell):
    """A cell with a layer on its input (``i2h``) and one on its state (``h2h``), each with a block per gate."""

    _activation: Any = "tanh"
    _channel_axis = 1

    def _make_variables(self, **initializers: Any) -> None:
        names = "i2h_weight", "i2h_bias", "h2h_weight", "h2h_bias"
        self._iW, self._iB, self._hW, self._hB = (self.params.get(name, init=initializers.get(name)) for name in names)

    def _sums(self, inputs: Symbol, states: Any, name: str) -> tuple[Symbol, Symbol]:
        """The results of the two layers."""
        raise NotImplementedError(f"{type(self).__name__} does not define its layers.")

    def _next_step(self) -> str:
        self._counter += 1
        return f"{self._prefix}t{self._counter}_"

    def _gates(self, sums: Symbol, name: str) -> list[Symbol]:
        return list(symbol.split(sums, num_outputs=len(self._gate_names), axis=self._channel_axis, name=name))


class Elman(GatedCell):
    @property
    def _gate_names(self) -> Sequence[str]:
        return ("",)

    def __call__(self, inputs: Symbol, states: Any) -> Step:
        step = self._next_step()
        from_input, from_state = self._sums(inputs, states, step)
        output = self._get_activation(from_input + from_state, self._activation, name=f"{step}out")
        return output, [output]


class LongShortTerm(GatedCell):
    @property
    def _gate_names(self) -> Sequence[str]:
        return "_i", "_f", "_c", "_o"

    def __call__(self, inputs: Symbol, states: Any) -> Step:
        step = self._next_step()
        from_input, from_state = self._sums(inputs, states, step)
        admit, keep, candidate, reveal = (
            self._get_activation(sums, self._activation if gate == "c" else "sigmoid", name=step + gate)
            for gate, sums in zip("ifco", self._gates(from_input + from_state, f"{step}slice"), strict=True)
        )
        memory = symbol.elemwise_add(keep * states[1], admit * candidate, name=f"{step}state")
        output = symbol.elemwise_mul(reveal, self._get_activation(memory, self._activation), name=f"{step}out")
        return output, [output, memory]


class GatedRecurrent(GatedCell):
    @property
    def _gate_names(self) -> Sequence[str]:
        return "_r", "_z", "_o"

    def __call__(self, inputs: Symbol, states: Any) -> Step:
        step = self._next_step()
        from_input, from_state = self._sums(inputs, states, step)
        new, old = self._gates(from_input, f"{step}_i2h_slice"), self._gates(from_state, f"{step}_h2h_slice")
        reset = self._get_activation(new[0] + old[0], "sigmoid", name=f"{step}_r_act")
        keep = self._get_activation(new[1] + old[1], "sigmoid", name=f"{step}_z_act")
        candidate = self._get_activation(new[2] + reset * old[2], self._activation, name=f"{step}_h_act")
        output = symbol.elemwise_add((1.0 - keep) * candidate, keep * states[0], name=f"{step}out")
        return output, [output]
