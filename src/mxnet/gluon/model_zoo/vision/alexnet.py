"""AlexNet, in its form for one device (arXiv:1404.5997)."""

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
    chain,
    with_weights,
)

__all__ = ["AlexNet", "alexnet"]

# channels, kernel size, stride, padding, and whether pooling follows
_CONVOLUTIONS = [
    (64, 11, 4, 2, True),
    (192, 5, 1, 2, True),
    (384, 3, 1, 1, False),
    (256, 3, 1, 1, False),
    (256, 3, 1, 1, True),
]


@fill_doc(classes=CLASSES)
class AlexNet(Classifier):
    """Five convolutions and three dense layers, for images of 224×224.

    Parameters
    ----------
    {classes}
    """

    def __init__(self, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = features = chain()
            for channels, kernel, stride, padding, pooled in _CONVOLUTIONS:
                features.add(nn.Conv2D(channels, kernel, stride, padding, activation="relu"))
                if pooled:
                    features.add(nn.MaxPool2D(3, 2))
            features.add(nn.Flatten())
            for _ in range(2):
                features.add(nn.Dense(4096, "relu"), nn.Dropout(0.5))
            self.output = nn.Dense(classes)


@fill_doc(pretrained=PRETRAINED)
def alexnet(pretrained: bool = False, ctx: Contexts = CPU, root: FilePath | None = None, **kwargs: Any) -> AlexNet:
    """An ``AlexNet``, with or without its published weights.

    Parameters
    ----------
    {pretrained}
    """
    return with_weights(AlexNet(**kwargs), "alexnet", pretrained, ctx, root)
