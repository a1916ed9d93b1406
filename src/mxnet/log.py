"""Loggers that write one compact line for each message."""

from __future__ import annotations

import logging
from logging import CRITICAL, DEBUG, ERROR, INFO, NOTSET, WARNING  # noqa: F401

from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn

_RED, _GREEN, _BLUE, _PLAIN = "\x1b[31m", "\x1b[32m", "\x1b[34m", "\x1b[0m"

_LOGGER = """
name
    The logger's name. With None, the root logger is returned as it is.
filename
    A file that gets the bare messages. With None, standard error gets them with their time and origin.
filemode
    How the file is opened: "a" (the default) appends, and "w" starts it anew.
level
    The least level that is written, such as ``mx.log.INFO``.
"""


class _Formatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        colour = _RED if record.levelno >= WARNING else _GREEN if record.levelno >= INFO else _BLUE
        origin = f"{record.process} {record.pathname}:{record.funcName}:{record.lineno}"
        when = self.formatTime(record, "%m%d %H:%M:%S")
        return f"{colour}{record.levelname[0]}{when} {origin}]{_PLAIN} {record.message}"


@fill_doc(logger=_LOGGER)
def get_logger(
    name: str | None = None, filename: str | None = None, filemode: str | None = None, level: int = WARNING
) -> logging.Logger:
    """The logger of this name. Only the first call for a name sets its level and where it writes.

    Parameters
    ----------
    {logger}
    """
    logger = logging.getLogger(name)
    if name is not None and not vars(logger).get("_init_done"):
        handler = logging.FileHandler(filename, filemode or "a") if filename else logging.StreamHandler()
        if not filename:
            handler.setFormatter(_Formatter())
        logger.addHandler(handler)
        logger.setLevel(level)
        vars(logger)["_init_done"] = True
    return logger


@fill_doc(logger=_LOGGER)
def getLogger(
    name: str | None = None, filename: str | None = None, filemode: str | None = None, level: int = WARNING
) -> logging.Logger:
    """The older name of ``get_logger``.

    Parameters
    ----------
    {logger}
    """
    warn("getLogger is deprecated: use get_logger.", DeprecationWarning)
    return get_logger(name, filename, filemode, level)
