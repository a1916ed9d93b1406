"""The functions of ``mx.np``, in the form that gives symbols."""

from mxnet.numpy import _dispatch, _functions

__all__ = list(_functions.__all__)
globals().update({name: _dispatch.for_symbols(getattr(_functions, name)) for name in _functions.__all__})
