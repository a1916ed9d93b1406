"""Image classifiers, with the layers and parameter names that MXNet's published weights expect."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from mxnet.gluon.model_zoo.vision._parts import Classifier as _Classifier
from mxnet.gluon.model_zoo.vision.alexnet import *
from mxnet.gluon.model_zoo.vision.densenet import *
from mxnet.gluon.model_zoo.vision.inception import *
from mxnet.gluon.model_zoo.vision.mobilenet import *
from mxnet.gluon.model_zoo.vision.resnet import *
from mxnet.gluon.model_zoo.vision.squeezenet import *
from mxnet.gluon.model_zoo.vision.vgg import *

_MODELS: dict[str, Callable[..., _Classifier]] = {
    "resnet18_v1": resnet18_v1,
    "resnet34_v1": resnet34_v1,
    "resnet50_v1": resnet50_v1,
    "resnet101_v1": resnet101_v1,
    "resnet152_v1": resnet152_v1,
    "resnet18_v2": resnet18_v2,
    "resnet34_v2": resnet34_v2,
    "resnet50_v2": resnet50_v2,
    "resnet101_v2": resnet101_v2,
    "resnet152_v2": resnet152_v2,
    "vgg11": vgg11,
    "vgg13": vgg13,
    "vgg16": vgg16,
    "vgg19": vgg19,
    "vgg11_bn": vgg11_bn,
    "vgg13_bn": vgg13_bn,
    "vgg16_bn": vgg16_bn,
    "vgg19_bn": vgg19_bn,
    "densenet121": densenet121,
    "densenet161": densenet161,
    "densenet169": densenet169,
    "densenet201": densenet201,
    "alexnet": alexnet,
    "inceptionv3": inception_v3,
    "squeezenet1.0": squeezenet1_0,
    "squeezenet1.1": squeezenet1_1,
    "mobilenet1.0": mobilenet1_0,
    "mobilenet0.75": mobilenet0_75,
    "mobilenet0.5": mobilenet0_5,
    "mobilenet0.25": mobilenet0_25,
    "mobilenetv2_1.0": mobilenet_v2_1_0,
    "mobilenetv2_0.75": mobilenet_v2_0_75,
    "mobilenetv2_0.5": mobilenet_v2_0_5,
    "mobilenetv2_0.25": mobilenet_v2_0_25,
}


def get_model(name: str, **kwargs: Any) -> _Classifier:
    """An image classifier by name, which turns (batch, 3, height, width) into scores of shape (batch, classes).

    Its blocks ``features`` and ``output`` run in turn, so replace ``output`` to fine-tune it on other classes.

    Parameters
    ----------
    name
        Such as ``"resnet50_v1"`` or ``"mobilenetv2_1.0"``, in either case. The error for an unknown name lists all.
    **kwargs
        ``pretrained=True`` loads the ImageNet weights onto ``ctx``, from the folder ``root`` (see
        ``model_store.get_model_file``); without it, the network still needs ``initialize()``. Other arguments, such as
        ``classes``, go to the model's class.

    Examples
    --------
    >>> net = mx.gluon.model_zoo.vision.get_model("mobilenet0.25", classes=10)
    >>> net.initialize()
    >>> net(mx.nd.zeros((1, 3, 32, 32))).shape
    (1, 10)
    """
    if name.lower() not in _MODELS:
        raise ValueError(f"There is no model called {name!r}. The models are: {', '.join(_MODELS)}.")
    return _MODELS[name.lower()](**kwargs)
