"""The operators without a prefix, on symbols."""

from typing import TYPE_CHECKING

from mxnet._frontend.namespaces import fill
from mxnet.symbol.symbol import make_function

if TYPE_CHECKING:
    from mxnet.symbol._stubs.op import *  # noqa: F403
else:
    __all__ = fill(globals(), make_function)
