"""Whether this thread spells shapes as NumPy does, where ``()`` is a scalar, 0 is empty and -1 is unknown."""

from __future__ import annotations

import threading


class _Semantics(threading.local):
    numpy = False


shape_semantics = _Semantics()
