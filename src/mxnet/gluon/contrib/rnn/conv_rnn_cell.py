"""Recurrent cells whose products are convolutions, over one, two or three spatial axes."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar

from mxnet._core.docstrings import fill_doc
from mxnet.gluon._docs import NAMING, RECURRENT_INITIALIZERS
from mxnet.gluon._types import InitializerLike, Operators, PerAxis, Tensor
from mxnet.gluon.nn._arguments import check_choice, per_axis
from mxnet.gluon.parameter import ParameterDict
from mxnet.gluon.rnn.base import StateInfo
from mxnet.gluon.rnn.dense_cells import WeightedCell
from mxnet.gluon.rnn.sequences import States
from mxnet.gluon.rnn.steps import gru_step, lstm_step

__all__ = [
    "Conv1DRNNCell",
    "Conv2DRNNCell",
    "Conv3DRNNCell",
    "Conv1DLSTMCell",
    "Conv2DLSTMCell",
    "Conv3DLSTMCell",
    "Conv1DGRUCell",
    "Conv2DGRUCell",
    "Conv3DGRUCell",
]

_GEOMETRY = """
input_shape
    The shape of one sample at one step, in ``conv_layout`` without the batch axis.
hidden_channels
    The number of channels of the output and of each state.
i2h_kernel, i2h_pad, i2h_dilate
    The convolution of the input: each one integer, or one for each spatial axis. The states have the spatial sizes
    of its result, ``size + 2 * i2h_pad - i2h_dilate * (i2h_kernel - 1)``.
h2h_kernel, h2h_dilate
    The convolution of the previous output. The kernel must be odd, so that padding keeps the size of the states.
conv_layout
    The order of the axes, with the channels second or last, such as ``"NCHW"`` or ``"NHWC"``. None is second.
activation
    What takes the place of tanh: the name of an ``Activation``, a block or a function.
"""


class _BaseConvRNNCell(WeightedCell):
    _spatial_axes: ClassVar[str]
    _num_gates: ClassVar[int]
    _num_states: ClassVar[int] = 1

    def __init__(
        self,
        input_shape: Sequence[int],
        hidden_channels: int,
        i2h_kernel: PerAxis,
        h2h_kernel: PerAxis,
        i2h_pad: PerAxis = 0,
        i2h_dilate: PerAxis = 1,
        h2h_dilate: PerAxis = 1,
        i2h_weight_initializer: InitializerLike = None,
        h2h_weight_initializer: InitializerLike = None,
        i2h_bias_initializer: InitializerLike = "zeros",
        h2h_bias_initializer: InitializerLike = "zeros",
        conv_layout: str | None = None,
        activation: Any = "tanh",
        prefix: str | None = None,
        params: ParameterDict | None = None,
    ) -> None:
        super().__init__(prefix=prefix, params=params)
        rank, layouts = len(self._spatial_axes), (f"NC{self._spatial_axes}", f"N{self._spatial_axes}C")
        self._conv_layout = conv_layout or layouts[0]
        check_choice(self, "conv_layout", self._conv_layout, layouts)
        self._hidden_channels, self._input_shape, self._activation = hidden_channels, input_shape, activation
        self._i2h_kernel = tuple(per_axis(self, "i2h_kernel", i2h_kernel, rank))
        self._h2h_kernel = tuple(per_axis(self, "h2h_kernel", h2h_kernel, rank))
        self._i2h_dilate = tuple(per_axis(self, "i2h_dilate", i2h_dilate, rank))
        self._h2h_dilate = tuple(per_axis(self, "h2h_dilate", h2h_dilate, rank))
        self._i2h_pad, self._stride = tuple(per_axis(self, "i2h_pad", i2h_pad, rank)), (1,) * rank
        if not all(size % 2 for size in self._h2h_kernel):
            raise AssertionError(f"{type(self).__name__}: h2h_kernel must be odd, got {h2h_kernel!r}.")
        self._h2h_pad = tuple(gap * (size // 2) for size, gap in zip(self._h2h_kernel, self._h2h_dilate, strict=True))

        self._channel_axis = self._conv_layout.index("C")
        sizes = list(per_axis(self, "input_shape", input_shape, rank + 1))
        self._in_channels = sizes.pop(self._channel_axis - 1)
        windows = zip(sizes, self._i2h_kernel, self._i2h_pad, self._i2h_dilate, strict=True)
        reduced = [size and size + 2 * pad - gap * (kernel - 1) for size, kernel, pad, gap in windows]
        self._state_shape = self._with_channels(hidden_channels, reduced)
        rows = self._num_gates * hidden_channels
        self._add_params(
            i2h_weight=((rows, *self._with_channels(self._in_channels, self._i2h_kernel)), i2h_weight_initializer),
            h2h_weight=((rows, *self._with_channels(hidden_channels, self._h2h_kernel)), h2h_weight_initializer),
            i2h_bias=((rows,), i2h_bias_initializer),
            h2h_bias=((rows,), h2h_bias_initializer),
        )

    def _with_channels(self, channels: int, sizes: Sequence[int]) -> tuple[int, ...]:
        return (channels, *sizes) if self._channel_axis == 1 else (*sizes, channels)

    def __repr__(self) -> str:
        sizes = f"{self._in_channels or None} -> {self.i2h_weight.shape[0]}"
        return f"{type(self).__name__}({sizes}, {self._activation}, {self._conv_layout})"

    def state_info(self, batch_size: int = 0) -> StateInfo:
        shape = (batch_size, *self._state_shape)
        return [{"shape": shape, "__layout__": self._conv_layout} for _ in range(self._num_states)]

    def _products(self, F: Operators, inputs: Tensor, previous: Tensor, *weights: Tensor) -> list[Tensor]:
        shared = {"num_filter": self.i2h_weight.shape[0], "stride": self._stride, "layout": self._conv_layout}
        products = []
        for at, (name, data) in enumerate((("i2h", inputs), ("h2h", previous))):
            window = {key: getattr(self, f"_{name}_{key}") for key in ("kernel", "pad", "dilate")}
            products.append(
                F.Convolution(data, weights[at], weights[at + 2], **shared, **window, name=self._stem + name)
            )
        return products

    def hybrid_forward(
        self,
        F: Operators,
        inputs: Tensor,
        states: States,
        i2h_weight: Tensor,
        h2h_weight: Tensor,
        i2h_bias: Tensor,
        h2h_bias: Tensor,
    ) -> tuple[Tensor, States]:
        driven, fed_back = self._products(F, inputs, states[0], i2h_weight, h2h_weight, i2h_bias, h2h_bias)
        new_states = self._next_states(F, driven, fed_back, states)
        return new_states[0], new_states

    def _next_states(self, F: Operators, driven: Tensor, fed_back: Tensor, states: States) -> States:
        raise NotImplementedError(f"{type(self).__name__} must define how its gates combine.")


class _ConvRNNCell(_BaseConvRNNCell):
    _num_gates = 1

    def _alias(self) -> str:
        return "conv_rnn"

    def _next_states(self, F: Operators, driven: Tensor, fed_back: Tensor, states: States) -> States:
        return [self._get_activation(F, driven + fed_back, self._activation, name=f"{self._stem}out")]


class _ConvLSTMCell(_BaseConvRNNCell):
    _num_gates, _num_states = 4, 2

    def _alias(self) -> str:
        return "conv_lstm"

    def _next_states(self, F: Operators, driven: Tensor, fed_back: Tensor, states: States) -> States:
        gate, squash = partial(F.Activation, act_type="sigmoid"), self._applying(F, self._activation)
        axis = self._channel_axis
        return list(lstm_step(F, driven, fed_back, states[1], gate=gate, squash=squash, stem=self._stem, axis=axis))


class _ConvGRUCell(_BaseConvRNNCell):
    _num_gates = 3

    def _alias(self) -> str:
        return "conv_gru"

    def _next_states(self, F: Operators, driven: Tensor, fed_back: Tensor, states: States) -> States:
        squash = self._applying(F, self._activation)
        return [gru_step(F, driven, fed_back, states[0], squash=squash, stem=self._stem, axis=self._channel_axis)]


@fill_doc(geometry=_GEOMETRY, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class Conv1DRNNCell(_ConvRNNCell):
    """``RNNCell`` with convolutions, for samples of the shape (C, W).

    Parameters
    ----------
    {geometry}
    {recurrent_initializers}
    {naming}
    """

    _spatial_axes = "W"


@fill_doc(geometry=_GEOMETRY, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class Conv2DRNNCell(_ConvRNNCell):
    """``RNNCell`` with convolutions, for samples of the shape (C, H, W).

    Parameters
    ----------
    {geometry}
    {recurrent_initializers}
    {naming}
    """

    _spatial_axes = "HW"


@fill_doc(geometry=_GEOMETRY, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class Conv3DRNNCell(_ConvRNNCell):
    """``RNNCell`` with convolutions, for samples of the shape (C, D, H, W).

    Parameters
    ----------
    {geometry}
    {recurrent_initializers}
    {naming}
    """

    _spatial_axes = "DHW"


@fill_doc(geometry=_GEOMETRY, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class Conv1DLSTMCell(_ConvLSTMCell):
    """``LSTMCell`` with convolutions, for samples of the shape (C, W).

    Parameters
    ----------
    {geometry}
    {recurrent_initializers}
    {naming}
    """

    _spatial_axes = "W"


@fill_doc(geometry=_GEOMETRY, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class Conv2DLSTMCell(_ConvLSTMCell):
    """``LSTMCell`` with convolutions, for samples of the shape (C, H, W).

    Parameters
    ----------
    {geometry}
    {recurrent_initializers}
    {naming}
    """

    _spatial_axes = "HW"


@fill_doc(geometry=_GEOMETRY, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class Conv3DLSTMCell(_ConvLSTMCell):
    """``LSTMCell`` with convolutions, for samples of the shape (C, D, H, W).

    Parameters
    ----------
    {geometry}
    {recurrent_initializers}
    {naming}
    """

    _spatial_axes = "DHW"


@fill_doc(geometry=_GEOMETRY, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class Conv1DGRUCell(_ConvGRUCell):
    """``GRUCell`` with convolutions, for samples of the shape (C, W).

    Parameters
    ----------
    {geometry}
    {recurrent_initializers}
    {naming}
    """

    _spatial_axes = "W"


@fill_doc(geometry=_GEOMETRY, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class Conv2DGRUCell(_ConvGRUCell):
    """``GRUCell`` with convolutions, for samples of the shape (C, H, W).

    Parameters
    ----------
    {geometry}
    {recurrent_initializers}
    {naming}
    """

    _spatial_axes = "HW"


@fill_doc(geometry=_GEOMETRY, recurrent_initializers=RECURRENT_INITIALIZERS, naming=NAMING)
class Conv3DGRUCell(_ConvGRUCell):
    """``GRUCell`` with convolutions, for samples of the shape (C, D, H, W).

    Parameters
    ----------
    {geometry}
    {recurrent_initializers}
    {naming}
    """

    _spatial_axes = "DHW"
