"""The VGG networks (arXiv:1409.1556)."""

from __future__ import annotations

from collections.abc import Sequence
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
    chain,
    norm_relu,
    variant,
    with_weights,
)
from mxnet.initializer import Xavier

__all__ = ["VGG", "get_vgg", "vgg11", "vgg13", "vgg16", "vgg19", "vgg11_bn", "vgg13_bn", "vgg16_bn", "vgg19_bn"]

_STAGE_CONVOLUTIONS = {11: (1, 1, 2, 2, 2), 13: (2, 2, 2, 2, 2), 16: (2, 2, 3, 3, 3), 19: (2, 2, 4, 4, 4)}
vgg_spec = {depth: (list(counts), [64, 128, 256, 512, 512]) for depth, counts in _STAGE_CONVOLUTIONS.items()}


@fill_doc(classes=CLASSES)
class VGG(Classifier):
    """Stages of 3×3 convolutions, each ending in pooling that halves the image, then three dense layers.

    Parameters
    ----------
    layers
        The number of convolutions in each stage.
    filters
        The number of channels in each stage.
    batch_norm
        Whether ``BatchNorm`` follows each convolution.
    {classes}
    """

    def __init__(
        self,
        layers: Sequence[int],
        filters: Sequence[int],
        classes: int = 1000,
        batch_norm: bool = False,
        **kwargs: Any,
    ) -> None:
        if len(layers) != len(filters):
            raise AssertionError(f"VGG: layers and filters need one entry for each stage, got {layers} and {filters}.")
        super().__init__(**kwargs)
        he_normal = Xavier("gaussian", "out", 2)
        with self.name_scope():
            self.features = features = chain()
            for count, channels in zip(layers, filters, strict=True):
                for _ in range(count):
                    features.add(nn.Conv2D(channels, 3, padding=1, weight_initializer=he_normal))
                    features.add(*(norm_relu() if batch_norm else [nn.Activation("relu")]))
                features.add(nn.MaxPool2D(2))
            for _ in range(2):
                features.add(nn.Dense(4096, "relu", weight_initializer="normal"), nn.Dropout(0.5))
            self.output = nn.Dense(classes, weight_initializer="normal")


@fill_doc(pretrained=PRETRAINED)
def get_vgg(
    num_layers: int, pretrained: bool = False, ctx: Contexts = CPU, root: FilePath | None = None, **kwargs: Any
) -> VGG:
    """A ``VGG`` of a standard depth, with or without its published weights. ``batch_norm=True`` has weights too.

    Parameters
    ----------
    num_layers
        11, 13, 16 or 19.
    {pretrained}
    """
    if num_layers not in vgg_spec:
        raise KeyError(f"There is no VGG with {num_layers!r} layers. The depths are {list(vgg_spec)}.")
    name = f"vgg{num_layers}_bn" if kwargs.get("batch_norm") else f"vgg{num_layers}"
    return with_weights(VGG(*vgg_spec[num_layers], **kwargs), name, pretrained, ctx, root)


vgg11 = variant("vgg11", get_vgg, 11)
vgg13 = variant("vgg13", get_vgg, 13)
vgg16 = variant("vgg16", get_vgg, 16)
vgg19 = variant("vgg19", get_vgg, 19)
vgg11_bn = variant("vgg11_bn", get_vgg, 11, batch_norm=True)
vgg13_bn = variant("vgg13_bn", get_vgg, 13, batch_norm=True)
vgg16_bn = variant("vgg16_bn", get_vgg, 16, batch_norm=True)
vgg19_bn = variant("vgg19_bn", get_vgg, 19, batch_norm=True)
