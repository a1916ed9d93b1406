"""Operator libraries compiled against MXNet. It is not built: a call raises NotBuiltError."""

from mxnet._unbuilt import declare

declare(globals(), functions="load")
