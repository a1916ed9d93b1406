"""Predict clicks with a factorization machine (Rendle, 2010), on CSR batches and with row-sparse gradients."""

from __future__ import annotations

import argparse

import numpy as np

import mxnet as mx
from mxnet import autograd, gluon, nd

FEATURES, USERS, ITEMS, BATCH_SIZE = 100_000, 100, 100, 500
Batch = tuple[nd.NDArray, nd.NDArray]


class FactorizationMachine(gluon.Block):
    """A linear model, plus a term for each pair of features: the dot product of their factors."""

    def __init__(self, rank: int) -> None:
        super().__init__()
        # A step reads, differentiates and updates only the rows of the features that its batch has.
        storage = {"stype": "row_sparse", "grad_stype": "row_sparse"}
        self.weight = self.params.get("weight", shape=(FEATURES, 1), init="zeros", **storage)
        self.factors = self.params.get("factors", shape=(FEATURES, rank), **storage)

    def forward(self, x: nd.NDArray) -> nd.NDArray:
        factors = self.factors.row_sparse_data(x.indices)
        # The sum over all pairs is half of the squared sum, less the terms that pair a feature with itself.
        pairs = nd.dot(x, factors).square() - nd.dot(x.square(), factors.square())
        return nd.dot(x, self.weight.row_sparse_data(x.indices)) + pairs.sum(axis=1, keepdims=True) / 2


def make_batches(count: int) -> list[Batch]:
    """A sample has two features, its user and its item. The user clicks if their hidden tastes agree."""
    random = np.random.default_rng(0)
    columns = np.sort(random.choice(FEATURES, USERS + ITEMS, replace=False))
    tastes = random.normal(size=(USERS + ITEMS, 3))
    batches = []
    for _ in range(count):
        pairs = random.integers([0, USERS], [USERS, USERS + ITEMS], size=(BATCH_SIZE, 2))
        parts = np.ones(pairs.size), columns[pairs].ravel(), np.arange(0, pairs.size + 1, 2)
        clicks = tastes[pairs].prod(axis=1).sum(axis=1) > 0
        batches.append((nd.sparse.csr_matrix(parts, shape=(BATCH_SIZE, FEATURES), dtype="float32"), nd.array(clicks)))
    return batches


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--epochs", type=int, default=5)
    epochs = parser.parse_args().epochs

    mx.random.seed(0)
    (test_x, test_clicks), *batches = make_batches(21)
    net = FactorizationMachine(rank=8)
    net.initialize(mx.init.Normal(0.1))
    trainer = gluon.Trainer(net.collect_params(), "adam", {"learning_rate": 0.05})
    loss_function = gluon.loss.SigmoidBinaryCrossEntropyLoss()
    for epoch in range(epochs + 1):
        for x, clicks in batches if epoch else []:
            with autograd.record():
                loss = loss_function(net(x), clicks)
            loss.backward()
            trainer.step(BATCH_SIZE)
        accuracy = ((net(test_x)[:, 0] > 0) == test_clicks).mean().asscalar()
        print(f"After {epoch} epochs: {accuracy:.1%} right on samples kept out of training")
    print(f"The last step changed {len(net.factors.grad().indices)} of {FEATURES:,} rows.")


if __name__ == "__main__":
    main()
