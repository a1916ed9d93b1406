"""The contributed operators, on arrays."""

from typing import TYPE_CHECKING

from mxnet import _unbuilt
from mxnet._frontend.namespaces import fill
from mxnet._unbuilt import contrib_operators
from mxnet.ndarray import _update_functions, control_flow, random
from mxnet.ndarray._update_functions import *  # noqa: F403
from mxnet.ndarray.control_flow import *  # noqa: F403
from mxnet.ndarray.ndarray import make_function

rand_zipfian = random._samplers.rand_zipfian
_unbuilt.declare(globals(), functions=contrib_operators.NAMES)

if TYPE_CHECKING:
    from mxnet.ndarray._stubs.contrib import *  # noqa: F403
else:
    __all__ = fill(globals(), make_function)
    __all__ += ["rand_zipfian", *_update_functions.__all__, *control_flow.__all__]
