"""Cells without weights of their own: dropout, and wrappers that change another cell."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

from mxnet import symbol
from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import NAMING
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.parameter import ParameterDict
from mxnet.gluon.rnn.base import HybridRecurrentCell, RecurrentCell, StateInfo
from mxnet.gluon.rnn.containers import BidirectionalCell
from mxnet.gluon.rnn.sequences import States, _format_sequence, _mask_sequence_variable_length, is_merged


@fill_doc(naming=NAMING)
class DropoutCell(HybridRecurrentCell):
    """``nn.Dropout`` as a cell without states, to go between the cells of a stack.

    Parameters
    ----------
    rate
        The probability that a value is zeroed in training.
    axes
        The axes along which values are kept or dropped together.
    {naming}
    """

    def __init__(
        self, rate: float, axes: Sequence[int] = (), prefix: str | None = None, params: ParameterDict | None = None
    ) -> None:
        super().__init__(prefix=prefix, params=params)
        if not isinstance(rate, float | Real):
            raise AssertionError(f"DropoutCell: rate must be a number, got {rate!r}.")
        self._rate: float = rate
        self._axes = axes

    def _alias(self) -> str:
        return "dropout"

    def __repr__(self) -> str:
        return f"{type(self).__name__}(rate={self._rate}, axes={self._axes})"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        return []

    def hybrid_forward(self, F: Operators, inputs: Tensor, states: States) -> tuple[Tensor, States]:
        if not self._rate:
            return inputs, states
        return F.Dropout(inputs, p=self._rate, axes=self._axes, name=f"t{self._counter}_fwd"), states

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: States | None = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Tensor = None,
    ) -> tuple[Any, States]:
        """Drop from a merged sequence all at once, and from a list step by step."""
        self.reset()
        sequence, axis, F, _ = _format_sequence(length, inputs, layout, merge_outputs)
        merged = is_merged(sequence)
        if merged:
            sequence, states = self.hybrid_forward(F, sequence, begin_state or [])
        else:
            sequence, states = super().unroll(length, sequence, begin_state, layout, merge_outputs)
        if valid_length is not None:
            sequence = _mask_sequence_variable_length(F, sequence, length, valid_length, axis, merged)
        return sequence, states


class ModifierCell(HybridRecurrentCell):
    """The base of wrappers around ``base_cell``, whose parameters and states they share.

    From then on, use the wrapper in place of the cell.
    """

    def __init__(self, base_cell: RecurrentCell) -> None:
        if base_cell._modified:
            raise AssertionError(f"The cell '{base_cell.name}' already has a modifier. Wrap that modifier instead.")
        super().__init__(prefix=base_cell.prefix + self._alias(), params=None)
        self.base_cell = base_cell
        base_cell._modified = True

    @property
    def params(self) -> ParameterDict:
        """The parameters of the wrapped cell."""
        return self.base_cell.params

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_cell})"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        return self.base_cell.state_info(batch_size)

    def _unwrapped(self, method: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """Call a method of the wrapped cell, which refuses to make states for anyone else."""
        self.base_cell._modified = False
        try:
            return method(*args, **kwargs)
        finally:
            self.base_cell._modified = True

    def begin_state(self, func: Callable[..., Tensor] = symbol.zeros, **kwargs: Any) -> States:  # type: ignore[override]
        """The first states of the wrapped cell. For arrays, pass ``func=mx.nd.zeros``."""
        self._check_not_wrapped()
        return self._unwrapped(self.base_cell.begin_state, func=func, **kwargs)

    def hybrid_forward(self, F: Operators, inputs: Tensor, states: States) -> Any:
        raise NotImplementedError(f"{type(self).__name__} must define hybrid_forward(F, inputs, states).")


def is_usable(remembered: Tensor, current: Tensor) -> bool:
    """Whether something from an earlier step is still good. Inferring shapes leaves symbols behind in an eager run."""
    return remembered is not None and isinstance(remembered, symbol.Symbol) == isinstance(current, symbol.Symbol)


def dropout_mask(F: Operators, like: Tensor, rate: float) -> Tensor:
    return F.Dropout(F.ones_like(like), p=rate)


class ZoneoutCell(ModifierCell):
    """In training, lets random values of a cell's output and states stay as they were a step before.

    Parameters
    ----------
    base_cell
        The cell to wrap, which cannot be a ``BidirectionalCell``.
    zoneout_outputs
        The probability that a value of the output stays. Before the first step the output counts as zero.
    zoneout_states
        The probability that a value of a state stays.
    """

    _remembers_steps = True

    def __init__(self, base_cell: RecurrentCell, zoneout_outputs: float = 0.0, zoneout_states: float = 0.0) -> None:
        if isinstance(base_cell, BidirectionalCell):
            raise AssertionError("ZoneoutCell works step by step. Wrap the two cells inside the BidirectionalCell.")
        super().__init__(base_cell)
        self.zoneout_outputs, self.zoneout_states = zoneout_outputs, zoneout_states

    def _alias(self) -> str:
        return "zoneout"

    def __repr__(self) -> str:
        return f"{type(self).__name__}(p_out={self.zoneout_outputs}, p_state={self.zoneout_states}, {self.base_cell})"

    def reset(self) -> None:
        super().reset()
        self._prev_output: Tensor = None

    def hybrid_forward(self, F: Operators, inputs: Tensor, states: States) -> tuple[Tensor, States]:
        output, new_states = self.base_cell(inputs, states)
        if self.zoneout_outputs:
            previous = self._prev_output if is_usable(self._prev_output, output) else F.zeros_like(output)
            output = F.where(dropout_mask(F, output, self.zoneout_outputs), output, previous)
        if self.zoneout_states:
            pairs = zip(new_states, states, strict=True)
            new_states = [F.where(dropout_mask(F, new, self.zoneout_states), new, old) for new, old in pairs]
        self._prev_output = output
        return output, new_states


class ResidualCell(ModifierCell):
    """Adds the input to the output of ``base_cell``, which must be as wide."""

    def hybrid_forward(self, F: Operators, inputs: Tensor, states: States) -> tuple[Tensor, States]:
        output, states = self.base_cell(inputs, states)
        return F.elemwise_add(output, inputs, name=f"t{self._counter}_fwd"), states

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: States | None = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Tensor = None,
    ) -> tuple[Any, States]:
        """Unroll the wrapped cell, which may be bidirectional, and add the inputs."""
        self.reset()
        outputs, states = self._unwrapped(
            self.base_cell.unroll, length, inputs, begin_state, layout, merge_outputs, valid_length
        )
        merged = is_merged(outputs)
        skipped, axis, F, _ = _format_sequence(length, inputs, layout, merged)
        if valid_length is not None:
            skipped = _mask_sequence_variable_length(F, skipped, length, valid_length, axis, merged)
        if merged:
            return F.elemwise_add(outputs, skipped), states
        return [F.elemwise_add(*pair) for pair in zip(outputs, skipped, strict=True)], states
