"""Deformable convolution layers."""

from __future__ import annotations

import functools
import math
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import MXNetError
from mxnet.gluon._docs import CONVOLUTION, INITIALIZERS, NAMING
from mxnet.gluon._types import InitializerLike, Operators, PerAxis, Tensor
from mxnet.gluon.block import HybridBlock
from mxnet.gluon.nn._arguments import check_choice, per_axis
from mxnet.gluon.nn.activations import trailing_activation
from mxnet.gluon.parameter import ParameterDict

__all__ = ["DeformableConvolution", "ModulatedDeformableConvolution"]

_DEFORMATION = """
padding
    The number of zeros added at each end of a spatial axis.
num_deformable_group
    The number of groups of input channels that each have offsets of their own.
layout
    ``"NCHW"``, the only one.
offset_weight_initializer, offset_bias_initializer
    For the convolution that predicts the offsets. With zeros, the layer starts as an ordinary convolution.
offset_use_bias
    Whether that convolution has a bias.
op_name
    The operator in ``contrib`` that the layer calls. Leave the default.
adj
    Must be left out, since the layer has no transposed form.
"""


class _Deformable(HybridBlock):
    """An ordinary convolution predicts where the taps of a second one read."""

    _modulated = False
    deformable_conv_weight: Any
    deformable_conv_bias: Any

    def __init__(
        self,
        channels: int,
        kernel_size: PerAxis = (1, 1),
        strides: PerAxis = (1, 1),
        padding: PerAxis = (0, 0),
        dilation: PerAxis = (1, 1),
        groups: int = 1,
        num_deformable_group: int = 1,
        layout: str = "NCHW",
        use_bias: bool = True,
        in_channels: int = 0,
        activation: str | None = None,
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        offset_weight_initializer: InitializerLike = "zeros",
        offset_bias_initializer: InitializerLike = "zeros",
        offset_use_bias: bool = True,
        op_name: str = "DeformableConvolution",
        adj: PerAxis | None = None,
        prefix: str | None = None,
        params: ParameterDict | None = None,
    ) -> None:
        super().__init__(prefix, params)
        check_choice(self, "layout", layout, ("NCHW",))
        if adj:
            raise MXNetError(f"{type(self).__name__}: adj is for transposed convolutions, got {adj!r}. Leave it out.")
        self._channels, self._in_channels, self._op_name = channels, in_channels, op_name
        kernel = per_axis(self, "kernel_size", kernel_size, 2)
        shared = {
            "kernel": kernel,
            "stride": per_axis(self, "strides", strides, 2, MXNetError),
            "dilate": per_axis(self, "dilation", dilation, 2, MXNetError),
            "pad": per_axis(self, "padding", padding, 2, MXNetError),
            "num_group": groups,
            "layout": layout,
        }
        taps = math.prod(kernel) * num_deformable_group
        self.offset_split_index, predicted = 2 * taps, (3 if self._modulated else 2) * taps
        if groups < 1 or any(count % groups for count in (channels, in_channels, predicted)):
            raise MXNetError(
                f"{type(self).__name__} '{self.name}': groups ({groups}) must be positive and divide channels "
                f"({channels}), in_channels ({in_channels}) and the {predicted} predicted channels."
            )
        self._kwargs_offset: dict[str, Any] = {**shared, "num_filter": predicted, "no_bias": not offset_use_bias}
        self._kwargs_deformable_conv: dict[str, Any] = {
            **shared,
            "num_filter": channels,
            "num_deformable_group": num_deformable_group,
            "no_bias": not use_bias,
        }
        # MXNet leaves the second weight's input channels open until the first call.
        stages = [
            ("offset", predicted, in_channels, offset_weight_initializer, offset_use_bias, offset_bias_initializer),
            ("deformable_conv", channels, 0, weight_initializer, use_bias, bias_initializer),
        ]
        get = functools.partial(self.params.get, allow_deferred_init=True)
        for stage, filters, inputs, weight_init, has_bias, bias_init in stages[:: -1 if self._modulated else 1]:
            weight, bias = f"{stage}_weight", f"{stage}_bias"
            setattr(self, weight, get(weight, shape=(filters, inputs // groups, *kernel), init=weight_init))
            setattr(self, bias, get(bias, shape=(filters,), init=bias_init) if has_bias else None)
        self.act = trailing_activation(self, activation)

    def hybrid_forward(
        self,
        F: Operators,
        x: Tensor,
        offset_weight: Tensor,
        deformable_conv_weight: Tensor,
        offset_bias: Tensor = None,
        deformable_conv_bias: Tensor = None,
    ) -> Tensor:
        def present(*inputs: Tensor) -> list[Tensor]:
            return [each for each in inputs if each is not None]

        offset = F.Convolution(*present(x, offset_weight, offset_bias), cudnn_off=True, **self._kwargs_offset)
        mask = None
        if self._modulated:
            spans = ((0, self.offset_split_index), (self.offset_split_index, None))
            offset, logits = [F.slice_axis(offset, axis=1, begin=begin, end=end) for begin, end in spans]
            mask = F.sigmoid(logits) * 2
        inputs = present(x, offset, mask, deformable_conv_weight, deformable_conv_bias)
        y = getattr(F.contrib, self._op_name)(*inputs, name="fwd", **self._kwargs_deformable_conv)
        return y if self.act is None else self.act(y)


@fill_doc(convolution=CONVOLUTION, deformation=_DEFORMATION, initializers=INITIALIZERS, naming=NAMING)
class DeformableConvolution(_Deformable):
    """``Conv2D`` whose taps move by offsets that it predicts from its input (Dai et al., 2017).

    The shapes of the input and the output are those of ``Conv2D``.

    Parameters
    ----------
    {convolution}
    {deformation}
    {initializers}
    {naming}
    """

    def _alias(self) -> str:
        return "deformable_conv"

    def __repr__(self) -> str:
        options, (filters, inputs, *_) = self._kwargs_deformable_conv, self.deformable_conv_weight.shape
        fields = {
            f"{inputs or None} -> {filters}, kernel_size={options['kernel']}, stride={options['stride']}": True,
            f"padding={options['pad']}": options["pad"] != (0, 0),
            f"dilation={options['dilate']}": options["dilate"] != (1, 1),
            f"groups={options['num_group']}": options["num_group"] != 1,
            "bias=False": options["no_bias"],
            repr(self.act): self.act is not None,
        }
        return f"{type(self).__name__}({', '.join(text for text, shown in fields.items() if shown)})"


@fill_doc(convolution=CONVOLUTION, deformation=_DEFORMATION, initializers=INITIALIZERS, naming=NAMING)
class ModulatedDeformableConvolution(_Deformable):
    """``DeformableConvolution`` that also predicts a factor between 0 and 2 for each tap (Zhu et al., 2019).

    Parameters
    ----------
    {convolution}
    {deformation}
    {initializers}
    {naming}
    """

    _modulated = True

    def __init__(
        self,
        channels: int,
        kernel_size: PerAxis = (1, 1),
        strides: PerAxis = (1, 1),
        padding: PerAxis = (0, 0),
        dilation: PerAxis = (1, 1),
        groups: int = 1,
        num_deformable_group: int = 1,
        layout: str = "NCHW",
        use_bias: bool = True,
        in_channels: int = 0,
        activation: str | None = None,
        weight_initializer: InitializerLike = None,
        bias_initializer: InitializerLike = "zeros",
        offset_weight_initializer: InitializerLike = "zeros",
        offset_bias_initializer: InitializerLike = "zeros",
        offset_use_bias: bool = True,
        op_name: str = "ModulatedDeformableConvolution",
        adj: PerAxis | None = None,
        prefix: str | None = None,
        params: ParameterDict | None = None,
    ) -> None:
        super().__init__(
            channels,
            kernel_size,
            strides,
            padding,
            dilation,
            groups,
            num_deformable_group,
            layout,
            use_bias,
            in_channels,
            activation,
            weight_initializer,
            bias_initializer,
            offset_weight_initializer,
            offset_bias_initializer,
            offset_use_bias,
            op_name,
            adj,
            prefix,
            params,
        )

    def _alias(self) -> str:
        return "modulated_deformable_conv"
