"""The Python spelling of the settings."""

from __future__ import annotations

from typing import Any

from mxnet._core.docstrings import fill_doc
from mxnet._core.settings import SETTINGS, Change

_EACH_SETTING = "\n".join(
    f"- ``{name}``: {item.help} The default is {item.default or 'none'}." for name, item in SETTINGS.items()
)


@fill_doc(each_setting=_EACH_SETTING)
def settings(**values: Any) -> Change:
    """Change settings for the whole process: from now on, or, as a ``with`` block, until the block ends.

    Each setting starts from the environment variable of its name, such as ``REGLUON_BATCHNORM``.

    Parameters
    ----------
    **values
        New values by name. An unknown name raises ``TypeError`` and a wrong value ``ValueError``, and then nothing
        changes. A switch takes True and False too.

        {each_setting}

    Returns
    -------
    context manager
        It prints the values in force, so ``regluon.settings()`` shows them all. ``with ... as current`` gives them
        as attributes.

    Examples
    --------
    >>> with regluon.settings(batchnorm="mxnet-cudnn") as current:
    ...     current.batchnorm
    'mxnet-cudnn'
    """
    return Change(**values)
