"""Dropout, and cells that change what another cell does."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mxnet import symbol
from mxnet.ndarray import NDArray
from mxnet.rnn.base import BaseRNNCell, RNNParams, Step, Unrolled, Weights
from mxnet.rnn.sequences import in_form
from mxnet.symbol import Symbol


class DropoutCell(BaseRNNCell):
    """Dropout between the cells of a stack. It has no states.

    Parameters
    ----------
    dropout
        The chance of dropping an element in training, from 0 to 1.
    prefix, params
        As in ``BaseRNNCell``.
    """

    def __init__(self, dropout: float, prefix: str = "dropout_", params: RNNParams | None = None) -> None:
        super().__init__(prefix, params)
        if not isinstance(dropout, int | float) or not 0 <= dropout <= 1:
            raise AssertionError(f"dropout must be a number from 0 to 1, got {dropout!r}.")
        self.dropout = dropout

    @property
    def state_info(self) -> list[Any]:
        return []

    def __call__(self, inputs: Symbol, states: Any) -> Step:
        return symbol.Dropout(inputs, p=self.dropout) if self.dropout else inputs, states

    def unroll(
        self, length: int, inputs: Any, begin_state: Any = None, layout: str = "NTC", merge_outputs: bool | None = None
    ) -> Unrolled:
        sequence = in_form(inputs, length, layout, merge_outputs)
        if isinstance(sequence, Symbol):
            return self(sequence, [])
        return super().unroll(length, sequence, begin_state, layout)


class ModifierCell(BaseRNNCell):
    """A wrapper with the parameters and states of ``base_cell``, which may no longer be used alone."""

    def __init__(self, base_cell: BaseRNNCell) -> None:
        super().__init__()
        self.base_cell, base_cell._modified = base_cell, True

    @contextlib.contextmanager
    def _unwrapped(self) -> Iterator[BaseRNNCell]:
        self.base_cell._modified = False
        try:
            yield self.base_cell
        finally:
            self.base_cell._modified = True

    @property
    def params(self) -> RNNParams:
        self._own_params = False
        return self.base_cell.params

    @property
    def state_info(self) -> list[Any]:
        return self.base_cell.state_info

    def begin_state(self, init_sym: Callable[..., Symbol] = symbol.zeros, **kwargs: Any) -> list[Symbol]:  # type: ignore[override]
        """The base cell's. ``init_sym`` may also be given as ``func``."""
        self._require_unmodified()
        with self._unwrapped() as cell:
            return cell.begin_state(**{"func": init_sym, **kwargs})

    def unpack_weights(self, args: Mapping[str, NDArray]) -> Weights:
        return self.base_cell.unpack_weights(args)

    def pack_weights(self, args: Mapping[str, NDArray]) -> Weights:
        return self.base_cell.pack_weights(args)


def _sometimes(old: Symbol, new: Symbol, chance: float) -> Symbol:
    """``new``, but in training each element is ``old``'s with this chance."""
    return symbol.where(symbol.Dropout(symbol.ones_like(new), p=chance), new, old) if chance else new


class ZoneoutCell(ModifierCell):
    """In training, each element of the output and of the states keeps its last value with the given chance.

    Parameters
    ----------
    base_cell
        The cell to wrap, which must be able to take single steps.
    zoneout_outputs, zoneout_states
        The chance for the output, and for the states.
    """

    def __init__(self, base_cell: BaseRNNCell, zoneout_outputs: float = 0.0, zoneout_states: float = 0.0) -> None:
        cells = [base_cell, *getattr(base_cell, "_cells", ())]
        if any(getattr(cell, "_only_unrolls", False) for cell in cells):
            raise AssertionError("Zoneout needs single steps. Unfuse a fused cell, and wrap each direction by itself.")
        super().__init__(base_cell)
        self.zoneout_outputs, self.zoneout_states = zoneout_outputs, zoneout_states

    def reset(self) -> None:
        super().reset()
        self.prev_output: Symbol | None = None

    def __call__(self, inputs: Symbol, states: Any) -> Step:
        output, following = self.base_cell(inputs, states)
        earlier = symbol.zeros_like(output) if self.prev_output is None else self.prev_output
        self.prev_output = output = _sometimes(earlier, output, self.zoneout_outputs)
        return output, [_sometimes(*pair, self.zoneout_states) for pair in zip(states, following, strict=True)]


def _plus_residual(output: Symbol, inputs: Symbol) -> Symbol:
    return symbol.elemwise_add(output, inputs, name=f"{output.name}_plus_residual")


class ResidualCell(ModifierCell):
    """Adds each step's input to the output of ``base_cell``. The two must have one shape."""

    def __call__(self, inputs: Symbol, states: Any) -> Step:
        output, states = self.base_cell(inputs, states)
        return _plus_residual(output, inputs), states

    def unroll(
        self, length: int, inputs: Any, begin_state: Any = None, layout: str = "NTC", merge_outputs: bool | None = None
    ) -> Unrolled:
        self.reset()
        with self._unwrapped() as cell:
            outputs, states = cell.unroll(length, inputs, begin_state, layout, merge_outputs)
        is_merged = isinstance(outputs, Symbol)
        inputs = in_form(inputs, length, layout, is_merged)
        return _plus_residual(outputs, inputs) if is_merged else list(map(_plus_residual, outputs, inputs)), states
