"""Tells old code from libraries written for today's NumPy, some of which rely on the errors that it raises."""

from __future__ import annotations

import functools
import os
from types import FrameType

# These need no look at their metadata, or are not installed under the name that they are imported by.
_MODERN = frozenset(
    [
        "mxnet",
        "regluon",
        "numpy",
        "scipy",
        "pandas",
        "torch",
        "matplotlib",
        "mpl_toolkits",
        "sklearn",
        "skimage",
        "cv2",
        "PIL",
        "numba",
    ]
)
_FIRST_MODERN_PYTHON = 9  # NumPy 2.0 needs Python 3.9


def is_old(frame: FrameType) -> bool:
    """Whether ``frame`` runs code that gets the old behaviour."""
    return _is_old(frame.f_globals.get("__name__"), frame.f_globals.get("__file__"))


@functools.cache
def _is_old(module: str | None, file: str | None) -> bool:
    package = (module or "").partition(".")[0]
    if package in _MODERN:
        return False
    installed = {"site-packages", "dist-packages"} & set(str(file).split(os.sep))
    return not (package and installed and _declares_itself_modern(package))


@functools.cache
def _declares_itself_modern(package: str) -> bool:
    import importlib.metadata
    import re

    try:
        metadata = importlib.metadata.metadata(package)
    except importlib.metadata.PackageNotFoundError:
        return False
    if any(re.search("mxnet|regluon", needed, re.IGNORECASE) for needed in metadata.get_all("Requires-Dist", [])):
        return False
    oldest = re.search(r"[>~]=?\s*3\.(\d+)", ",".join(metadata.get_all("Requires-Python", [])))
    return oldest is not None and int(oldest[1]) >= _FIRST_MODERN_PYTHON
