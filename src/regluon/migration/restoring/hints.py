"""Adds the remedy to the traceback of an error that comes from something not restored."""

from __future__ import annotations

import sys
from typing import Any


def remedy_for(error: BaseException) -> str | None:
    """The remedy that ``limits`` has for ``error``."""
    import re

    from . import limits

    message = str(error)
    if isinstance(error, ModuleNotFoundError):
        return limits.MODULES.get(error.name or "")
    if isinstance(error, ImportError):
        found = re.match(r"cannot import name '(\w+)' from '([\w.]+)'", message)
        return limits.NAMES.get(f"{found[2]}.{found[1]}") if found else None
    if isinstance(error, AttributeError):
        name = f"{getattr(getattr(error, 'obj', None), '__name__', '')}.{getattr(error, 'name', '')}"
        return limits.NAMES.get(name) or limits.MODULES.get(name)
    return next((remedy for pattern, remedy in limits.ERRORS.items() if re.search(pattern, message)), None)


def add_hint(error: BaseException | None) -> None:
    """Put the remedy for ``error`` among its notes, which Python prints from 3.11 on."""
    if error is not None and hasattr(error, "add_note") and (remedy := remedy_for(error)):
        error.add_note(f"Hint from regluon run: {remedy}")


def hint_in_main_thread() -> None:
    report = sys.excepthook

    def excepthook(kind: type[BaseException], error: BaseException, traceback: Any) -> None:
        add_hint(error)
        report(kind, error, traceback)

    sys.excepthook = excepthook


def hint_in_threads(threading: Any) -> None:
    report = threading.excepthook

    def excepthook(arguments: Any) -> None:
        add_hint(arguments.exc_value)
        report(arguments)

    threading.excepthook = excepthook


def hint_in_notebooks(interactiveshell: Any) -> None:
    show = interactiveshell.InteractiveShell.showtraceback

    def showtraceback(*args: Any, **kwargs: Any) -> Any:
        add_hint(sys.exc_info()[1])
        return show(*args, **kwargs)

    interactiveshell.InteractiveShell.showtraceback = showtraceback
