"""What all symbolic cells share."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from mxnet import ndarray, symbol
from mxnet.ndarray import NDArray
from mxnet.rnn.sequences import in_form
from mxnet.symbol import Symbol

Step = tuple[Symbol, list[Any]]
Unrolled = tuple[Any, list[Any]]
Weights = dict[str, NDArray]


def taken(args: Weights, name: str) -> NDArray:
    if name not in args:
        raise KeyError(f"The parameters lack {name}. Check the cell's prefix, and whether they are packed already.")
    return args.pop(name)


class RNNParams:
    """Variables whose names start with ``prefix``. Cells that are given the same one share their weights."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._params: dict[str, Symbol] = {}

    def get(self, name: str, **kwargs: Any) -> Symbol:
        """The variable ``prefix + name``. The first call makes it, with these keywords."""
        full_name = self._prefix + name
        return self._params.setdefault(full_name, symbol.var(full_name, **kwargs))


class BaseRNNCell:
    """One step of a recurrent network. A subclass defines ``state_info`` and ``__call__``.

    ``prefix`` starts the names of its nodes and variables. ``params`` is another cell's RNNParams, to share its
    weights; None makes new ones.
    """

    def __init__(self, prefix: str = "", params: RNNParams | None = None) -> None:
        self._prefix, self._params = prefix, params or RNNParams(prefix)
        self._own_params = params is None  # until a variable is asked for, a container may supply them
        self._modified = False
        self.reset()

    def reset(self) -> None:
        """Number steps and initial states from zero again, for a new graph."""
        self._counter = self._init_counter = -1

    def __call__(self, inputs: Symbol, states: Any) -> Step:
        """The output and the next states, from one step's input and the states before it."""
        raise NotImplementedError(f"{type(self).__name__} cannot take a single step. Call unroll().")

    @property
    def params(self) -> RNNParams:
        """The RNNParams with this cell's variables. Give it to another cell to share them."""
        self._own_params = False
        return self._params

    @property
    def state_info(self) -> list[Any]:
        """Each state's ``shape`` and ``__layout__``. A size of 0 stands for the batch."""
        raise NotImplementedError(f"{type(self).__name__} does not define state_info.")

    @property
    def state_shape(self) -> list[tuple[int, ...]]:
        """Each state's shape, with 0 for the batch."""
        return [info["shape"] for info in self.state_info]

    @property
    def _gate_names(self) -> Sequence[str]:
        return ()

    def _require_unmodified(self) -> None:
        if self._modified:
            raise AssertionError("This cell is wrapped in a modifier, such as ZoneoutCell. Use that in its place.")

    def begin_state(self, func: Callable[..., Symbol] = symbol.zeros, **kwargs: Any) -> list[Symbol]:
        """The states before the first step. ``func=mx.sym.var`` makes them inputs of the graph."""
        self._require_unmodified()
        states = []
        for info in self.state_info:
            self._init_counter += 1
            states.append(func(name=f"{self._prefix}begin_state_{self._init_counter}", **kwargs | (info or {})))
        return states

    def _gate_groups(self) -> Iterator[tuple[str, list[str]]]:
        """The name of each parameter that holds all gates, with the names of its parts."""
        for link in ("i2h", "h2h") if self._gate_names else ():
            for kind in "weight", "bias":
                stem = self._prefix + link
                yield f"{stem}_{kind}", [f"{stem}{gate}_{kind}" for gate in self._gate_names]

    def unpack_weights(self, args: Mapping[str, NDArray]) -> Weights:
        """A copy of ``args`` in which this cell's parameters are divided by gate."""
        weights = dict(args)
        for whole, names in self._gate_groups():
            array = taken(weights, whole)
            gates = array.reshape((len(names), -1, *array.shape[1:]))
            weights.update({name: gates[index].copy() for index, name in enumerate(names)})
        return weights

    def pack_weights(self, args: Mapping[str, NDArray]) -> Weights:
        """A copy of the dict ``args`` with the gates' arrays joined: the inverse of ``unpack_weights``."""
        weights = dict(args)
        for whole, names in self._gate_groups():
            weights[whole] = ndarray.concat(*[taken(weights, name) for name in names], dim=0)
        return weights

    def unroll(
        self, length: int, inputs: Any, begin_state: Any = None, layout: str = "NTC", merge_outputs: bool | None = None
    ) -> Unrolled:
        """The outputs of a whole sequence, and the last states.

        Parameters
        ----------
        length
            The number of steps.
        inputs
            One Symbol in ``layout``, or a list with a Symbol per step.
        begin_state
            A list of the first states; None means zeros.
        layout
            'NTC' or 'TNC', where N is the batch, T the time and C the features.
        merge_outputs
            True gives one Symbol in ``layout``, False a list of steps, and None the form that needs no conversion.

        Examples
        --------
        >>> outputs, states = mx.rnn.LSTMCell(4).unroll(3, mx.sym.var("data"), merge_outputs=True)
        >>> outputs.infer_shape(data=(2, 3, 5))[1]
        [(2, 3, 4)]
        """
        self.reset()
        steps, outputs = in_form(inputs, length, layout, merged=False), []
        states = self.begin_state() if begin_state is None else begin_state
        for step in steps:
            output, states = self(step, states)
            outputs.append(output)
        return in_form(outputs, length, layout, merge_outputs), states

    def _get_activation(self, inputs: Symbol, activation: Any, **kwargs: Any) -> Symbol:
        if callable(activation):
            return activation(inputs, **kwargs)
        return symbol.Activation(inputs, act_type=activation, **kwargs)
