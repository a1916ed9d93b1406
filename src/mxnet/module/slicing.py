"""Dividing a batch between contexts, and joining the results."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from mxnet import ndarray
from mxnet.io import DataDesc
from mxnet.ndarray import NDArray


def described(shapes: Any) -> list[DataDesc]:
    """Descriptions, from descriptions or pairs of name and shape."""
    return [each if isinstance(each, DataDesc) else DataDesc(*each) for each in shapes or ()]


def batch_axis(description: DataDesc) -> int:
    """The axis to divide along, or -1 for an input that every context gets whole."""
    return DataDesc.get_batch_axis(description.layout)


def split_batch(batch_size: int, work_load_list: Sequence[float]) -> list[slice]:
    """One run of examples per context, in proportion to its work load. The last takes what rounding leaves."""
    edges = [0]
    for load in work_load_list[:-1]:
        edges.append(edges[-1] + round(load * batch_size / sum(work_load_list)))
    slices = list(map(slice, edges, [*edges[1:], batch_size]))
    if any(part.start >= part.stop for part in slices):
        raise ValueError(f"A batch of {batch_size} leaves one of {len(slices)} contexts empty. Use a larger batch.")
    return slices


def part_of(array: Any, axis: int, part: slice, batch_size: int) -> Any:
    if axis < 0 or part.stop - part.start == batch_size:
        return array
    return array[(slice(None),) * axis + (part,) if axis else part]


def merged(parts: Sequence[NDArray], axis: int) -> NDArray:
    """The contexts' parts as one array, on the first one's context."""
    if axis < 0 or len(parts) == 1:
        return parts[0]
    return ndarray.concat(*(part.as_in_context(parts[0].context) for part in parts), dim=axis)
