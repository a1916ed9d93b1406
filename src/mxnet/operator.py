"""Operators written in Python (not built)."""

from mxnet._unbuilt import declare, register_as

declare(globals(), classes="CustomOp CustomOpProp")
register = register_as
