"""Densely connected networks (arXiv:1608.06993)."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.formats.atomic import FilePath
from mxnet.gluon import nn
from mxnet.gluon.contrib.nn import Identity
from mxnet.gluon.model_zoo.vision._parts import (
    CLASSES,
    CPU,
    PRETRAINED,
    Classifier,
    Contexts,
    branches,
    chain,
    imagenet_stem,
    norm_relu,
    variant,
    with_weights,
)

__all__ = ["DenseNet", "densenet121", "densenet161", "densenet169", "densenet201"]

# depth: the stem's channels, the growth rate, and the units in each stage
densenet_spec = {
    121: (64, 32, [6, 12, 24, 16]),
    161: (96, 48, [6, 12, 36, 24]),
    169: (64, 32, [6, 12, 32, 32]),
    201: (64, 32, [6, 12, 48, 32]),
}


def _activated_conv(channels: int, kernel: int) -> list[nn.HybridBlock]:
    return [*norm_relu(), nn.Conv2D(channels, kernel, padding=kernel // 2, use_bias=False)]


@fill_doc(classes=CLASSES)
class DenseNet(Classifier):
    """Stages of units that each append channels to their input, for images of 224×224.

    Between two stages the channels, the height and the width are halved.

    Parameters
    ----------
    num_init_features
        The number of channels that the stem makes.
    growth_rate
        The number of channels that each unit appends.
    block_config
        The number of units in each stage.
    bn_size
        The width of a unit's bottleneck, as a multiple of ``growth_rate``.
    dropout
        The rate of dropout on the appended channels.
    {classes}
    """

    def __init__(
        self,
        num_init_features: int,
        growth_rate: int,
        block_config: Sequence[int],
        bn_size: int = 4,
        dropout: float = 0,
        classes: int = 1000,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)

        def unit() -> nn.HybridBlock:
            growth = chain(*_activated_conv(bn_size * growth_rate, 1), *_activated_conv(growth_rate, 3))
            if dropout:
                growth.add(nn.Dropout(dropout))
            return branches(Identity(), growth)

        with self.name_scope():
            self.features = features = chain(*imagenet_stem(num_init_features))
            width = num_init_features
            for number, units in enumerate(block_config, 1):
                if number > 1:
                    width //= 2
                    features.add(chain(*_activated_conv(width, 1), nn.AvgPool2D(2)))
                stage = nn.HybridSequential(prefix=f"stage{number}_")
                with stage.name_scope():
                    stage.add(*(unit() for _ in range(units)))
                features.add(stage)
                width += units * growth_rate
            features.add(*norm_relu(), nn.AvgPool2D(7), nn.Flatten())
            self.output = nn.Dense(classes)


@fill_doc(pretrained=PRETRAINED)
def get_densenet(
    num_layers: int, pretrained: bool = False, ctx: Contexts = CPU, root: FilePath | None = None, **kwargs: Any
) -> DenseNet:
    """A ``DenseNet`` of a standard depth, with or without its published weights.

    Parameters
    ----------
    num_layers
        121, 161, 169 or 201.
    {pretrained}
    """
    if num_layers not in densenet_spec:
        raise KeyError(f"There is no DenseNet with {num_layers!r} layers. The depths are {list(densenet_spec)}.")
    return with_weights(DenseNet(*densenet_spec[num_layers], **kwargs), f"densenet{num_layers}", pretrained, ctx, root)


densenet121 = variant("densenet121", get_densenet, 121)
densenet161 = variant("densenet161", get_densenet, 161)
densenet169 = variant("densenet169", get_densenet, 169)
densenet201 = variant("densenet201", get_densenet, 201)
