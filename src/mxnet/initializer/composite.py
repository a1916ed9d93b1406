"""Initializers that hand each parameter, or each part of one, to another source."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product

from mxnet import ndarray as nd
from mxnet._frontend.array_classes import in_class_of
from mxnet.initializer.base import InitDesc, Initializer, create, fill_with, register
from mxnet.ndarray import NDArray

Fill = Callable[[str, NDArray], None]

_GATES = {"rnn_relu": [""], "rnn_tanh": [""], "lstm": ["_i", "_f", "_c", "_o"], "gru": ["_r", "_z", "_o"]}


class Load:
    """Copies each parameter from a saved array of the same name and shape.

    Parameters
    ----------
    param
        A dict of arrays, or the path of a file that holds one. The prefixes ``arg:`` and ``aux:`` are dropped.
    default_init
        The initializer for names that ``param`` lacks. With None, such a name is an error.
    verbose
        Log how each parameter was filled.

    Examples
    --------
    >>> weight = mx.nd.zeros(2)
    >>> mx.init.Load({"arg:fc_weight": mx.nd.array([1, 2])})("fc_weight", weight)
    >>> weight.asnumpy().tolist()
    [1.0, 2.0]
    """

    def __init__(
        self,
        param: str | os.PathLike[str] | dict[str, NDArray],
        default_init: Fill | None = None,
        verbose: bool = False,
    ) -> None:
        arrays = nd.load(os.fspath(param)) if isinstance(param, str | os.PathLike) else param
        if not isinstance(arrays, dict):
            raise AssertionError(f"Load needs arrays with names, in a dict or a file; got a {type(arrays).__name__}.")
        self.param = {re.sub("^(arg|aux):", "", name): array for name, array in arrays.items()}
        self.default_init = default_init
        self.verbose = verbose

    def __call__(self, name: str, arr: NDArray) -> None:
        saved = self.param.get(name)
        if saved is None:
            if self.default_init is None:
                raise AssertionError(f"Load has no value for {name}. Pass default_init to fill such parameters.")
            self.default_init(name, arr)
        elif saved.shape == arr.shape:
            fill_with(arr, saved)
        else:
            raise AssertionError(f"Load: {name} has shape {arr.shape}, but the saved array has shape {saved.shape}.")
        if self.verbose:
            logging.info("Initialized %s by %s", name, "default" if saved is None else "loading")


class Mixed:
    """Chooses an initializer by the parameter's name.

    Parameters
    ----------
    patterns
        Regular expressions. The first that matches the start of the name counts, and none is an error: end with
        ``".*"`` to give a default.
    initializers
        One for each pattern.

    Examples
    --------
    >>> init = mx.init.Mixed(["head_", ".*"], [mx.init.Constant(2), mx.init.Zero()])
    >>> weight = mx.nd.empty(2)
    >>> init(mx.init.InitDesc("head_weight"), weight)
    >>> weight.asnumpy().tolist()
    [2.0, 2.0]
    """

    def __init__(self, patterns: Sequence[str], initializers: Sequence[Fill]) -> None:
        if len(patterns) != len(initializers):
            raise AssertionError(
                f"Mixed needs one initializer per pattern, got {len(initializers)} for {len(patterns)} patterns."
            )
        self.map = [(re.compile(pattern), fill) for pattern, fill in zip(patterns, initializers, strict=True)]

    def __call__(self, name: str, arr: NDArray) -> None:
        fill = next((fill for pattern, fill in self.map if pattern.match(name)), None)
        if fill is None:
            raise ValueError(f"Mixed: {name} matches no pattern. End the patterns with '.*' to give a default.")
        fill(name, arr)


@register
class FusedRNN(Initializer):
    """Fills the flat parameter vector of the ``RNN`` operator gate by gate, as if each were a parameter of its own.

    Parameters
    ----------
    init
        The initializer of the parts, or its name or JSON. None stands for the model's initializer.
    num_hidden
        The size of the hidden state.
    num_layers
        The number of stacked layers.
    mode
        "rnn_relu", "rnn_tanh", "lstm" or "gru".
    bidirectional
        Whether each layer has two directions.
    forget_bias
        The value of each bias of an LSTM's forget gates.
    """

    def __init__(
        self,
        init: Initializer | str | None,
        num_hidden: int,
        num_layers: int,
        mode: str,
        bidirectional: bool = False,
        forget_bias: float = 1.0,
    ) -> None:
        if mode not in _GATES:
            raise ValueError(f"FusedRNN: mode must be one of {', '.join(_GATES)}, got {mode!r}.")
        self._init = None if init is None else create(init)
        super().__init__(
            init=None if self._init is None else self._init.dumps(),
            num_hidden=num_hidden,
            num_layers=num_layers,
            mode=mode,
            bidirectional=bidirectional,
            forget_bias=forget_bias,
        )
        self._num_hidden = num_hidden
        self._num_layers = num_layers
        self._mode = mode
        self._bidirectional = bidirectional
        self._forget_bias = forget_bias

    def _parts(self, size: int) -> Iterator[tuple[str, int, int | None]]:
        """The name, element count and (for a weight) row length of each part of the vector, in order."""
        hidden, gates = self._num_hidden, _GATES[self._mode]
        directions = "lr" if self._bidirectional else "l"
        # Each unit of each gate has, in every layer, input weights, recurrent weights and two biases.
        inner_width = hidden * len(directions)
        per_unit, rest = divmod(size, inner_width * len(gates))
        input_width = per_unit - self._num_layers * (hidden + 2) - (self._num_layers - 1) * inner_width
        if rest or input_width < 1:
            raise ValueError(f"FusedRNN: a vector of {size} values does not fit a network with {self._kwargs}.")
        return self._parts_for_width(input_width)

    def _parts_for_width(self, input_width: int) -> Iterator[tuple[str, int, int | None]]:
        hidden, gates, layers = self._num_hidden, _GATES[self._mode], range(self._num_layers)
        directions = "lr" if self._bidirectional else "l"
        inner_width = hidden * len(directions)
        for kind, layer, direction, link, gate in product(
            ("weight", "bias"), layers, directions, ("i2h", "h2h"), gates
        ):
            width = hidden if link == "h2h" else inner_width if layer else input_width
            name = f"{direction}{layer}_{link}{gate}_{kind}"
            yield (name, hidden * width, width) if kind == "weight" else (name, hidden, None)

    def _init_weight(self, desc: InitDesc, arr: NDArray) -> None:
        model_init = getattr(desc, "global_init", None)
        fill = self._init or model_init
        if fill is None or fill is self:
            raise ValueError(f"FusedRNN has no initializer for the parts of {desc}. Pass one as init.")
        start = 0
        for name, count, width in self._parts(arr.size):
            part = arr.as_nd_ndarray()[start : start + count]
            start += count
            if name.endswith("_f_bias"):
                part[:] = self._forget_bias
            else:
                shaped = part if width is None else part.reshape((-1, width))
                fill(InitDesc(name, global_init=model_init), in_class_of(arr, shaped))
