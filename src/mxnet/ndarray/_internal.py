"""The operators whose names start with an underscore, on arrays."""

from typing import TYPE_CHECKING

from mxnet._frontend.namespaces import fill
from mxnet.ndarray._images import _cvcopyMakeBorder, _cvimdecode, _cvimread, _cvimresize  # noqa: F401
from mxnet.ndarray.ndarray import NDArray, make_function


def _set_value(src: float, out: NDArray, name: str | None = None) -> NDArray:
    """Fill ``out`` with a number."""
    return out._full(src)


if TYPE_CHECKING:
    from mxnet.ndarray._stubs._internal import *  # noqa: F403
else:
    __all__ = fill(globals(), make_function)
