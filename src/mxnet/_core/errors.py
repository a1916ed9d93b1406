"""The exception and warning types of the engine."""

from __future__ import annotations

import inspect
import os
import warnings


class MXNetError(RuntimeError):
    """The default error of operators, graphs and files."""


class NotBuiltError(MXNetError, NotImplementedError):
    """A part of MXNet's API that Regluon does not provide.

    ``feature`` names it, as the subject of the message, and ``advice`` says why, and what to do instead.
    """

    def __init__(self, feature: str, advice: str = "") -> None:
        super().__init__(feature, advice)

    def __str__(self) -> str:
        feature, advice = self.args
        return f"{feature} is not built in Regluon. {advice}".rstrip()


# MXNet turns some of the engine's failures into errors that are also of a built-in type, and programs catch either.
class MXValueError(MXNetError, ValueError):
    """An argument of the right type and a wrong value."""


class MXTypeError(MXNetError, TypeError):
    """An argument of a wrong type."""


class MXIndexError(MXNetError, IndexError):
    """An index that is out of range."""


_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn with ``message``, of the class ``category``, at the user's line, however deep in the library it arises."""
    frame, level = inspect.currentframe(), 1
    while frame is not None and frame.f_code.co_filename.startswith((_PACKAGE, "<regluon")):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)
