"""The base classes of recurrent cells."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mxnet import ndarray
from mxnet._core.docstrings import fill_doc
from mxnet._frontend.array_classes import in_current_class
from mxnet.gluon._docs import BEGIN_STATE, NAMING
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.block import Block, HybridBlock
from mxnet.gluon.block.tree import walk
from mxnet.gluon.nn import LeakyReLU
from mxnet.gluon.parameter import ParameterDict
from mxnet.gluon.rnn.sequences import (
    States,
    _format_sequence,
    _get_begin_state,
    _mask_sequence_variable_length,
    as_tensor,
    in_form,
    without_padding,
)

StateInfo = list[dict[str, Any]]


@fill_doc(naming=NAMING)
class RecurrentCell(Block):
    """One step of a recurrent network: ``output, states = cell(inputs, states)``.

    ``inputs`` is one step, usually of shape (batch, features), and ``states`` is a list, at first from ``begin_state``.
    ``unroll`` runs a whole sequence. Subclasses provide ``state_info`` and the step itself.

    Parameters
    ----------
    {naming}
    """

    # Whether a step depends on something that earlier steps left on the cell, besides the states.
    _remembers_steps = False

    def __init__(self, prefix: str | None = None, params: ParameterDict | None = None) -> None:
        super().__init__(prefix=prefix, params=params)
        self._modified = False
        self.reset()

    def reset(self) -> None:
        """Start a new sequence. ``unroll`` does so by itself."""
        self._init_counter = self._counter = -1
        for child in self._children.values():
            if isinstance(child, RecurrentCell):
                child.reset()

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """For each state, a dict of its ``shape`` for ``batch_size`` sequences, and its ``__layout__``."""
        raise NotImplementedError(f"{type(self).__name__} must define state_info().")

    def _check_not_wrapped(self) -> None:
        if self._modified:
            raise AssertionError(f"The cell '{self.name}' is wrapped in a modifier, such as ZoneoutCell. Use that.")

    @fill_doc(begin_state=BEGIN_STATE)
    def begin_state(self, batch_size: int = 0, func: Callable[..., Tensor] = ndarray.zeros, **kwargs: Any) -> States:
        """The list of states before the first step: zeros by default.

        Parameters
        ----------
        {begin_state}
        """
        self._check_not_wrapped()
        states = []
        for info in self.state_info(batch_size):
            self._init_counter += 1
            states.append(func(name=f"{self._prefix}begin_state_{self._init_counter}", **{**(info or {}), **kwargs}))
        return in_current_class(states)

    def unroll(
        self,
        length: int,
        inputs: Any,
        begin_state: States | None = None,
        layout: str = "NTC",
        merge_outputs: bool | None = None,
        valid_length: Tensor = None,
    ) -> tuple[Any, States]:
        """Run ``length`` steps, and return their outputs and the last states.

        Parameters
        ----------
        length
            The number of steps, which must be that of ``inputs``.
        inputs
            One tensor in ``layout``, or a list with one for each step, without the time axis.
        begin_state
            The list of first states. None starts from zeros.
        layout
            The order of the batch (N), time (T) and feature (C) axes.
        merge_outputs
            Whether the outputs are one tensor in ``layout`` or a list. None leaves them in the form that is at hand.
        valid_length
            Each sample's number of real steps, in the shape (batch,). Later outputs are zero, and the states are those
            of its last real step. None counts all steps.

        Examples
        --------
        >>> cell = mx.gluon.rnn.GRUCell(8)
        >>> cell.initialize()
        >>> outputs, [state] = cell.unroll(5, mx.nd.ones((2, 5, 3)), merge_outputs=True)
        >>> outputs.shape, state.shape
        ((2, 5, 8), (2, 8))
        """
        self.reset()
        steps, axis, F, batch_size = _format_sequence(length, inputs, layout, False)
        states = _get_begin_state(self, F, begin_state, steps, batch_size)
        if valid_length is not None:
            steps = without_padding(F, steps, valid_length, self._prefix)
        outputs, history = [], []
        for step in steps:
            output, states = self(step, states)
            outputs.append(output)
            if valid_length is not None:
                history.append(states)
        if valid_length is None:
            return in_form(outputs, merge_outputs, length, axis), states
        last = [
            F.SequenceLast(as_tensor(values, 0), sequence_length=valid_length, use_sequence_length=True, axis=0)
            for values in zip(*history, strict=True)
        ]
        merged = merge_outputs is not False
        return _mask_sequence_variable_length(F, outputs, len(steps), valid_length, axis, merged), last

    def _get_activation(self, F: Operators, inputs: Tensor, activation: Any, **kwargs: Any) -> Tensor:
        """Apply ``activation``: a name, a block or a function."""
        if activation in ("tanh", "relu", "sigmoid", "softsign"):
            return getattr(F, activation)(inputs, **kwargs)
        if isinstance(activation, str):
            return F.Activation(inputs, act_type=activation, **kwargs)
        if isinstance(activation, LeakyReLU):
            return F.LeakyReLU(inputs, act_type="leaky", slope=activation._alpha, **kwargs)
        return activation(inputs) if isinstance(activation, Block) else activation(inputs, **kwargs)

    def forward(self, inputs: Tensor, states: States) -> Any:
        """One step: its output and the new states."""
        self._counter += 1
        return super().forward(inputs, states)


@fill_doc(naming=NAMING)
class HybridRecurrentCell(RecurrentCell, HybridBlock):
    """A cell whose step is written in ``hybrid_forward``, so that it can be compiled.

    Parameters
    ----------
    {naming}
    """

    def hybridize(self, active: bool = True, *args: Any, **kwargs: Any) -> None:
        """Switch compiled steps on or off. A cell that keeps masks between steps compiles only the cells inside it."""
        super().hybridize(active, *args, **kwargs)
        if any(isinstance(cell, RecurrentCell) and cell._remembers_steps for cell in walk(self)):
            self._active = False
