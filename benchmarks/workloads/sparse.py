"""Sparse training steps and a sparse product. Their cost must follow the stored values, and not the table."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from benchmarks.workload import OURS, Case, Workload, faster_by

_BATCHES = 8  # taken in turn, so that a step does not find its rows in the cache


def _csr(random: np.random.RandomState, rows: int, columns: int, per_row: int) -> Any:
    import mxnet as mx

    band = columns // per_row  # one value in each band of columns, so that they ascend and differ
    indices = random.randint(band, size=(rows, per_row)) + band * np.arange(per_row)
    parts = random.rand(indices.size), indices.ravel(), np.arange(rows + 1) * per_row
    return mx.nd.sparse.csr_matrix(parts, shape=(rows, columns), dtype="float32")


def _training(loss_of: Callable[..., Any], batches: Sequence[Any], trainer: Any, rows: Callable[[], Any]) -> Case:
    import mxnet as mx

    turns = itertools.cycle(batches)

    def step() -> None:
        batch = next(turns)
        with mx.autograd.record():
            loss = loss_of(*batch)
        loss.backward()
        trainer.step(batch[0].shape[0])
        mx.nd.waitall()

    return Case(step, lambda: rows().asnumpy())


def _embedding_step(rows: int) -> Case:
    import mxnet as mx

    random = np.random.RandomState(0)
    net = mx.gluon.nn.Embedding(rows, 32, sparse_grad=True)
    net.initialize(mx.init.Constant(0.01))
    target = mx.nd.array(random.randn(4096, 32))
    batches = [(mx.nd.array(random.randint(rows, size=4096)),) for _ in range(_BATCHES)]
    trainer = mx.gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.01, "epsilon": 1e-5})
    return _training(lambda ids: (net(ids) * target).sum(), batches, trainer, lambda: net(*batches[0]))


def _linear_step() -> Case:
    import mxnet as mx

    random = np.random.RandomState(0)
    weight = mx.gluon.Parameter("weight", shape=(1_000_000, 1), grad_stype="row_sparse")
    # Not 0, where MXNet's gradient of this loss is wrong. It is small enough for the first update to show.
    weight.initialize(mx.init.Constant(1e-6))
    batches = [(_csr(random, 2048, 1_000_000, 40), mx.nd.array(random.rand(2048) > 0.5)) for _ in range(_BATCHES)]
    loss = mx.gluon.loss.SigmoidBinaryCrossEntropyLoss()
    trainer = mx.gluon.Trainer([weight], "sgd", {"learning_rate": 0.1})
    return _training(lambda x, y: loss(mx.nd.sparse.dot(x, weight.data()), y), batches, trainer, weight.data)


def _product() -> Case:
    import mxnet as mx

    random = np.random.RandomState(0)
    sparse, dense = _csr(random, 4096, 50_000, 50), mx.nd.array(random.randn(50_000, 64))

    def step() -> Any:
        result = mx.nd.sparse.dot(sparse, dense)
        result.wait_to_read()
        return result

    return Case(step, lambda: step().asnumpy())


WORKLOADS = [
    Workload(name, {OURS: prepare, "mxnet": prepare}, faster_by(1.5, "mxnet"))
    for name, prepare in {
        "sparse-embedding-adam": partial(_embedding_step, 1_000_000),
        "sparse-embedding-adam-10x": partial(_embedding_step, 10_000_000),
        "sparse-linear-step": _linear_step,
        "sparse-dot": _product,
    }.items()
]
