"""Inception v3 (arXiv:1512.00567)."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.formats.atomic import FilePath
from mxnet.gluon import nn
from mxnet.gluon._types import PerAxis
from mxnet.gluon.contrib.nn import HybridConcurrent
from mxnet.gluon.model_zoo.vision._parts import (
    CLASSES,
    CPU,
    PRETRAINED,
    Classifier,
    Contexts,
    branches,
    chain,
    norm_relu,
    with_weights,
)

__all__ = ["Inception3", "inception_v3"]

_ROW, _COLUMN = (1, 7), (7, 1)


def _conv(channels: int, kernel: PerAxis, stride: int = 1, padding: PerAxis = 0) -> nn.HybridBlock:
    return chain(nn.Conv2D(channels, kernel, stride, padding, use_bias=False), *norm_relu(epsilon=1e-3))


def _path(*steps: tuple[int, int | tuple[int, int]]) -> nn.HybridSequential:
    """Convolutions, each given as (channels, kernel size), that keep the height and the width."""
    path = chain()
    for channels, kernel in steps:
        height, width = (kernel, kernel) if isinstance(kernel, int) else kernel
        path.add(_conv(channels, kernel, padding=(height // 2, width // 2)))
    return path


def _halving_path(*steps: tuple[int, int | tuple[int, int]], channels: int) -> nn.HybridSequential:
    path = _path(*steps)
    path.add(_conv(channels, 3, stride=2))
    return path


def _pooled_path(channels: int) -> nn.HybridSequential:
    return chain(nn.AvgPool2D(3, 1, 1), _conv(channels, 1))


def _forked_path(*steps: tuple[int, int]) -> nn.HybridSequential:
    return chain(_path(*steps), branches(_path((384, (1, 3))), _path((384, (3, 1)))))


def _module_35(pooled: int) -> list[nn.HybridBlock]:
    return [_path((64, 1)), _path((48, 1), (64, 5)), _path((64, 1), (96, 3), (96, 3)), _pooled_path(pooled)]


def _from_35_to_17() -> list[nn.HybridBlock]:
    return [_halving_path(channels=384), _halving_path((64, 1), (96, 3), channels=96), chain(nn.MaxPool2D(3, 2))]


def _module_17(inner: int) -> list[nn.HybridBlock]:
    return [
        _path((192, 1)),
        _path((inner, 1), (inner, _ROW), (192, _COLUMN)),
        _path((inner, 1), (inner, _COLUMN), (inner, _ROW), (inner, _COLUMN), (192, _ROW)),
        _pooled_path(192),
    ]


def _from_17_to_8() -> list[nn.HybridBlock]:
    return [
        _halving_path((192, 1), channels=320),
        _halving_path((192, 1), (192, _ROW), (192, _COLUMN), channels=192),
        chain(nn.MaxPool2D(3, 2)),
    ]


def _module_8() -> list[nn.HybridBlock]:
    return [_path((320, 1)), _forked_path((384, 1)), _forked_path((448, 1), (384, 3)), _pooled_path(192)]


# The makers of each module's paths, which are named after the size of the grid they work on.
_MODULES: dict[str, Callable[[], list[nn.HybridBlock]]] = {
    "A1": partial(_module_35, 32),
    "A2": partial(_module_35, 64),
    "A3": partial(_module_35, 64),
    "B": _from_35_to_17,
    "C1": partial(_module_17, 128),
    "C2": partial(_module_17, 160),
    "C3": partial(_module_17, 160),
    "C4": partial(_module_17, 192),
    "D": _from_17_to_8,
    "E1": _module_8,
    "E2": _module_8,
}


def make_aux(classes: int) -> nn.HybridSequential:
    """The auxiliary classifier, which turns the features of the 17×17 grid into ``classes`` scores."""
    return chain(nn.AvgPool2D(5, 3), _conv(128, 1), _conv(768, 5), nn.Flatten(), nn.Dense(classes))


@fill_doc(classes=CLASSES)
class Inception3(Classifier):
    """Modules of parallel convolutions of several shapes, for images of 299×299.

    Parameters
    ----------
    {classes}
    """

    def __init__(self, classes: int = 1000, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        with self.name_scope():
            self.features = features = chain(_conv(32, 3, stride=2), _conv(32, 3), _conv(64, 3, padding=1))
            features.add(nn.MaxPool2D(3, 2), _conv(80, 1), _conv(192, 3), nn.MaxPool2D(3, 2))
            for name, make_paths in _MODULES.items():
                module = HybridConcurrent(axis=1, prefix=f"{name}_")
                with module.name_scope():
                    module.add(*make_paths())
                features.add(module)
            features.add(nn.AvgPool2D(8), nn.Dropout(0.5))
            self.output = nn.Dense(classes)


@fill_doc(pretrained=PRETRAINED)
def inception_v3(
    pretrained: bool = False, ctx: Contexts = CPU, root: FilePath | None = None, **kwargs: Any
) -> Inception3:
    """An ``Inception3``, with or without its published weights.

    Parameters
    ----------
    {pretrained}
    """
    return with_weights(Inception3(**kwargs), "inceptionv3", pretrained, ctx, root)
