"""A caller's loss, made to work on both sides."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import Any

import mxnet as mx
from regluon.comparison import recorder
from regluon.comparison.inputs import reporting
from regluon.comparison.results import ComparisonError

Loss = Callable[[Any], Any]


def on_any_side(loss: Loss, result: Any) -> Any:
    """The loss of a side's result. Its labels have one dtype and context, while the sides may have others."""
    with reporting("The loss failed. It gets the model's result alone, as in `lambda out: loss_fn(out, labels)`"):
        value = _where_it_works(loss, result)
    if not recorder.split(value)[0]:
        raise ComparisonError(f"The loss must return an NDArray, got {type(value).__name__}.")
    return value


def _where_it_works(loss: Loss, result: Any) -> Any:
    try:
        return loss(result)
    except mx.MXNetError:
        arrays, layout = recorder.split(result)
        contexts = [arrays[0].context, mx.cpu(), *map(mx.gpu, range(mx.context.num_gpus()))]
        for context, dtype in product(dict.fromkeys(contexts), ("float32", "float64", "float16")):
            with suppress(mx.MXNetError):
                return loss(recorder.rebuild(layout, [each.as_in_context(context).astype(dtype) for each in arrays]))
        raise
