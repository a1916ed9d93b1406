"""Cells that are made of cells."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from mxnet import symbol
from mxnet.ndarray import NDArray
from mxnet.rnn.base import BaseRNNCell, RNNParams, Step, Unrolled, Weights
from mxnet.rnn.sequences import in_form, time_axis
from mxnet.symbol import Symbol


class _Container(BaseRNNCell):
    """Its states are those of its cells, in one flat list."""

    def __init__(self, params: RNNParams | None = None) -> None:
        super().__init__("", params)
        self._override_cell_params = params is not None
        self._cells: list[BaseRNNCell] = []

    def _adopt(self, cell: BaseRNNCell) -> None:
        if self._override_cell_params:
            if not cell._own_params:
                raise AssertionError(
                    f"This {type(cell).__name__} has its variables already. Give params to it instead."
                )
            cell.params._params.update(self.params._params)
        self.params._params.update(cell.params._params)
        self._cells.append(cell)

    def _with_states(self, states: Any) -> Iterator[tuple[BaseRNNCell, list[Symbol]]]:
        given = self.begin_state() if states is None else states
        # A bidirectional cell returns a list per direction, which may be fed back as it is.
        flat = [each for entry in given for each in (entry if isinstance(entry, list | tuple) else [entry])]
        if len(flat) != len(self.state_info):
            raise AssertionError(f"The cells have {len(self.state_info)} states together, got {len(flat)}.")
        remaining = iter(flat)
        for cell in self._cells:
            yield cell, list(itertools.islice(remaining, len(cell.state_info)))

    @property
    def state_info(self) -> list[Any]:
        return [info for cell in self._cells for info in cell.state_info]

    def begin_state(self, func: Callable[..., Symbol] | None = None, **kwargs: Any) -> list[Symbol]:
        self._require_unmodified()
        options = kwargs if func is None else {"func": func, **kwargs}
        return [state for cell in self._cells for state in cell.begin_state(**options)]

    def unpack_weights(self, args: Mapping[str, NDArray]) -> Weights:
        for cell in self._cells:
            args = cell.unpack_weights(args)
        return dict(args)

    def pack_weights(self, args: Mapping[str, NDArray]) -> Weights:
        for cell in self._cells:
            args = cell.pack_weights(args)
        return dict(args)


class SequentialRNNCell(_Container):
    """A stack, in which each cell reads the outputs of the one below.

    ``params`` is an RNNParams whose variables are offered to the cells, or None.
    """

    def add(self, cell: BaseRNNCell) -> None:
        """Put ``cell`` on top. Its states follow those of the cells below, in one flat list."""
        self._adopt(cell)

    def __call__(self, inputs: Symbol, states: Any) -> Step:
        self._counter += 1
        following = []
        for cell, own in self._with_states(states):
            if isinstance(cell, BidirectionalCell):
                raise AssertionError("A stack with a BidirectionalCell cannot take a single step. Call unroll().")
            inputs, after = cell(inputs, own)
            following += after
        return inputs, following

    def unroll(
        self, length: int, inputs: Any, begin_state: Any = None, layout: str = "NTC", merge_outputs: bool | None = None
    ) -> Unrolled:
        self.reset()
        last = []
        for height, (cell, own) in enumerate(self._with_states(begin_state), 1):
            form = merge_outputs if height == len(self._cells) else None
            inputs, after = cell.unroll(length, inputs, own, layout, form)
            last += after
        return inputs, last


class BidirectionalCell(_Container):
    """``l_cell`` reads forwards and ``r_cell`` backwards, and their outputs are joined.

    ``unroll`` returns the last states as a list per direction.

    Parameters
    ----------
    l_cell, r_cell
        Two cells with different prefixes. The features of ``l_cell`` come first.
    params
        An RNNParams whose variables are offered to both, or None.
    output_prefix
        The start of the outputs' names.
    """

    _only_unrolls = True

    def __init__(
        self, l_cell: BaseRNNCell, r_cell: BaseRNNCell, params: RNNParams | None = None, output_prefix: str = "bi_"
    ) -> None:
        super().__init__(params)
        self._output_prefix = output_prefix
        self._adopt(l_cell)
        self._adopt(r_cell)

    def unroll(
        self, length: int, inputs: Any, begin_state: Any = None, layout: str = "NTC", merge_outputs: bool | None = None
    ) -> Unrolled:
        self.reset()
        steps = in_form(inputs, length, layout, merged=False)
        (first, first_states), (second, second_states) = self._with_states(begin_state)
        ahead, first_states = first.unroll(length, steps, first_states, layout, merge_outputs)
        back, second_states = second.unroll(length, steps[::-1], second_states, layout, merge_outputs)
        states = [first_states, second_states]
        if isinstance(ahead, Symbol) and isinstance(back, Symbol):
            back = symbol.reverse(back, axis=time_axis(layout))
            return symbol.Concat(ahead, back, dim=2, name=f"{self._output_prefix}out"), states
        pairs = zip(in_form(ahead, length, layout, False), in_form(back, length, layout, False)[::-1], strict=True)
        return [
            symbol.Concat(*pair, dim=1, name=f"{self._output_prefix}t{at}") for at, pair in enumerate(pairs)
        ], states
