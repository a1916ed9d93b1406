"""Cells for images."""

from __future__ import annotations

import functools
from typing import Any

from mxnet import symbol
from mxnet._core.docstrings import fill_doc
from mxnet.rnn.base import RNNParams
from mxnet.rnn.gates import Elman, GatedCell, GatedRecurrent, LongShortTerm
from mxnet.symbol import Symbol

_CONV_DOC = """
input_shape
    The shape of one step's input, with the batch.
num_hidden
    The channels of the output and of each state.
h2h_kernel, h2h_dilate
    The window on the state. It is padded to keep the size, so its sides must be odd.
i2h_kernel, i2h_stride, i2h_pad, i2h_dilate
    The window on the input, which decides the states' height and width.
i2h_weight_initializer, h2h_weight_initializer, i2h_bias_initializer, h2h_bias_initializer
    Initializers or their names. None leaves it to the module's.
activation
    An ``act_type`` of ``Activation``, or a function of a Symbol. The default is a leaky ReLU of slope 0.2.
prefix, params
    As in ``BaseRNNCell``. A prefix of None is the kind's own, such as ``ConvLSTM_``.
conv_layout
    The order of the axes, as in ``Convolution``.
"""


Sizes = tuple[int, ...]

_LEAKY = functools.partial(symbol.LeakyReLU, act_type="leaky", slope=0.2)


@fill_doc(conv=_CONV_DOC)
class BaseConvRNNCell(GatedCell):
    """A cell whose layers are convolutions.

    Parameters
    ----------
    {conv}
    """

    _default_prefix = ""

    def __init__(
        self,
        input_shape: Sizes,
        num_hidden: int,
        h2h_kernel: Sizes = (3, 3),
        h2h_dilate: Sizes = (1, 1),
        i2h_kernel: Sizes = (3, 3),
        i2h_stride: Sizes = (1, 1),
        i2h_pad: Sizes = (1, 1),
        i2h_dilate: Sizes = (1, 1),
        i2h_weight_initializer: Any = None,
        h2h_weight_initializer: Any = None,
        i2h_bias_initializer: Any = "zeros",
        h2h_bias_initializer: Any = "zeros",
        activation: Any = _LEAKY,
        prefix: str | None = None,
        params: RNNParams | None = None,
        conv_layout: str = "NCHW",
    ) -> None:
        super().__init__(self._default_prefix if prefix is None else prefix, params)
        if not all(side % 2 for side in h2h_kernel):
            raise AssertionError(f"h2h_kernel must have odd sides, got {h2h_kernel}.")
        self._input_shape, self._num_hidden, self._activation = input_shape, num_hidden, activation
        self._conv_layout, self._channel_axis = conv_layout, conv_layout.index("C")
        margins = tuple(side // 2 * gap for side, gap in zip(h2h_kernel, h2h_dilate, strict=True))
        self._i2h: dict[str, Any] = {"kernel": i2h_kernel, "stride": i2h_stride, "pad": i2h_pad, "dilate": i2h_dilate}
        self._h2h: dict[str, Any] = {"kernel": h2h_kernel, "pad": margins, "dilate": h2h_dilate}
        probe = symbol.Convolution(symbol.var("data"), num_filter=num_hidden, layout=conv_layout, **self._i2h)
        self._state_shape = (0, *probe.infer_shape(data=(1, *input_shape[1:]))[1][0][1:])
        self._make_variables(
            i2h_weight=i2h_weight_initializer,
            h2h_weight=h2h_weight_initializer,
            i2h_bias=i2h_bias_initializer,
            h2h_bias=h2h_bias_initializer,
        )

    @property
    def _num_gates(self) -> int:
        return len(self._gate_names)

    @property
    def state_info(self) -> list[Any]:
        count = 2 if isinstance(self, LongShortTerm) else 1
        return [{"shape": self._state_shape, "__layout__": self._conv_layout} for _ in range(count)]

    def _sums(self, inputs: Symbol, states: Any, name: str) -> tuple[Symbol, Symbol]:
        convolve = functools.partial(
            symbol.Convolution, num_filter=self._num_hidden * self._num_gates, layout=self._conv_layout
        )
        return (
            convolve(inputs, self._iW, self._iB, name=f"{name}i2h", **self._i2h),
            convolve(states[0], self._hW, self._hB, name=f"{name}h2h", **self._h2h),
        )

    _conv_forward = _sums  # the name by which subclasses call it


@fill_doc(conv=_CONV_DOC)
class ConvRNNCell(BaseConvRNNCell, Elman):
    """The plain recurrence, on images.

    Parameters
    ----------
    {conv}
    """

    _default_prefix = "ConvRNN_"


@fill_doc(conv=_CONV_DOC)
class ConvLSTMCell(BaseConvRNNCell, LongShortTerm):
    """An LSTM on images.

    Parameters
    ----------
    {conv}
    """

    _default_prefix = "ConvLSTM_"


@fill_doc(conv=_CONV_DOC)
class ConvGRUCell(BaseConvRNNCell, GatedRecurrent):
    """A GRU on images.

    Parameters
    ----------
    {conv}
    """

    _default_prefix = "ConvGRU_"
