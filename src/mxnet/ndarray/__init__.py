"""Arrays, and the operators on them: ``mx.nd``."""

from mxnet._frontend import lazy as _lazy
from mxnet._frontend import paths as _paths
from mxnet.ndarray import _internal, contrib, image, linalg, ndarray, op, random, sparse
from mxnet.ndarray._images import imdecode
from mxnet.ndarray._index_keys import (
    check_boolean_array_dimension,
    get_indexing_dispatch_code,
    get_oshape_of_gather_nd_op,
    indexing_key_expand_implicit_axes,
)
from mxnet.ndarray.arithmetic import *
from mxnet.ndarray.arranging import *
from mxnet.ndarray.cached_op import CachedOp
from mxnet.ndarray.creation import *
from mxnet.ndarray.ndarray import NDArray
from mxnet.ndarray.op import *
from mxnet.ndarray.utils import load, load_frombuffer, save

_lazy.alias_generated(__name__)

# These stay out of the globals, where `import *` would hide the caller's own `np`.
__getattr__ = _lazy.submodules(__name__, np="numpy", npx="numpy_extension")

_paths.publish(__name__, CachedOp)
