"""A loader's workers start after the GPU has drawn random numbers. CUDA fails in a forked child that calls it."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

import numpy as np

import mxnet as mx
from regluon.gpu_check.checks import Check, read, require, require_close

_SAMPLES, _BATCH, _WORKERS, _EPOCHS = 32, 4, 2, 2
_IMAGE = (3, 64, 64)


def checks(rehearsal: bool) -> Iterator[Check]:
    yield Check("Workers after a draw on the GPU", partial(_load, pinned=False))
    yield Check("The same with pinned batches", partial(_load, pinned=True))


def _sample(index: int) -> tuple[mx.nd.NDArray, mx.nd.NDArray, np.int32]:
    image = mx.nd.full(_IMAGE, index) * 2
    mx.nd.waitall()  # which must not wait for the parent's GPU
    return image, mx.nd.random.uniform(shape=4), np.int32(os.getpid())


def _load(pinned: bool) -> str:
    gpu = mx.gpu()
    mx.random.seed(0)
    first, second = (read(mx.nd.random.uniform(shape=8, ctx=gpu), gpu) for _ in range(2))
    mx.random.seed(0)
    require_close(read(mx.nd.random.uniform(shape=8, ctx=gpu), gpu), first, 0, "A draw after the same seed")

    samples = mx.gluon.data.SimpleDataset(range(_SAMPLES)).transform(_sample)
    loader = mx.gluon.data.DataLoader(samples, _BATCH, num_workers=_WORKERS, pin_memory=pinned, timeout=30)
    copies: list[mx.nd.NDArray] = []
    draws: set[tuple[float, ...]] = set()
    processes: set[int] = set()
    for _ in range(_EPOCHS):
        for images, drawn, ids in loader:
            copies.append(images.as_in_context(gpu))  # read only at the end, since a pinned batch's copy may lag
            draws.update(map(tuple, drawn.asnumpy().tolist()))
            processes.update(ids.asnumpy().tolist())

    total = _EPOCHS * _SAMPLES
    expected = np.multiply.outer(2 * (np.arange(total) % _SAMPLES), np.ones(_IMAGE))
    require_close(read(mx.nd.concat(*copies, dim=0), gpu), expected, 0, "The batches on the GPU")
    require(os.getpid() not in processes, "Samples were made by the main process, and not by workers.")
    require(len(draws) == total, f"The workers repeat random numbers: {len(draws)} of {total} draws differ.")
    require_close(read(mx.nd.random.uniform(shape=8, ctx=gpu), gpu), second, 0, "The GPU's next draw after loading")
    return f"{len(copies)} batches from {len(processes)} workers"
