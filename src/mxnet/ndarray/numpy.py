"""``mx.nd.np``. It is not built: a call raises NotBuiltError."""

from mxnet._unbuilt.numpy_names import declare_numpy as _declare_numpy

_declare_numpy(globals())
