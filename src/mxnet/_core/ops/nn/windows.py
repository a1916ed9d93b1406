"""The geometry of sliding windows, shared by convolution and pooling."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

import torch.nn.functional as F
from torch import Tensor

from mxnet._core.errors import warn
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.rules import Shape, require, show

_CHANNELS_FIRST = {1: "NCW", 2: "NCHW", 3: "NCDHW"}

WINDOW_DOC = """
kernel : tuple of int
    The size of the window along each spatial axis.
stride : tuple of int
    The distance between windows along each spatial axis. Left out, it is 1.
dilate : tuple of int
    The distance between the elements that one window reads. Left out, it is 1.
pad : tuple of int
    The margin on both sides of each spatial axis. Left out, it is 0.
"""
FILTERS_DOC = """
num_filter : int
    The number of output channels.
num_group : int
    Splits the input and output channels into this many groups, each connected only within itself.
workspace : int
    Has no effect.
no_bias : bool
    Take no ``bias`` input.
"""


class Window(NamedTuple):
    """A window along one axis."""

    size: int
    stride: int
    pad: int
    dilate: int

    @property
    def span(self) -> int:
        return self.dilate * (self.size - 1) + 1

    def slack(self, length: int) -> int:
        """How far the window can move along a padded axis of this length."""
        room = length + 2 * self.pad - self.span
        require(
            room >= 0,
            f"the kernel spans {self.span} elements, but that axis of the data has {length}, with {self.pad} of "
            "padding on each side. Use larger data, more padding or a smaller kernel.",
        )
        return room

    def count(self, length: int) -> int:
        return self.slack(length) // self.stride + 1


def per_axis(attrs: Attrs, name: str, least: int) -> Ints:
    """The attribute ``name``, with one value for each axis of the kernel. Left out, each is ``least``."""
    rank = len(attrs.kernel)
    values: Ints = getattr(attrs, name, ()) or (least,) * rank
    require(len(values) == rank, f"{name} must have one value for each axis of kernel {attrs.kernel}, got {values}.")
    require(min(values) >= least, f"each value of {name} must be at least {least}, got {values}.")
    return values


def first_values(count: int, *names: str) -> Callable[[Attrs], None]:
    """A ``complete`` rule for tuples of which MXNet reads the first ``count`` values, and lets any others pass."""

    def shorten(attrs: Attrs) -> None:
        for name in names:
            if len(values := getattr(attrs, name, ())) > count:
                warn(f"{name}={values} needs only {count} of its values, so the rest are ignored.")
                setattr(attrs, name, values[:count])

    return shorten


def fit_to_kernel(attrs: Attrs, names: Sequence[str] = ("stride", "pad", "dilate")) -> None:
    """A ``complete`` rule that drops values beyond the kernel's axes."""
    if attrs.kernel and not getattr(attrs, "global_pool", False):
        first_values(len(attrs.kernel), *names)(attrs)


def read_windows(attrs: Attrs) -> list[Window]:
    require(1 <= len(attrs.kernel) <= 3, f"kernel must have 1, 2 or 3 values, got {attrs.kernel}.")
    columns = [per_axis(attrs, *each) for each in (("kernel", 1), ("stride", 1), ("pad", 0), ("dilate", 1))]
    return [Window(*values) for values in zip(*columns, strict=True)]


def is_channels_last(layout: str | None) -> bool:
    return layout is not None and layout[-1] == "C"


class Layout:
    """Takes shapes apart into batch, channels and space, and puts them together again."""

    def __init__(self, name: str | None, spatial_rank: int) -> None:
        self.name = name or _CHANNELS_FIRST[spatial_rank]
        require(len(self.name) == spatial_rank + 2, f"layout {name} does not have {spatial_rank} spatial axes.")

    def split(self, shape: Shape, what: str = "data") -> tuple[int, int, Shape]:
        require(
            len(shape) == len(self.name),
            f"{what} must have {len(self.name)} dimensions ({self.name}), got shape {show(shape)}.",
        )
        return (shape[0], shape[-1], shape[1:-1]) if is_channels_last(self.name) else (shape[0], shape[1], shape[2:])

    def join(self, batch: int, channels: int, space: Sequence[int]) -> Shape:
        return (batch, *space, channels) if is_channels_last(self.name) else (batch, channels, *space)


def pad_space(data: Tensor, before: Sequence[int], after: Sequence[int], value: float = 0) -> Tensor:
    """Pad the last axes. A negative amount crops."""
    amounts = [amount for pair in zip(reversed(before), reversed(after), strict=True) for amount in pair]
    return F.pad(data, amounts, value=value) if any(amounts) else data
