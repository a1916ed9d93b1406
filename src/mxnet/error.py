"""Error types."""

from __future__ import annotations

from mxnet.base import MXNetError, register_error

__all__ = ["MXNetError", "register"]

register = register_error


@register_error
class InternalError(MXNetError):
    """A fault of the library, and not of the program that uses it. ``msg`` describes it."""

    def __init__(self, msg: str) -> None:
        super().__init__(msg)
