"""MobileNet (arXiv:1704.04861) and MobileNetV2 (arXiv:1801.04381)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.formats.atomic import FilePath
from mxnet.gluon import nn
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.model_zoo.vision._parts import (
    CLASSES,
    CPU,
    PRETRAINED,
    Classifier,
    Contexts,
    chain,
    variant,
    with_weights,
)

__all__ = [
    "MobileNet",
    "MobileNetV2",
    "get_mobilenet",
    "get_mobilenet_v2",
    "mobilenet1_0",
    "mobilenet0_75",
    "mobilenet0_5",
    "mobilenet0_25",
    "mobilenet_v2_1_0",
    "mobilenet_v2_0_75",
    "mobilenet_v2_0_5",
    "mobilenet_v2_0_25",
]

# channels, units, and the stride of the first unit
_V1_STAGES = [(64, 1, 1), (128, 2, 2), (256, 2, 2), (512, 6, 2), (1024, 2, 2)]
_V2_STAGES = [(16, 1, 1), (24, 2, 2), (32, 3, 2), (64, 4, 2), (96, 3, 1), (160, 3, 2), (320, 1, 1)]
_STEM_CHANNELS = 32

_PUBLISHED_MULTIPLIER = """
multiplier
    Scales the channels. There are weights for 1.0, 0.75, 0.5 and 0.25.
"""


def _units(stages: Sequence[tuple[int, int, int]], multiplier: float) -> Iterator[tuple[int, int, int]]:
    """The input channels, output channels and stride of each unit."""
    before = _STEM_CHANNELS
    for channels, units, stride in stages:
        for unit in range(units):
            yield int(before * multiplier), int(channels * multiplier), stride if unit == 0 else 1
            before = channels


def _conv_norm(channels: int, kernel: int = 1, stride: int = 1, groups: int = 1) -> list[nn.HybridBlock]:
    return [nn.Conv2D(channels, kernel, stride, kernel // 2, groups=groups, use_bias=False), nn.BatchNorm()]


class RELU6(nn.HybridBlock):
    """Limits each value to the range from 0 to 6. ``prefix`` and ``params`` are as for ``Block``."""

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.clip(x, a_min=0, a_max=6, name="relu6")


class LinearBottleneck(nn.HybridBlock):
    """Widens its input ``t`` times, filters each channel, and narrows it. Adds the input if the shapes agree.

    Parameters
    ----------
    in_channels, channels
        The numbers of channels of the input and of the output.
    t
        The factor on ``in_channels`` that gives the width inside.
    stride
        The step of the 3×3 filters.
    **kwargs
        ``prefix`` and ``params``, as for ``Block``.
    """

    def __init__(self, in_channels: int, channels: int, t: int, stride: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.use_shortcut = (stride, in_channels) == (1, channels)
        wide = in_channels * t
        with self.name_scope():
            self.out = nn.HybridSequential()
            self.out.add(*_conv_norm(wide), RELU6(), *_conv_norm(wide, 3, stride, wide), RELU6(), *_conv_norm(channels))

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return F.elemwise_add(self.out(x), x) if self.use_shortcut else self.out(x)


@fill_doc(classes=CLASSES)
class MobileNet(Classifier):
    """A network of depthwise separable convolutions, for images of any size.

    Parameters
    ----------
    multiplier
        Scales the channels of every layer.
    {classes}
    """

    def __init__(self, multiplier: float = 1.0, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = features = chain(*_conv_norm(int(_STEM_CHANNELS * multiplier), 3, 2), nn.Activation("relu"))
            for before, after, stride in _units(_V1_STAGES, multiplier):
                features.add(*_conv_norm(before, 3, stride, groups=before), nn.Activation("relu"))
                features.add(*_conv_norm(after), nn.Activation("relu"))
            features.add(nn.GlobalAvgPool2D(), nn.Flatten())
            self.output = nn.Dense(classes)


@fill_doc(classes=CLASSES)
class MobileNetV2(Classifier):
    """A network of ``LinearBottleneck`` units, for images of any size.

    Parameters
    ----------
    multiplier
        Scales the channels of every layer, but the last 1280 only up.
    {classes}
    """

    def __init__(self, multiplier: float = 1.0, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = features = nn.HybridSequential(prefix="features_")
            self.output = output = nn.HybridSequential(prefix="output_")
        with features.name_scope():
            features.add(*_conv_norm(int(_STEM_CHANNELS * multiplier), 3, 2), RELU6())
            for index, (before, after, stride) in enumerate(_units(_V2_STAGES, multiplier)):
                features.add(LinearBottleneck(before, after, 6 if index else 1, stride))
            features.add(*_conv_norm(int(1280 * max(multiplier, 1))), RELU6(), nn.GlobalAvgPool2D())
        with output.name_scope():
            output.add(nn.Conv2D(classes, 1, use_bias=False, prefix="pred_"), nn.Flatten())


@fill_doc(published_multiplier=_PUBLISHED_MULTIPLIER, pretrained=PRETRAINED)
def get_mobilenet(
    multiplier: float, pretrained: bool = False, ctx: Contexts = CPU, root: FilePath | None = None, **kwargs: Any
) -> MobileNet:
    """A ``MobileNet``, with or without its published weights.

    Parameters
    ----------
    {published_multiplier}
    {pretrained}
    """
    return with_weights(MobileNet(multiplier, **kwargs), f"mobilenet{float(multiplier)}", pretrained, ctx, root)


@fill_doc(published_multiplier=_PUBLISHED_MULTIPLIER, pretrained=PRETRAINED)
def get_mobilenet_v2(
    multiplier: float, pretrained: bool = False, ctx: Contexts = CPU, root: FilePath | None = None, **kwargs: Any
) -> MobileNetV2:
    """A ``MobileNetV2``, with or without its published weights.

    Parameters
    ----------
    {published_multiplier}
    {pretrained}
    """
    return with_weights(MobileNetV2(multiplier, **kwargs), f"mobilenetv2_{float(multiplier)}", pretrained, ctx, root)


mobilenet1_0 = variant("mobilenet1_0", get_mobilenet, 1.0)
mobilenet0_75 = variant("mobilenet0_75", get_mobilenet, 0.75)
mobilenet0_5 = variant("mobilenet0_5", get_mobilenet, 0.5)
mobilenet0_25 = variant("mobilenet0_25", get_mobilenet, 0.25)
mobilenet_v2_1_0 = variant("mobilenet_v2_1_0", get_mobilenet_v2, 1.0)
mobilenet_v2_0_75 = variant("mobilenet_v2_0_75", get_mobilenet_v2, 0.75)
mobilenet_v2_0_5 = variant("mobilenet_v2_0_5", get_mobilenet_v2, 0.5)
mobilenet_v2_0_25 = variant("mobilenet_v2_0_25", get_mobilenet_v2, 0.25)
