"""What describes a two-dimensional convolution, apart from its tensors."""

from __future__ import annotations

import functools
import math
from typing import NamedTuple

Bounds = tuple[float, ...]  # the lowest and the highest value of a result
RECTIFIED: Bounds = (0.0, math.inf)
UNBOUNDED = -math.inf, math.inf


class Geometry(NamedTuple):
    """The native kernels and generated code hold these numbers in this order."""

    stride_h: int = 1
    stride_w: int = 1
    pad_h: int = 0
    pad_w: int = 0
    dilate_h: int = 1
    dilate_w: int = 1


# Cached, since making a named tuple takes several times as long as finding one.
as_geometry = functools.cache(Geometry._make)
