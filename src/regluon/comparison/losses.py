"""A caller's loss, made to work on both sides."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

import mxnet as mx
from regluon.comparison import recorder
from regluon.comparison.inputs import reporting
from regluon.comparison.results import ComparisonError


class _Placement(NamedTuple):
    context: mx.Context
    dtype: str

    def holds(self, array: Any) -> bool:
        return bool(array.context == self.context and np.dtype(array.dtype) == self.dtype)

    def convert(self, result: Any) -> Any:
        arrays, layout = recorder.split(result)
        return recorder.rebuild(layout, [each.as_in_context(self.context).astype(self.dtype) for each in arrays])


class SideLoss:
    """The loss of one side's results, computed in the dtype and context of its labels.

    The labels are inside the caller's function, and need not match the model, its inputs or either side. Only a call
    shows where they are, so a side whose result the loss refuses searches for them, once.
    """

    def __init__(self, loss: Callable[[Any], Any]) -> None:
        self._loss = loss
        self._labels: _Placement | None = None

    def __call__(self, result: Any) -> Any:
        with reporting("The loss failed. It gets the model's result alone, as in `lambda out: loss_fn(out, labels)`"):
            value = self._loss(self._labels.convert(result)) if self._labels else self._search(result)
        if not recorder.split(value)[0]:
            raise ComparisonError(f"The loss must return an NDArray, got {type(value).__name__}.")
        return value

    def _search(self, result: Any) -> Any:
        try:
            return self._loss(result)
        except mx.MXNetError:
            for placement in _other_placements(recorder.split(result)[0]):
                with suppress(mx.MXNetError):  # if none works, the first error is the one to show
                    value = self._loss(placement.convert(result))
                    self._labels = placement
                    return value
            raise


def _other_placements(arrays: list[Any]) -> list[_Placement]:
    contexts = dict.fromkeys([arrays[0].context, mx.cpu(), *map(mx.gpu, range(mx.context.num_gpus()))])
    placements = (_Placement(context, dtype) for context in contexts for dtype in ("float32", "float64", "float16"))
    return [each for each in placements if not all(map(each.holds, arrays))]
