"""``mx.nd.npx``. It is not built: a call raises NotBuiltError."""

from mxnet._unbuilt.numpy_names import declare_extension as _declare_extension

_declare_extension(globals())
