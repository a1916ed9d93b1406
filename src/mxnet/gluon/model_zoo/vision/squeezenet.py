"""SqueezeNet (arXiv:1602.07360) and its cheaper version 1.1."""

from __future__ import annotations

from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.formats.atomic import FilePath
from mxnet.gluon import nn
from mxnet.gluon.model_zoo.vision._parts import (
    CLASSES,
    CPU,
    PRETRAINED,
    Classifier,
    Contexts,
    branches,
    chain,
    variant,
    with_weights,
)

__all__ = ["SqueezeNet", "squeezenet1_0", "squeezenet1_1"]

# version: the stem's channels and kernel size, and for each stage the squeezed widths of its fire modules
_PLANS = {
    "1.0": (96, 7, [(16, 16, 32), (32, 48, 48, 64), (64,)]),
    "1.1": (64, 3, [(16, 16), (32, 32), (48, 48, 64, 64)]),
}


def _conv_relu(channels: int, kernel: int, stride: int = 1, padding: int = 0) -> list[nn.HybridBlock]:
    return [nn.Conv2D(channels, kernel, stride, padding), nn.Activation("relu")]


def _fire(squeezed: int) -> nn.HybridBlock:
    squeeze = chain(*_conv_relu(squeezed, 1))
    expansions = [chain(*_conv_relu(4 * squeezed, kernel, padding=kernel // 2)) for kernel in (1, 3)]
    return chain(squeeze, branches(*expansions))


@fill_doc(classes=CLASSES)
class SqueezeNet(Classifier):
    """A small network without dense layers, for images of 224×224.

    Parameters
    ----------
    version
        ``"1.0"``, or ``"1.1"``, which has a smaller stem and pools earlier, and so computes less.
    {classes}
    """

    def __init__(self, version: str, classes: int = 1000, **kwargs: Any) -> None:
        if version not in _PLANS:
            raise AssertionError(f"SqueezeNet: version must be '1.0' or '1.1', got {version!r}.")
        super().__init__(**kwargs)
        channels, kernel, stages = _PLANS[version]
        with self.name_scope():
            self.features = chain(*_conv_relu(channels, kernel, stride=2))
            for widths in stages:
                self.features.add(nn.MaxPool2D(3, 2, ceil_mode=True), *map(_fire, widths))
            self.features.add(nn.Dropout(0.5))
            self.output = chain(*_conv_relu(classes, 1), nn.AvgPool2D(13), nn.Flatten())


@fill_doc(pretrained=PRETRAINED)
def get_squeezenet(
    version: str, pretrained: bool = False, ctx: Contexts = CPU, root: FilePath | None = None, **kwargs: Any
) -> SqueezeNet:
    """A ``SqueezeNet``, with or without its published weights.

    Parameters
    ----------
    version
        ``"1.0"`` or ``"1.1"``.
    {pretrained}
    """
    return with_weights(SqueezeNet(version, **kwargs), f"squeezenet{version}", pretrained, ctx, root)


squeezenet1_0 = variant("squeezenet1_0", get_squeezenet, "1.0")
squeezenet1_1 = variant("squeezenet1_1", get_squeezenet, "1.1")
