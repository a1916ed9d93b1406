"""Detection labels on NumPy data. An object is a row: its class, xmin, ymin, xmax, ymax (0 to 1) and any extras."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mxnet._core.errors import MXNetError

Window = Sequence[float] | np.ndarray  # xmin, ymin, xmax, ymax, in the objects' units


def split(label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The header and the objects of a flat label, whose first two values are the widths of each."""
    widths = label[:2].tolist()
    if len(widths) < 2 or not (2 <= widths[0] <= label.size and 5 <= widths[1] < 2**24):
        raise MXNetError(
            "A detection label starts with the width of its header (2 or more) and that of an object (5 or more), "
            f"but this one has {label.size} values and starts with {widths}."
        )
    header, width = map(int, widths)
    if (label.size - header) % width:
        raise MXNetError(f"A detection label has {label.size - header} values for objects of {width} values each.")
    return label[:header], label[header:].reshape(-1, width)


def areas(corners: np.ndarray) -> np.ndarray:
    return (corners[..., 2:4] - corners[..., 0:2]).clip(0).prod(-1)


def areas_inside(objects: np.ndarray, window: Window) -> np.ndarray:
    return areas(objects[:, 1:5].clip(np.tile(window[:2], 2), np.tile(window[2:], 2)))


def shares_inside(objects: np.ndarray, window: Window) -> np.ndarray:
    """How much of each object lies in the window. An object without area has none."""
    whole = areas(objects[:, 1:5])
    return areas_inside(objects, window) / np.where(whole > 0, whole, np.inf)


def seen_through(objects: np.ndarray, window: Window) -> np.ndarray:
    """The objects, in an image that is cropped or padded to the window."""
    origin, size = np.tile(window[:2], 2), np.tile(np.subtract(window[2:], window[:2]), 2)
    moved = objects.copy()
    moved[:, 1:5] = ((objects[:, 1:5] - origin) / size).clip(0, 1)
    return moved


def mirrored(objects: np.ndarray) -> np.ndarray:
    moved = objects.copy()
    moved[:, [1, 3]] = 1 - objects[:, [3, 1]]
    return moved
