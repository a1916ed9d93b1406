"""Blocks: the layers and networks of Gluon."""

from __future__ import annotations

from mxnet._frontend import paths as _paths
from mxnet.gluon.block.arguments import _flatten, _regroup
from mxnet.gluon.block.base import Block
from mxnet.gluon.block.hooks import HookHandle
from mxnet.gluon.block.hybrid import HybridBlock
from mxnet.gluon.block.naming import _BlockScope
from mxnet.gluon.block.symbol_block import SymbolBlock
from mxnet.gluon.parameter import DeferredInitializationError, Parameter, ParameterDict

__all__ = ["Block", "HybridBlock", "SymbolBlock"]

_paths.publish_all(globals())
_paths.publish(__name__, _BlockScope)
_paths.publish("mxnet.gluon.utils", HookHandle)  # here, since that module loads only on use
