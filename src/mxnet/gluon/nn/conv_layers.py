"""Convolution layers. MXNet keeps the pooling and padding layers under this path too."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError
from mxnet._frontend import paths as _paths
from mxnet.gluon._docs import BLOCK_KWARGS, CONVOLUTION, INITIALIZERS
from mxnet.gluon._types import InitializerLike, Operators, PerAxis, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn._arguments import check_choice, per_axis
from mxnet.gluon.nn.activations import Activation as Activation
from mxnet.gluon.nn.activations import trailing_activation
from mxnet.gluon.nn.pooling import (
    AvgPool1D,
    AvgPool2D,
    AvgPool3D,
    GlobalAvgPool1D,
    GlobalAvgPool2D,
    GlobalAvgPool3D,
    GlobalMaxPool1D,
    GlobalMaxPool2D,
    GlobalMaxPool3D,
    MaxPool1D,
    MaxPool2D,
    MaxPool3D,
)
from mxnet.gluon.nn.pooling import _Pooling as _Pooling
from mxnet.gluon.parameter import ParameterDict

__all__ = [
    "Conv1D",
    "Conv2D",
    "Conv3D",
    "Conv1DTranspose",
    "Conv2DTranspose",
    "Conv3DTranspose",
    "MaxPool1D",
    "MaxPool2D",
    "MaxPool3D",
    "AvgPool1D",
    "AvgPool2D",
    "AvgPool3D",
    "GlobalMaxPool1D",
    "GlobalMaxPool2D",
    "GlobalMaxPool3D",
    "GlobalAvgPool1D",
    "GlobalAvgPool2D",
    "GlobalAvgPool3D",
    "ReflectionPad2D",
]

_PADDING = """
padding
    The number of zeros added at each end of a spatial axis.
"""

_TRANSPOSED_PADDING = """
padding
    How much is cut from each end of the output: the padding of the convolution that this one transposes.
output_padding
    How much longer the output is at the far end. It chooses among the sizes that a stride maps to the same one.
"""


class _Conv(HybridBlock):
    """A convolution or its transpose (``op_name="Deconvolution"``), over the spatial axes that ``layout`` names."""

    _layouts: Sequence[str] = ("NCW", "NCHW", "NHWC", "NCDHW", "NDHWC")

    def __init__(
        self,
        channels: int,
        kernel_size: PerAxis,
        strides: PerAxis,
        padding: PerAxis,
        dilation: PerAxis,
        groups: int,
        layout: str,
        in_channels: int = 0,
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        op_name: str = "Convolution",
        adj: PerAxis | None = None,
        prefix: str | None = None,
        params: ParameterDict | None = None,
    ) -> None:
        super().__init__(prefix, params)
        check_choice(self, "layout", layout, self._layouts)
        rank = len(layout) - 2
        self._channels, self._in_channels, self._op_name = channels, in_channels, op_name
        self._kwargs: dict[str, Any] = {
            "kernel": per_axis(self, "kernel_size", kernel_size, rank),
            "stride": per_axis(self, "strides", strides, rank, MXNetError),
            "dilate": per_axis(self, "dilation", dilation, rank, MXNetError),
            "pad": per_axis(self, "padding", padding, rank, MXNetError),
            "num_filter": channels,
            "num_group": groups,
            "no_bias": not use_bias,
            "layout": layout,
        }
        if adj is not None:
            self._kwargs["adj"] = self.outpad = per_axis(self, "output_padding", adj, rank)

        def parameter(name: str, shape: tuple[int, ...], init: InitializerLike) -> Any:
            return self.params.get(name, shape=shape, init=init, allow_deferred_init=True)

        self.weight = parameter("weight", self._weight_shape(), weight_initializer)
        self.bias = parameter("bias", (channels,), bias_initializer) if use_bias else None
        self.act = trailing_activation(self, activation)

    def _weight_shape(self) -> tuple[int, ...]:
        """The weight is laid out like the data. An unknown ``in_channels`` leaves a 0 in it."""
        groups = self._kwargs["num_group"]
        if groups < 1 or self._channels % groups or self._in_channels % groups:
            raise MXNetError(
                f"{type(self).__name__} '{self.name}': groups must be positive and divide both channels and "
                f"in_channels, got groups={groups}, channels={self._channels}, in_channels={self._in_channels}."
            )
        whole, grouped = self._channels, self._in_channels
        if self._op_name == "Deconvolution":
            whole, grouped = grouped, whole
        shape = [whole, *self._kwargs["kernel"]]
        shape.insert(self._kwargs["layout"].index("C"), grouped // groups)
        return tuple(int(size) for size in shape)

    def _alias(self) -> str:
        return "conv"

    def hybrid_forward(self, F: Operators, x: Tensor, weight: Tensor, bias: Tensor = None) -> Tensor:
        inputs = (x, weight) if bias is None else (x, weight, bias)
        y = getattr(F, self._op_name)(*inputs, **self._kwargs, name="fwd")
        return y if self.act is None else self.act(y)

    def __repr__(self) -> str:
        options, shape = self._kwargs, self.weight.shape
        # MXNet prints the weight's first two sizes, whatever the layout or the direction.
        fields = [
            f"{shape[1] or None} -> {shape[0]}",
            f"kernel_size={options['kernel']}",
            f"stride={options['stride']}",
        ]
        for label, key, usual in (("padding", "pad", 0), ("dilation", "dilate", 1)):
            if options[key] != (usual,) * len(options[key]):
                fields.append(f"{label}={options[key]}")
        if options["num_group"] != 1:
            fields.append(f"groups={options['num_group']}")
        if self.bias is None:
            fields.append("bias=False")
        if self.act is not None:
            fields.append(repr(self.act))
        return f"{type(self).__name__}({', '.join(fields)})"


@fill_doc(convolution=CONVOLUTION, padding=_PADDING, initializers=INITIALIZERS, block_kwargs=BLOCK_KWARGS)
class Conv1D(_Conv):
    """``Conv2D`` for data of shape (batch, channels, width).

    Parameters
    ----------
    {convolution}
    {padding}
    layout
        ``"NCW"``, the only one.
    {initializers}
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.Conv1D(1, kernel_size=2, weight_initializer="ones")
    >>> layer.initialize()
    >>> layer(mx.nd.array([[[1, 2, 3, 4]]])).asnumpy().tolist()
    [[[3.0, 5.0, 7.0]]]
    """

    _layouts = ("NCW",)

    def __init__(
        self,
        channels: int,
        kernel_size: PerAxis,
        strides: PerAxis = 1,
        padding: PerAxis = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        layout: str = "NCW",
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        geometry = (kernel_size, strides, padding, dilation, groups, layout)
        weights = (use_bias, weight_initializer, bias_initializer)
        super().__init__(channels, *geometry, in_channels, activation, *weights, **kwargs)


@fill_doc(convolution=CONVOLUTION, padding=_PADDING, initializers=INITIALIZERS, block_kwargs=BLOCK_KWARGS)
class Conv2D(_Conv):
    """Slides ``channels`` learned filters over images of shape (batch, channels, height, width).

    Each spatial size becomes ``(size + 2 * padding - dilation * (kernel_size - 1) - 1) // strides + 1``. The weight has
    the shape ``(channels, in_channels // groups, *kernel_size)``, and is not flipped.

    Parameters
    ----------
    {convolution}
    {padding}
    layout
        ``"NCHW"``, or ``"NHWC"`` for channels last, in the data and in the weight.
    {initializers}
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.Conv2D(16, kernel_size=3, strides=2, padding=1, activation="relu")
    >>> layer.initialize()
    >>> layer(mx.nd.ones((2, 3, 8, 8))).shape, layer.weight.shape
    ((2, 16, 4, 4), (16, 3, 3, 3))
    """

    _layouts = ("NCHW", "NHWC")

    def __init__(
        self,
        channels: int,
        kernel_size: PerAxis,
        strides: PerAxis = (1, 1),
        padding: PerAxis = (0, 0),
        dilation: PerAxis = (1, 1),
        groups: int = 1,
        layout: str = "NCHW",
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        geometry = (kernel_size, strides, padding, dilation, groups, layout)
        weights = (use_bias, weight_initializer, bias_initializer)
        super().__init__(channels, *geometry, in_channels, activation, *weights, **kwargs)


@fill_doc(convolution=CONVOLUTION, padding=_PADDING, initializers=INITIALIZERS, block_kwargs=BLOCK_KWARGS)
class Conv3D(_Conv):
    """``Conv2D`` for data of shape (batch, channels, depth, height, width).

    Parameters
    ----------
    {convolution}
    {padding}
    layout
        ``"NCDHW"``, or ``"NDHWC"`` for channels last, in the data and in the weight.
    {initializers}
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.Conv3D(4, kernel_size=(1, 3, 3))
    >>> layer.initialize()
    >>> layer(mx.nd.ones((1, 2, 5, 6, 6))).shape
    (1, 4, 5, 4, 4)
    """

    _layouts = ("NCDHW", "NDHWC")

    def __init__(
        self,
        channels: int,
        kernel_size: PerAxis,
        strides: PerAxis = (1, 1, 1),
        padding: PerAxis = (0, 0, 0),
        dilation: PerAxis = (1, 1, 1),
        groups: int = 1,
        layout: str = "NCDHW",
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        geometry = (kernel_size, strides, padding, dilation, groups, layout)
        weights = (use_bias, weight_initializer, bias_initializer)
        super().__init__(channels, *geometry, in_channels, activation, *weights, **kwargs)


@fill_doc(
    convolution=CONVOLUTION,
    transposed_padding=_TRANSPOSED_PADDING,
    initializers=INITIALIZERS,
    block_kwargs=BLOCK_KWARGS,
)
class Conv1DTranspose(_Conv):
    """``Conv2DTranspose`` for data of shape (batch, channels, width).

    Parameters
    ----------
    {convolution}
    {transposed_padding}
    layout
        ``"NCW"``, the only one.
    {initializers}
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.Conv1DTranspose(1, kernel_size=2, strides=2, weight_initializer="ones")
    >>> layer.initialize()
    >>> layer(mx.nd.array([[[1, 2]]])).asnumpy().tolist()
    [[[1.0, 1.0, 2.0, 2.0]]]
    """

    _layouts = ("NCW",)

    def __init__(
        self,
        channels: int,
        kernel_size: PerAxis,
        strides: PerAxis = 1,
        padding: PerAxis = 0,
        output_padding: PerAxis = 0,
        dilation: PerAxis = 1,
        groups: int = 1,
        layout: str = "NCW",
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        geometry = (kernel_size, strides, padding, dilation, groups, layout)
        weights = (use_bias, weight_initializer, bias_initializer)
        super().__init__(
            channels, *geometry, in_channels, activation, *weights, "Deconvolution", output_padding, **kwargs
        )


@fill_doc(
    convolution=CONVOLUTION,
    transposed_padding=_TRANSPOSED_PADDING,
    initializers=INITIALIZERS,
    block_kwargs=BLOCK_KWARGS,
)
class Conv2DTranspose(_Conv):
    """The transpose of ``Conv2D``, which enlarges images.

    Each spatial size becomes
    ``(size - 1) * strides - 2 * padding + dilation * (kernel_size - 1) + 1 + output_padding``.

    The weight has the shape ``(in_channels, channels // groups, *kernel_size)``.

    Parameters
    ----------
    {convolution}
    {transposed_padding}
    layout
        ``"NCHW"``, or ``"NHWC"`` for channels last, in the data and in the weight.
    {initializers}
    {block_kwargs}

    Examples
    --------
    >>> layer = mx.gluon.nn.Conv2DTranspose(8, kernel_size=4, strides=2, padding=1)
    >>> layer.initialize()
    >>> layer(mx.nd.ones((2, 3, 5, 5))).shape, layer.weight.shape
    ((2, 8, 10, 10), (3, 8, 4, 4))
    """

    _layouts = ("NCHW", "NHWC")

    def __init__(
        self,
        channels: int,
        kernel_size: PerAxis,
        strides: PerAxis = (1, 1),
        padding: PerAxis = (0, 0),
        output_padding: PerAxis = (0, 0),
        dilation: PerAxis = (1, 1),
        groups: int = 1,
        layout: str = "NCHW",
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        geometry = (kernel_size, strides, padding, dilation, groups, layout)
        weights = (use_bias, weight_initializer, bias_initializer)
        super().__init__(
            channels, *geometry, in_channels, activation, *weights, "Deconvolution", output_padding, **kwargs
        )


@fill_doc(
    convolution=CONVOLUTION,
    transposed_padding=_TRANSPOSED_PADDING,
    initializers=INITIALIZERS,
    block_kwargs=BLOCK_KWARGS,
)
class Conv3DTranspose(_Conv):
    """``Conv2DTranspose`` for data of shape (batch, channels, depth, height, width).

    Parameters
    ----------
    {convolution}
    {transposed_padding}
    layout
        ``"NCDHW"``, or ``"NDHWC"`` for channels last, in the data and in the weight.
    {initializers}
    {block_kwargs}
    """

    _layouts = ("NCDHW", "NDHWC")

    def __init__(
        self,
        channels: int,
        kernel_size: PerAxis,
        strides: PerAxis = (1, 1, 1),
        padding: PerAxis = (0, 0, 0),
        output_padding: PerAxis = (0, 0, 0),
        dilation: PerAxis = (1, 1, 1),
        groups: int = 1,
        layout: str = "NCDHW",
        activation: str | None = None,
        use_bias: bool = True,
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        in_channels: int = 0,
        **kwargs: Any,
    ) -> None:
        geometry = (kernel_size, strides, padding, dilation, groups, layout)
        weights = (use_bias, weight_initializer, bias_initializer)
        super().__init__(
            channels, *geometry, in_channels, activation, *weights, "Deconvolution", output_padding, **kwargs
        )


@fill_doc(block_kwargs=BLOCK_KWARGS)
class ReflectionPad2D(HybridBlock):
    """Widens images of shape (batch, channels, height, width) by their mirror image, leaving out the edge itself.

    Parameters
    ----------
    padding
        One width for all four sides, or eight numbers: before and after each of the four axes, with 0 for the batch and
        the channels.
    {block_kwargs}

    Examples
    --------
    >>> mx.gluon.nn.ReflectionPad2D(1)(mx.nd.arange(6).reshape(1, 1, 2, 3))[0, 0, 1].asnumpy().tolist()
    [1.0, 0.0, 1.0, 2.0, 1.0]
    """

    def __init__(self, padding: PerAxis = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        widths = (0,) * 4 + (padding,) * 4 if isinstance(padding, Integral) else padding
        self._padding = per_axis(self, "padding", widths, 8)

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.pad(x, pad_width=self._padding, mode="reflect")


_paths.publish_all(globals())
