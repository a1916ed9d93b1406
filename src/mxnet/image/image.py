"""Reading, changing and batching images, under the path that MXNet has for them."""

from mxnet._frontend import paths as _paths
from mxnet.image.augmenters import *  # noqa: F403
from mxnet.image.geometry import *  # noqa: F403
from mxnet.image.geometry import _get_interp_method  # noqa: F401
from mxnet.image.iterator import ImageIter  # noqa: F401
from mxnet.ndarray._images import _cvcopyMakeBorder as copyMakeBorder  # noqa: F401
from mxnet.ndarray._images import _cvimdecode as imdecode  # noqa: F401
from mxnet.ndarray._images import _cvimread as imread  # noqa: F401

_paths.publish_all(globals())
