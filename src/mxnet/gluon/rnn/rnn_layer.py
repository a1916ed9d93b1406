"""Recurrent layers, which run a whole sequence through the fused ``RNN`` operator."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from mxnet import ndarray, symbol
from mxnet._core.docstrings import fill_doc
from mxnet._frontend.array_classes import in_class_of, in_current_class
from mxnet.gluon._docs import BEGIN_STATE, RECURRENT_INITIALIZERS, RECURRENT_SIZES
from mxnet.gluon._types import InitializerLike, Operators, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn._arguments import check_choice
from mxnet.gluon.parameter import Parameter
from mxnet.gluon.rnn import rnn_cell
from mxnet.gluon.rnn.base import StateInfo
from mxnet.gluon.rnn.sequences import States, is_merged, unknown_size

__all__ = ["RNN", "LSTM", "GRU"]

_GATES = {"rnn_relu": 1, "rnn_tanh": 1, "gru": 3, "lstm": 4}

_CALL = """
Call it as ``outputs, states = layer(inputs, states)``, or as ``outputs = layer(inputs)`` to start from zeros. In
the default layout, ``inputs`` is (time, batch, input_size) and ``outputs``, from the top layer, is (time, batch,
directions * hidden_size). ``states`` is a list of arrays of shape (num_layers * directions, batch, hidden_size),
in either layout.
"""

_STACKING = """
num_layers
    How many layers are stacked, each reading the outputs of the one below.
layout
    ``"TNC"`` or ``"NTC"``: the order of the time, batch and feature axes, in the inputs and the outputs.
dropout
    The rate of dropout between layers, in training. The top layer's outputs have none.
bidirectional
    Whether each layer also reads backwards, with weights of its own, which doubles the width of the output.
dtype
    The type of the parameters, and of the states from ``begin_state``.
**kwargs
    ``prefix`` and ``params``, as for ``Block``, and ``use_sequence_length``: whether calls take each sample's
    number of real steps, as ``sequence_length``.
"""


class _RNNLayer(HybridBlock):
    """``outputs, states = layer(inputs, states)``, or ``outputs = layer(inputs)`` to start from zeros."""

    def __init__(
        self,
        mode: str,
        hidden_size: int,
        num_layers: int,
        layout: str,
        dropout: float,
        bidirectional: bool,
        input_size: int,
        initializers: Sequence[InitializerLike],
        dtype: Any,
        *,
        projection: tuple[int | None, InitializerLike] = (None, None),
        clip: tuple[float | None, float | None, bool] = (None, None, False),
        use_sequence_length: bool = False,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        check_choice(self, "layout", layout, ("TNC", "NTC"))
        self._mode, self._gates, self._layout, self._dtype = mode, _GATES[mode], layout, dtype
        self._hidden_size, self._num_layers, self._input_size = hidden_size, num_layers, input_size
        self._dropout, self._dir, self._use_sequence_length = dropout, 2 if bidirectional else 1, use_sequence_length
        self._projection_size, self._h2r_weight_initializer = projection[0] or None, projection[1]
        self._lstm_state_clip_min, self._lstm_state_clip_max, self._lstm_state_clip_nan = clip
        self._i2h_weight_initializer, self._h2h_weight_initializer = initializers[:2]
        self._i2h_bias_initializer, self._h2h_bias_initializer = initializers[2:]
        self.skip_states: bool | None = None
        for layer, side in self._parts():
            for kind, shape in self._shapes(layer).items():
                name, init = f"{side}{layer}_{kind}", getattr(self, f"_{kind}_initializer")
                setattr(
                    self, name, self.params.get(name, shape=shape, init=init, dtype=dtype, allow_deferred_init=True)
                )

    def _parts(self) -> Iterator[tuple[int, str]]:
        """Each layer's number, with 'l' for its forward direction and 'r' for its backward one."""
        return ((layer, side) for layer in range(self._num_layers) for side in "lr"[: self._dir])

    def _shapes(self, layer: int) -> dict[str, tuple[int, ...]]:
        rows, width = self._gates * self._hidden_size, self._projection_size or self._hidden_size
        return {
            "i2h_weight": (rows, self._dir * width if layer else self._input_size),
            "h2h_weight": (rows, width),
            "i2h_bias": (rows,),
            "h2h_bias": (rows,),
            **({"h2r_weight": (width, self._hidden_size)} if self._projection_size else {}),
        }

    def __repr__(self) -> str:
        fields = [f"{self._reg_params['l0_i2h_weight'].shape[1] or None} -> {self._hidden_size}", self._layout]
        fields += [f"num_layers={self._num_layers}"] * (self._num_layers != 1)
        fields += [f"dropout={self._dropout}"] * (self._dropout != 0) + ["bidirectional"] * (self._dir == 2)
        return f"{type(self).__name__}({', '.join(fields)})"

    def _collect_params_with_prefix(self, prefix: str = "") -> dict[str, Parameter]:
        # Parameter files name the weights by their places in the equivalent stack of cells.
        stem = f"{prefix}._unfused" if prefix else "_unfused"
        by_path: dict[str, Parameter] = {}
        for layer, side in self._parts():
            place = f"{stem}.{layer}" + (f".{side}_cell" if self._dir == 2 else "")
            by_path |= {f"{place}.{kind}": self._reg_params[f"{side}{layer}_{kind}"] for kind in self._shapes(layer)}
        return by_path

    def _cell(self, layer: int, side: str) -> rnn_cell.RecurrentCell:
        shapes = self._shapes(layer)
        options = {f"{kind}_initializer": getattr(self, f"_{kind}_initializer") for kind in shapes}
        options |= {"input_size": shapes["i2h_weight"][1], "prefix": f"{side}{layer}_"}
        if self._mode.startswith("rnn_"):
            return rnn_cell.RNNCell(self._hidden_size, self._mode.removeprefix("rnn_"), **options)
        return (rnn_cell.LSTMCell if self._mode == "lstm" else rnn_cell.GRUCell)(self._hidden_size, **options)

    def _unfuse(self) -> rnn_cell.HybridSequentialRNNCell:
        """A stack of cells that computes the same, on the same parameters."""
        if self._projection_size or self._lstm_state_clip_min is not None or self._lstm_state_clip_max is not None:
            raise AssertionError(f"'{self.name}' has a projection or state clipping, which LSTMCell does not.")
        stack = rnn_cell.HybridSequentialRNNCell(prefix=self.prefix, params=self.params)
        with stack.name_scope():
            for layer in range(self._num_layers):
                if layer and self._dropout:
                    stack.add(rnn_cell.DropoutCell(self._dropout))
                ahead = self._cell(layer, "l")
                stack.add(rnn_cell.BidirectionalCell(ahead, self._cell(layer, "r")) if self._dir == 2 else ahead)
        return stack

    def cast(self, dtype: Any) -> None:
        """Convert the parameters, and the states that the layer makes, to ``dtype``."""
        super().cast(dtype)
        self._dtype = dtype

    def state_info(self, batch_size: int = 0) -> StateInfo:
        """For each state, a dict of ``shape``, ``__layout__`` and ``dtype``.

        The shape is ``(num_layers * directions, batch_size, width)``.
        """
        widths = [self._projection_size or self._hidden_size] + [self._hidden_size] * (self._mode == "lstm")
        rows = self._num_layers * self._dir
        return [{"shape": (rows, batch_size, width), "__layout__": "LNC", "dtype": self._dtype} for width in widths]

    @fill_doc(begin_state=BEGIN_STATE)
    def begin_state(self, batch_size: int = 0, func: Callable[..., Tensor] = ndarray.zeros, **kwargs: Any) -> States:
        """The list of states before the first step: zeros by default.

        Parameters
        ----------
        {begin_state}
        """
        infos = enumerate(self.state_info(batch_size))
        return in_current_class([func(name=f"{self.prefix}h0_{index}", **{**info, **kwargs}) for index, info in infos])

    def _batch_size(self, inputs: Tensor) -> int:
        if not isinstance(inputs, ndarray.NDArray) or inputs.ndim != 3:
            given = f"the shape {inputs.shape}" if isinstance(inputs, ndarray.NDArray) else f"a {type(inputs).__name__}"
            raise ValueError(f"'{self.name}' takes an NDArray with the three axes {self._layout}, but got {given}.")
        return inputs.shape[self._layout.index("N")]

    def _zero_states(self, inputs: Tensor) -> States:
        if isinstance(inputs, symbol.Symbol):
            return self.begin_state(unknown_size(), func=symbol.zeros)
        return self.begin_state(self._batch_size(inputs), ctx=inputs.context, dtype=inputs.dtype)

    def _check_states(self, states: States, batch_size: int) -> None:
        wanted, given = [info["shape"] for info in self.state_info(batch_size)], [state.shape for state in states]
        if given != wanted:
            raise ValueError(f"'{self.name}' takes states of the shapes {wanted}, but got {given}. See begin_state().")

    def __call__(self, inputs: Tensor, states: Any = None, sequence_length: Tensor = None) -> Any:
        if (sequence_length is not None) != bool(self._use_sequence_length):
            raise ValueError(f"'{self.name}' takes sequence_length if, and only if, it has use_sequence_length=True.")
        if self.skip_states != (states is None):
            self._clear_cached_op()  # the graph has other outputs now
            self.skip_states = states is None
        if is_merged(states):
            states = [states]
        if states is None:
            states = in_class_of(inputs, self._zero_states(inputs))
        elif not isinstance(inputs, symbol.Symbol):
            self._check_states(states, self._batch_size(inputs))
        return super().__call__(inputs, states, *([sequence_length] if self._use_sequence_length else []))

    def hybrid_forward(  # type: ignore[override]
        self, F: Operators, inputs: Tensor, states: States, sequence_length: Tensor = None, **kwargs: Tensor
    ) -> Any:
        batch_first = self._layout == "NTC"
        if batch_first:
            inputs = F.swapaxes(inputs, dim1=0, dim2=1)
        pieces = [
            kwargs[f"{side}{layer}_{kind}"].as_nd_ndarray().reshape(-1)  # a view, which inference sees through
            for ending in ("weight", "bias")
            for layer, side in self._parts()
            for kind in self._shapes(layer)
            if kind.endswith(ending)
        ]
        outputs, *finals = F.RNN(
            inputs,
            F._internal._rnn_param_concat(*in_class_of(kwargs["l0_i2h_weight"], pieces), dim=0),
            *states,
            **({"sequence_length": sequence_length} if self._use_sequence_length else {}),
            mode=self._mode,
            state_size=self._hidden_size,
            projection_size=self._projection_size,
            num_layers=self._num_layers,
            bidirectional=self._dir == 2,
            p=self._dropout,
            state_outputs=True,
            use_sequence_length=self._use_sequence_length,
            lstm_state_clip_min=self._lstm_state_clip_min,
            lstm_state_clip_max=self._lstm_state_clip_max,
            lstm_state_clip_nan=self._lstm_state_clip_nan,
        )
        if batch_first:
            outputs = F.swapaxes(outputs, dim1=0, dim2=1)
        return outputs if self.skip_states else (outputs, finals)


@fill_doc(
    call=_CALL, recurrent_sizes=RECURRENT_SIZES, recurrent_initializers=RECURRENT_INITIALIZERS, stacking=_STACKING
)
class RNN(_RNNLayer):
    """Layers of ``RNNCell``, run over a whole sequence at once. The one state is ``h``.

    {call}

    Parameters
    ----------
    {recurrent_sizes}
    activation
        ``"relu"`` or ``"tanh"``. Note that ``RNNCell`` has the other default.
    {recurrent_initializers}
    {stacking}

    Examples
    --------
    >>> layer = mx.gluon.rnn.RNN(1)
    >>> layer.initialize(mx.init.One())  # so that it keeps a running sum
    >>> layer(mx.nd.array([1, 2, 3]).reshape(3, 1, 1)).asnumpy().ravel().tolist()
    [1.0, 3.0, 6.0]
    """

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        activation: str = "relu",
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        i2h_weight_initializer: InitializerLike = None,
        h2h_weight_initializer: InitializerLike = None,
        i2h_bias_initializer: InitializerLike = "zeros",
        h2h_bias_initializer: InitializerLike = "zeros",
        input_size: int = 0,
        dtype: Any = "float32",
        **kwargs: Any,
    ) -> None:
        if activation not in ("relu", "tanh"):
            raise KeyError(f"RNN: activation must be 'relu' or 'tanh', got {activation!r}. RNNCell takes any.")
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        sizes = hidden_size, num_layers, layout, dropout, bidirectional, input_size
        super().__init__(f"rnn_{activation}", *sizes, initializers, dtype, **kwargs)


@fill_doc(
    call=_CALL, recurrent_sizes=RECURRENT_SIZES, recurrent_initializers=RECURRENT_INITIALIZERS, stacking=_STACKING
)
class LSTM(_RNNLayer):
    """Layers of ``LSTMCell``, run over a whole sequence at once. The states are ``h`` and ``c``.

    {call}

    Parameters
    ----------
    {recurrent_sizes}
    {recurrent_initializers}
    projection_size
        If given, the further weight h2r reduces ``h``, and so the outputs, to this width. ``c`` keeps its own.
    h2r_weight_initializer
        The initializer of that weight.
    state_clip_min, state_clip_max
        The bounds that ``c`` is clipped to at each step. Give both or neither.
    state_clip_nan
        Whether clipping also turns a NaN in ``c`` into ``state_clip_min``.
    {stacking}

    Examples
    --------
    >>> layer = mx.gluon.rnn.LSTM(8, num_layers=2)
    >>> layer.initialize()
    >>> outputs, [h, c] = layer(mx.nd.ones((5, 4, 3)), layer.begin_state(batch_size=4))
    >>> outputs.shape, h.shape
    ((5, 4, 8), (2, 4, 8))
    """

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        input_size: int = 0,
        i2h_weight_initializer: InitializerLike = None,
        h2h_weight_initializer: InitializerLike = None,
        i2h_bias_initializer: InitializerLike = "zeros",
        h2h_bias_initializer: InitializerLike = "zeros",
        projection_size: int | None = None,
        h2r_weight_initializer: InitializerLike = None,
        state_clip_min: float | None = None,
        state_clip_max: float | None = None,
        state_clip_nan: bool = False,
        dtype: Any = "float32",
        **kwargs: Any,
    ) -> None:
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        sizes = hidden_size, num_layers, layout, dropout, bidirectional, input_size
        projection, clip = (projection_size, h2r_weight_initializer), (state_clip_min, state_clip_max, state_clip_nan)
        super().__init__("lstm", *sizes, initializers, dtype, projection=projection, clip=clip, **kwargs)


@fill_doc(
    call=_CALL, recurrent_sizes=RECURRENT_SIZES, recurrent_initializers=RECURRENT_INITIALIZERS, stacking=_STACKING
)
class GRU(_RNNLayer):
    """Layers of ``GRUCell``, run over a whole sequence at once. The one state is ``h``.

    {call}

    Parameters
    ----------
    {recurrent_sizes}
    {recurrent_initializers}
    {stacking}

    Examples
    --------
    >>> layer = mx.gluon.rnn.GRU(8, layout="NTC", bidirectional=True)
    >>> layer.initialize()
    >>> layer(mx.nd.ones((4, 5, 3))).shape
    (4, 5, 16)
    """

    def __init__(
        self,
        hidden_size: int,
        num_layers: int = 1,
        layout: str = "TNC",
        dropout: float = 0,
        bidirectional: bool = False,
        input_size: int = 0,
        i2h_weight_initializer: InitializerLike = None,
        h2h_weight_initializer: InitializerLike = None,
        i2h_bias_initializer: InitializerLike = "zeros",
        h2h_bias_initializer: InitializerLike = "zeros",
        dtype: Any = "float32",
        **kwargs: Any,
    ) -> None:
        initializers = i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
        sizes = hidden_size, num_layers, layout, dropout, bidirectional, input_size
        super().__init__("gru", *sizes, initializers, dtype, **kwargs)
