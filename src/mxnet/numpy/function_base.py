"""``meshgrid``, under the path that MXNet has for it."""

from mxnet.numpy._functions import meshgrid

__all__ = ["meshgrid"]
