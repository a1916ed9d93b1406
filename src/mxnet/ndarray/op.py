"""The operators without a prefix, on arrays."""

from typing import TYPE_CHECKING

from mxnet._frontend.namespaces import fill
from mxnet.ndarray.ndarray import make_function

if TYPE_CHECKING:
    from mxnet.ndarray._stubs.op import *  # noqa: F403
else:
    __all__ = fill(globals(), make_function)
