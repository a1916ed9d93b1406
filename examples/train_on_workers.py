"""Trains one net on several workers: regluon run --workers 2 examples/train_on_workers.py"""

import sys
from pathlib import Path

import numpy as np

import mxnet as mx
from mxnet.gluon import nn

store = mx.kv.create("dist_sync")
net = nn.HybridSequential()
net.add(nn.Dense(32, use_bias=False), mx.gluon.contrib.nn.SyncBatchNorm(), nn.Activation("relu"), nn.Dense(2))
mx.random.seed(0)
net.initialize(mx.init.Xavier())
net.hybridize()

folder = Path(sys.argv[1] if len(sys.argv) > 1 else "out/checkpoints")
folder.mkdir(parents=True, exist_ok=True)
done = max((int(path.stem) for path in folder.glob("*.params")), default=0)
trainer = mx.gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1, "momentum": 0.9}, kvstore=store)
if done:  # every worker loads
    net.load_parameters(folder / f"{done}.params")
    trainer.load_states(folder / f"{done}.states")

BATCH = 64  # over all workers
for step in range(done, 100):
    points = np.random.RandomState(step).normal(size=(BATCH, 2))[store.rank :: store.num_workers]
    with mx.autograd.record():
        loss = mx.gluon.loss.SoftmaxCELoss()(net(mx.nd.array(points)), mx.nd.array(points.prod(axis=1) > 0))
    loss.backward()
    trainer.step(BATCH)
    if store.rank == 0 and (step + 1) % 20 == 0:
        trainer.save_states(folder / f"{step + 1}.states")
        net.save_parameters(folder / f"{step + 1}.params")  # last, so that its presence means both are whole
        print(f"step {step + 1}: loss {loss.mean().asscalar():.3f}")
