"""Residual networks: version 1 (arXiv:1512.03385) and the pre-activation version 2 (arXiv:1603.05027)."""

from __future__ import annotations

from collections.abc import Sequence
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
    imagenet_stem,
    norm_relu,
    variant,
    with_weights,
)

__all__ = [
    "ResNetV1",
    "ResNetV2",
    "BasicBlockV1",
    "BasicBlockV2",
    "BottleneckV1",
    "BottleneckV2",
    "get_resnet",
    "resnet18_v1",
    "resnet34_v1",
    "resnet50_v1",
    "resnet101_v1",
    "resnet152_v1",
    "resnet18_v2",
    "resnet34_v2",
    "resnet50_v2",
    "resnet101_v2",
    "resnet152_v2",
]

_UNIT = """
channels
    The number of output channels.
stride
    1 keeps the height and the width, and 2 halves them.
downsample
    Whether a 1×1 convolution brings the input to the result's shape before the two are added. It is needed whenever
    the shapes differ.
in_channels
    The number of input channels. 0 takes it from the first input.
**kwargs
    ``prefix`` and ``params``, as for ``Block``.
"""

_STAGES = """
layers
    The number of units in each stage.
channels
    The width of the stem, then of each stage: one entry more than ``layers`` has.
thumbnail
    Whether the stem is one 3×3 convolution, for small images. If not, it quarters the height and the width.
"""


def _conv3x3(channels: int, stride: int, in_channels: int) -> nn.Conv2D:
    return nn.Conv2D(channels, 3, stride, padding=1, use_bias=False, in_channels=in_channels)


def _conv1x1(channels: int, stride: int = 1, in_channels: int = 0) -> nn.Conv2D:
    return nn.Conv2D(channels, 1, stride, use_bias=False, in_channels=in_channels)


class _Residual(nn.HybridBlock):
    """A unit whose result is added to its input. ``downsample`` projects the input to the result's shape first."""

    def __init__(
        self, channels: int, stride: int, downsample: bool = False, in_channels: int = 0, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self._build_body(channels, stride, in_channels)
        self.downsample = self._projection(channels, stride, in_channels) if downsample else None

    def _build_body(self, channels: int, stride: int, in_channels: int) -> None:
        raise NotImplementedError

    def _projection(self, channels: int, stride: int, in_channels: int) -> nn.HybridBlock:
        return _conv1x1(channels, stride, in_channels)


class _PostActivation(_Residual):
    body: nn.HybridSequential

    def _projection(self, channels: int, stride: int, in_channels: int) -> nn.HybridBlock:
        return chain(super()._projection(channels, stride, in_channels), nn.BatchNorm())

    def _both_paths(self, x: Tensor) -> tuple[Tensor, Tensor]:
        return self.body(x), x if self.downsample is None else self.downsample(x)


@fill_doc(unit=_UNIT)
class BasicBlockV1(_PostActivation):
    """Two 3×3 convolutions, each followed by BatchNorm: the unit of ResNet-18 and ResNet-34.

    Parameters
    ----------
    {unit}
    """

    def _build_body(self, channels: int, stride: int, in_channels: int) -> None:
        self.body = chain(
            _conv3x3(channels, stride, in_channels), *norm_relu(), _conv3x3(channels, 1, channels), nn.BatchNorm()
        )

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        change, shortcut = self._both_paths(x)
        # The order of the terms sets the order of an exported graph's arguments. MXNet's two units differ in it.
        return F.Activation(shortcut + change, act_type="relu")


@fill_doc(unit=_UNIT)
class BottleneckV1(_PostActivation):
    """A 3×3 convolution on a quarter of the channels, between two 1×1 ones: the unit of ResNet-50 and deeper.

    Parameters
    ----------
    {unit}
    """

    def _build_body(self, channels: int, stride: int, in_channels: int) -> None:
        narrow = channels // 4
        # The published weights have biases in the 1×1 convolutions, though BatchNorm cancels them.
        self.body = chain(nn.Conv2D(narrow, 1, stride), *norm_relu(), _conv3x3(narrow, 1, narrow), *norm_relu())
        self.body.add(nn.Conv2D(channels, 1), nn.BatchNorm())

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        change, shortcut = self._both_paths(x)
        return F.Activation(change + shortcut, act_type="relu")


class _PreActivation(_Residual):
    """Steps of BatchNorm, ReLU and convolution, held as ``bn1``, ``conv1``, ``bn2`` and so on."""

    _steps: int

    def _add_steps(self, *convolutions: nn.Conv2D) -> None:
        self._steps = len(convolutions)
        for step, convolution in enumerate(convolutions, 1):
            setattr(self, f"bn{step}", nn.BatchNorm())
            setattr(self, f"conv{step}", convolution)

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        change = shortcut = x
        for step in range(1, self._steps + 1):
            activated = F.Activation(getattr(self, f"bn{step}")(change), act_type="relu")
            if step == 1 and self.downsample is not None:
                shortcut = self.downsample(activated)
            change = getattr(self, f"conv{step}")(activated)
        return change + shortcut


@fill_doc(unit=_UNIT)
class BasicBlockV2(_PreActivation):
    """Two 3×3 convolutions, each after BatchNorm and ReLU.

    Parameters
    ----------
    {unit}
    """

    def _build_body(self, channels: int, stride: int, in_channels: int) -> None:
        self._add_steps(_conv3x3(channels, stride, in_channels), _conv3x3(channels, 1, channels))


@fill_doc(unit=_UNIT)
class BottleneckV2(_PreActivation):
    """A 1×1, a 3×3 and a 1×1 convolution, each after BatchNorm and ReLU.

    Parameters
    ----------
    {unit}
    """

    def _build_body(self, channels: int, stride: int, in_channels: int) -> None:
        narrow = channels // 4
        self._add_steps(_conv1x1(narrow), _conv3x3(narrow, stride, narrow), _conv1x1(channels))


class _ResNet(Classifier):
    _pre_activation: bool

    def __init__(
        self,
        block: type[nn.HybridBlock],
        layers: Sequence[int],
        channels: Sequence[int],
        classes: int = 1000,
        thumbnail: bool = False,
        **kwargs: Any,
    ) -> None:
        if len(channels) != len(layers) + 1:
            raise AssertionError(
                f"{type(self).__name__}: channels needs one entry for the stem and one for each of the "
                f"{len(layers)} stages in layers, got {len(channels)}."
            )
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = features = chain()
            if self._pre_activation:
                features.add(nn.BatchNorm(center=False, scale=False))
            features.add(*([_conv3x3(channels[0], 1, 0)] if thumbnail else imagenet_stem(channels[0])))
            for stage, units in enumerate(layers, 1):
                features.add(self._make_layer(block, units, channels[stage], min(stage, 2), stage, channels[stage - 1]))
            if self._pre_activation:
                features.add(*norm_relu(), nn.GlobalAvgPool2D(), nn.Flatten())
            else:
                features.add(nn.GlobalAvgPool2D())
            self.output = nn.Dense(classes, in_units=channels[-1])

    def _make_layer(
        self, block: Any, layers: int, channels: int, stride: int, stage_index: int, in_channels: int = 0
    ) -> nn.HybridSequential:
        stage = nn.HybridSequential(prefix=f"stage{stage_index}_")
        with stage.name_scope():
            for step, width in [(stride, in_channels)] + [(1, channels)] * (layers - 1):
                stage.add(block(channels, step, width != channels, in_channels=width, prefix=""))
        return stage


@fill_doc(stages=_STAGES, classes=CLASSES)
class ResNetV1(_ResNet):
    """Stages of residual units, for images of any size. Each stage after the first halves the image.

    Parameters
    ----------
    block
        The class of the units: ``BasicBlockV1`` or ``BottleneckV1``.
    {stages}
    {classes}
    """

    _pre_activation = False


@fill_doc(stages=_STAGES, classes=CLASSES)
class ResNetV2(_ResNet):
    """``ResNetV1`` for pre-activation units, with BatchNorm on the input and after the last stage.

    Parameters
    ----------
    block
        The class of the units: ``BasicBlockV2`` or ``BottleneckV2``.
    {stages}
    {classes}
    """

    _pre_activation = True


_STAGE_UNITS = {18: (2, 2, 2, 2), 34: (3, 4, 6, 3), 50: (3, 4, 6, 3), 101: (3, 4, 23, 3), 152: (3, 8, 36, 3)}


def _spec(depth: int) -> tuple[str, list[int], list[int]]:
    unit, first_width = ("basic_block", 64) if depth < 50 else ("bottle_neck", 256)
    return unit, list(_STAGE_UNITS[depth]), [64] + [first_width << stage for stage in range(4)]


resnet_spec = {depth: _spec(depth) for depth in _STAGE_UNITS}
resnet_net_versions = [ResNetV1, ResNetV2]
resnet_block_versions: list[dict[str, type[nn.HybridBlock]]] = [
    {"basic_block": BasicBlockV1, "bottle_neck": BottleneckV1},
    {"basic_block": BasicBlockV2, "bottle_neck": BottleneckV2},
]


@fill_doc(pretrained=PRETRAINED)
def get_resnet(
    version: int,
    num_layers: int,
    pretrained: bool = False,
    ctx: Contexts = CPU,
    root: FilePath | None = None,
    **kwargs: Any,
) -> Classifier:
    """A ResNet of a standard depth, with or without its published weights.

    Parameters
    ----------
    version
        1 for ``ResNetV1``, or 2 for ``ResNetV2``.
    num_layers
        18, 34, 50, 101 or 152.
    {pretrained}
    """
    if version not in (1, 2) or num_layers not in resnet_spec:
        raise AssertionError(
            f"There is no ResNet of version {version!r} with {num_layers!r} layers. "
            f"The versions are 1 and 2, and the depths {list(resnet_spec)}."
        )
    unit, stages, widths = resnet_spec[num_layers]
    net = resnet_net_versions[version - 1](resnet_block_versions[version - 1][unit], stages, widths, **kwargs)
    return with_weights(net, f"resnet{num_layers}_v{version}", pretrained, ctx, root)


resnet18_v1 = variant("resnet18_v1", get_resnet, 1, 18)
resnet34_v1 = variant("resnet34_v1", get_resnet, 1, 34)
resnet50_v1 = variant("resnet50_v1", get_resnet, 1, 50)
resnet101_v1 = variant("resnet101_v1", get_resnet, 1, 101)
resnet152_v1 = variant("resnet152_v1", get_resnet, 1, 152)
resnet18_v2 = variant("resnet18_v2", get_resnet, 2, 18)
resnet34_v2 = variant("resnet34_v2", get_resnet, 2, 34)
resnet50_v2 = variant("resnet50_v2", get_resnet, 2, 50)
resnet101_v2 = variant("resnet101_v2", get_resnet, 2, 101)
resnet152_v2 = variant("resnet152_v2", get_resnet, 2, 152)
