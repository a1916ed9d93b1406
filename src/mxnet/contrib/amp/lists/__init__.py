"""The operators by the type that they compute in. Changes to a list count for later calls of ``init``."""

from mxnet.contrib.amp.lists import symbol_bf16, symbol_fp16

__all__ = ["symbol_bf16", "symbol_fp16"]
