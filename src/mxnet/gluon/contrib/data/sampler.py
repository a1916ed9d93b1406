"""A sampler that strides."""

from __future__ import annotations

from collections.abc import Iterator

from mxnet.gluon.data.sampler import Sampler


class IntervalSampler(Sampler):
    """Every ``interval``-th index below ``length``, from 0. With ``rollover``, then from 1, from 2 and so on."""

    def __init__(self, length: int, interval: int, rollover: bool = True) -> None:
        if not 1 <= interval <= length:
            raise AssertionError(f"The interval must be between 1 and the length {length}, got {interval}.")
        self._length, self._interval, self._rollover = length, interval, rollover

    def __iter__(self) -> Iterator[int]:
        for start in range(self._interval if self._rollover else 1):
            yield from range(start, self._length, self._interval)

    def __len__(self) -> int:
        return self._length if self._rollover else len(range(0, self._length, self._interval))
