"""The Python spelling of the settings."""

from __future__ import annotations

from typing import Any

from mxnet._core.settings import SETTINGS, Change


def settings(**values: Any) -> Change:
    """Change settings for the whole process: from now on, or, as a ``with`` block, until the block ends.

    With no arguments it changes nothing, and its result prints the values in force.
    """
    return Change(**values)


settings.__doc__ = (settings.__doc__ or "") + "".join(f"\n    {name}: {item.help}" for name, item in SETTINGS.items())
