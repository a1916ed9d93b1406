"""A sampler that strides."""

from __future__ import annotations

from collections.abc import Iterator

from mxnet.gluon.data.sampler import Sampler


class IntervalSampler(Sampler):
    """Visits the indices in strides.

    Parameters
    ----------
    length
        The number of samples.
    interval
        The step from one index to the next, from 1 to ``length``.
    rollover
        Whether the stride from 0 is followed by those from 1, from 2 and so on, until every index has come.

    Examples
    --------
    >>> list(mx.gluon.contrib.data.IntervalSampler(7, 3))
    [0, 3, 6, 1, 4, 2, 5]
    """

    def __init__(self, length: int, interval: int, rollover: bool = True) -> None:
        if not 1 <= interval <= length:
            raise AssertionError(f"The interval must be between 1 and the length {length}, got {interval}.")
        self._length, self._interval, self._rollover = length, interval, rollover

    def __iter__(self) -> Iterator[int]:
        for start in range(self._interval if self._rollover else 1):
            yield from range(start, self._length, self._interval)

    def __len__(self) -> int:
        return self._length if self._rollover else len(range(0, self._length, self._interval))
