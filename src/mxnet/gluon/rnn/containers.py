"""Cells made of other cells: stacks, and pairs that read a sequence in both directions."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import NAMING
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.rnn.base import HybridRecurrentCell, RecurrentCell, StateInfo
from mxnet.gluon.rnn.sequences import (
    States,
    _format_sequence,
    _get_begin_state,
    as_steps,
    as_tensor,
    is_merged,
    reversed_steps,
)


class _Composite(RecurrentCell):
    """A cell whose states are those of its children, in a row."""

    def _cells(self) -> list[Any]:
        return list(self._children.values())

    def state_info(self, batch_size: int = 0) -> StateInfo:
        return [info for cell in self._cells() for info in cell.state_info(batch_size)]

    def begin_state(self, *args: Any, **kwargs: Any) -> States:
        """The first states of all the cells, in one list."""
        self._check_not_wrapped()
        return [state for cell in self._cells() for state in cell.begin_state(*args, **kwargs)]

    def _with_their_states(self, states: States) -> Iterator[tuple[Any, States]]:
        start = 0
        for cell in self._cells():
            end = start + len(cell.state_info())
            if end > len(states):
                raise ValueError(f"'{self.name}' takes {len(self.state_info())} states, but got {len(states)}.")
            yield cell, states[start:end]
            start = end


class _Stack(_Composite):
    def add(self, cell: RecurrentCell) -> None:
        """Put ``cell`` on top of the stack, where it reads the output of the one added before."""
        self.register_child(cell)

    def __len__(self) -> int:
        return len(self._children)

    def __getitem__(self, i: int) -> Any:
        return self._cells()[i]

    def __repr__(self) -> str:
        rows = [f"({key}): {cell!r}".replace("\n", "\n  ") for key, cell in self._children.items()]
        return "\n".join([f"{type(self).__name__}(", "\n".join(rows), ")"])

    def __call__(self, inputs: Tensor, states: States) -> tuple[Tensor, States]:
        self._counter += 1
        new_states = []
        for cell, own in self._with_their_states(states):
            if isinstance(cell, BidirectionalCell):
                raise AssertionError("A stack with a BidirectionalCell cannot run step by step. Call unroll().")
            inputs, own = cell(inputs, own)
            new_states.extend(own)
        return inputs, new_states

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: States | None = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Tensor = None,
    ) -> tuple[Any, States]:
        """Run each cell over the whole sequence in turn. The arguments are those of ``RecurrentCell.unroll``."""
        self.reset()
        sequence, _, F, batch_size = _format_sequence(length, inputs, layout, None)
        states = _get_begin_state(self, F, begin_state, sequence, batch_size)
        last_states = []
        for height, (cell, own) in enumerate(self._with_their_states(states), 1):
            merge = merge_outputs if height == len(self) else None
            sequence, own = cell.unroll(
                length, inputs=sequence, begin_state=own, layout=layout, merge_outputs=merge, valid_length=valid_length
            )
            last_states.extend(own)
        return sequence, last_states


@fill_doc(naming=NAMING)
class SequentialRNNCell(_Stack):
    """A stack of cells: each one's output is the input of the next.

    Its states are those of all its cells, in one list from the bottom up.

    Parameters
    ----------
    {naming}

    Examples
    --------
    >>> stack = mx.gluon.rnn.SequentialRNNCell()
    >>> stack.add(mx.gluon.rnn.LSTMCell(8))
    >>> stack.add(mx.gluon.rnn.GRUCell(4))
    >>> stack.initialize()
    >>> output, states = stack(mx.nd.ones((2, 3)), stack.begin_state(batch_size=2))
    >>> [state.shape for state in states]
    [(2, 8), (2, 8), (2, 4)]
    """

    def hybrid_forward(self, *args: Any, **kwargs: Any) -> Any:
        """Raises ``NotImplementedError`` for any ``*args``: only a ``HybridSequentialRNNCell`` can be traced."""
        raise NotImplementedError("A SequentialRNNCell cannot be traced. Use HybridSequentialRNNCell.")


@fill_doc(naming=NAMING)
class HybridSequentialRNNCell(_Stack, HybridRecurrentCell):
    """A ``SequentialRNNCell`` of hybrid cells, which can be compiled and can be part of a ``HybridBlock``.

    Parameters
    ----------
    {naming}
    """

    def hybrid_forward(self, F: Operators, inputs: Tensor, states: States) -> tuple[Tensor, States]:
        return self(inputs, states)


class BidirectionalCell(_Composite, HybridRecurrentCell):
    """Reads a sequence in both directions, and joins each step's two outputs along the features.

    It needs the whole sequence, so it can only be unrolled.

    Parameters
    ----------
    l_cell
        The cell that reads forwards. Its outputs and states come first.
    r_cell
        The cell that reads backwards.
    output_prefix
        Starts the names of the output symbols.

    Examples
    --------
    >>> cell = mx.gluon.rnn.BidirectionalCell(mx.gluon.rnn.GRUCell(4), mx.gluon.rnn.GRUCell(6))
    >>> cell.initialize()
    >>> cell.unroll(5, mx.nd.ones((2, 5, 3)), merge_outputs=True)[0].shape
    (2, 5, 10)
    """

    def __init__(self, l_cell: RecurrentCell, r_cell: RecurrentCell, output_prefix: str = "bi_") -> None:
        super().__init__(prefix="", params=None)
        self.register_child(l_cell, "l_cell")
        self.register_child(r_cell, "r_cell")
        self._output_prefix = output_prefix

    def __call__(self, inputs: Tensor, states: States) -> Any:
        raise NotImplementedError("A BidirectionalCell needs the whole sequence. Call unroll().")

    def __repr__(self) -> str:
        ahead, behind = self._cells()
        return f"{type(self).__name__}(forward={ahead}, backward={behind})"

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: States | None = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Tensor = None,
    ) -> tuple[Any, States]:
        """Run both cells. The arguments are those of ``RecurrentCell.unroll``; the forward states come first."""
        self.reset()
        steps, axis, F, batch_size = _format_sequence(length, inputs, layout, False)
        states = _get_begin_state(self, F, begin_state, steps, batch_size)
        (l_cell, l_states), (r_cell, r_states) = self._with_their_states(states)
        backwards = reversed_steps(steps, valid_length)
        ahead, l_states = l_cell.unroll(length, steps, l_states, layout, merge_outputs, valid_length)
        behind, r_states = r_cell.unroll(length, backwards, r_states, layout, False, valid_length)
        # Both halves have zeros in the padding already.
        behind = reversed_steps(as_steps(behind, len(steps), axis), valid_length)
        if is_merged(ahead):
            outputs = F.concat(ahead, as_tensor(behind, axis), dim=2, name=f"{self._output_prefix}out")
        else:
            pairs = enumerate(zip(ahead, behind, strict=True))
            outputs = [F.concat(*pair, dim=1, name=f"{self._output_prefix}t{step}") for step, pair in pairs]
        return outputs, [*l_states, *r_states]
