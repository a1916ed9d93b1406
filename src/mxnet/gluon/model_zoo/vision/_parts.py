"""What the families of image classifiers share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias, TypeVar

from mxnet._core.formats.atomic import FilePath
from mxnet.context import Context, cpu
from mxnet.gluon import nn
from mxnet.gluon._types import Operators, Tensor
from mxnet.gluon.contrib.nn import HybridConcurrent
from mxnet.gluon.model_zoo import model_store

Contexts: TypeAlias = Context | Sequence[Context]
CPU = cpu()

PRETRAINED = """
pretrained
    Whether to load the published ImageNet weights, which are downloaded if need be. If not, the network still needs
    ``initialize()``.
ctx
    The context, or list of them, to load those weights on.
root
    The folder of weights. None is ``models`` under ``MXNET_HOME``, or else under ``~/.mxnet``.
**kwargs
    For the model's class, such as ``classes``. The published weights fit only 1000 classes.
"""

CLASSES = """
classes
    The number of scores for each image. They come before any softmax, in the shape (batch, classes).
**kwargs
    ``prefix`` and ``params``, as for ``Block``.
"""


class Classifier(nn.HybridBlock):
    """``features`` turns images into features, and ``output`` turns those into one score for each class."""

    features: nn.HybridSequential
    output: nn.HybridBlock

    def hybrid_forward(self, F: Operators, x: Tensor) -> Tensor:
        return self.output(self.features(x))


Net = TypeVar("Net", bound=Classifier)


def with_weights(net: Net, name: str, pretrained: bool, ctx: Contexts, root: FilePath | None) -> Net:
    """``net``, holding the published weights of the model ``name`` if ``pretrained``."""
    if pretrained:
        net.load_parameters(model_store.get_model_file(name, root=root), ctx=ctx)
    return net


def variant(name: str, family: Callable[..., Net], *args: Any, **fixed: Any) -> Callable[..., Net]:
    """The function called ``name`` that builds one model of a family, such as ``resnet18_v1``."""

    def build(**kwargs: Any) -> Net:
        return family(*args, **(kwargs | fixed))

    build.__name__ = build.__qualname__ = name
    build.__module__ = family.__module__
    build.__doc__ = f"The model {name}. ``get_model`` explains the arguments."
    return build


# Saved weights are keyed by position, and automatic names by the order of construction. So the nesting of the
# containers, and the order in which layers are made, are part of each model's format.
def chain(*layers: nn.HybridBlock) -> nn.HybridSequential:
    """The layers in sequence, under no prefix of their own."""
    sequence = nn.HybridSequential(prefix="")
    sequence.add(*layers)
    return sequence


def branches(*paths: nn.HybridBlock) -> HybridConcurrent:
    """The paths side by side with their channels joined, under no prefix of their own."""
    parallel = HybridConcurrent(axis=1, prefix="")
    parallel.add(*paths)
    return parallel


def norm_relu(epsilon: float = 1e-5) -> list[nn.HybridBlock]:
    return [nn.BatchNorm(epsilon=epsilon), nn.Activation("relu")]


def imagenet_stem(channels: int) -> list[nn.HybridBlock]:
    """The opening of ResNet and DenseNet, which quarters the height and the width."""
    return [nn.Conv2D(channels, 7, strides=2, padding=3, use_bias=False), *norm_relu(), nn.MaxPool2D(3, 2, padding=1)]
