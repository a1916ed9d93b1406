"""What a check is, and how it judges values and takes times."""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

import mxnet as mx
from mxnet._core import devices, tolerance

FLOAT32 = tolerance.PRECISIONS["float32"].floor
FLOAT16 = tolerance.PRECISIONS["float16"].floor
# cuDNN may convolve by Winograd's method or an FFT, which round more than a direct sum. TF32 has a check of its own.
CUDNN = 1e-3


class Check(NamedTuple):
    name: str
    run: Callable[[], str | None]  # raises if it fails, and may give figures for the report


class NotApplicableError(Exception):
    """This device cannot be asked that. The check counts as skipped."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise AssertionError(message)


def require_close(found: Any, expected: Any, allowed: float, what: str, least_scale: float = 0) -> float:
    """The largest error, relative to the largest expected value or to ``least_scale``. NaN never passes."""
    found, expected = np.asarray(found, np.float64), np.asarray(expected, np.float64)
    require(found.shape == expected.shape, f"{what}: expected the shape {expected.shape}, got {found.shape}.")
    error = tolerance.largest(found - expected) / (max(tolerance.largest(expected), least_scale) or 1)
    require(error <= allowed, f"{what}: the error is {error:.2g}, and at most {allowed:.2g} is allowed.")
    return error


def read(array: Any, ctx: mx.Context) -> np.ndarray:
    """The values of an array that must be on ``ctx``, in memory as in name."""
    device = array.tostype("default")._t.device if array.stype != "default" else array._t.device
    require(
        array.context == ctx and (device.type == "cpu") == (ctx.device_type != "gpu"),
        f"Expected a result on {ctx}, got one on {array.context} whose memory is on {device}.",
    )
    return array.asnumpy()


def has_float64() -> bool:
    return devices.accelerator()[0] != "mps"


def batch_that_fits(most: int) -> int:
    """For training ResNet-50 at 224×224. An image takes about 100 MB, and cuDNN's trials take room too."""
    free, batch = mx.context.gpu_memory_info()[0], most
    while batch > 2 and batch * 2**28 > free:
        batch //= 2
    return batch


def median_seconds(step: Callable[[], object], rehearsal: bool) -> float:
    """The time of a step, up to the end of the work that it queues. The first few compile, tune and allocate."""
    warm_up, least, seconds = (0, 1, 0) if rehearsal else (3, 5, 1)
    for _ in range(warm_up):
        step()
    mx.nd.waitall()
    times: list[float] = []
    while len(times) < least or sum(times) < seconds:
        start = time.perf_counter()
        step()
        mx.nd.waitall()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def speed(seconds: float, batch: int) -> str:
    return f"{seconds * 1e3:,.1f} ms, {batch / seconds:,.1f} images/s"


def step_until_moved(step: Callable[[], object], movement: Callable[[], np.ndarray]) -> int:
    """How many steps were dropped before one moved the weights: a loss scale starts high, and must first come down."""
    for dropped in range(60):
        step()
        if (moved := movement()).any():
            require(np.isfinite(moved).all(), "A training step left weights that are not finite.")
            return dropped
    raise AssertionError("60 training steps moved no weight. With loss scaling, the gradients were never finite.")
