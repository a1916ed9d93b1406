"""Gluon: neural networks as Python objects, run eagerly or compiled."""

from __future__ import annotations

import importlib
from types import ModuleType

from mxnet.gluon import block, parameter, trainer
from mxnet.gluon.block import Block, HybridBlock, SymbolBlock
from mxnet.gluon.parameter import Constant, DeferredInitializationError, Parameter, ParameterDict, tensor_types
from mxnet.gluon.trainer import Trainer

_LOADED_ON_USE = ("contrib", "data", "loss", "model_zoo", "nn", "rnn", "utils")


def __getattr__(name: str) -> ModuleType:
    if name in _LOADED_ON_USE:
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_LOADED_ON_USE})
