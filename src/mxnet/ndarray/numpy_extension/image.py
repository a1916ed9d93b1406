"""``mx.nd.npx.image``: the operators of ``mx.nd.image``, for ``mx.np`` arrays."""

from mxnet.numpy_extension import _functions, _op

__all__ = _functions.fill_image(globals(), _op._make)
