"""What the tests' workers run. As a module, it takes ``FOLDER NAME ...`` and stores each named job's result."""

import os
import pickle
import signal
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

import numpy as np
import torch

import mxnet as mx
import regluon
from mxnet.gluon import nn
from mxnet.gluon.contrib.nn import SyncBatchNorm
from tests.mxnet._core.distributed import training

store = mx.kv.create("dist_sync")
RANK, SIZE = store.rank, store.num_workers
SHARDS = {2: (5, 7), 3: (3, 4, 5)}[SIZE]
FOLDER = Path(sys.argv[1])


def _synchronized(sizes=SHARDS, hybrid=False, kvstore="dist_sync", num_devices=None, **options):
    net = training.build(SyncBatchNorm, hybrid=hybrid, seed=RANK, num_devices=num_devices)
    return training.train(net, sizes, RANK, kvstore=kvstore, **options)


def eager():
    return _synchronized()


def hybrid():
    return _synchronized(hybrid=True, kvstore=store, num_devices=SIZE)


def update_on_each_copy():
    return _synchronized(hybrid=True, kvstore="dist_device_sync", update_on_kvstore=False)


def torch_kernels():
    with regluon.settings(kernels="torch"):
        return _synchronized(hybrid=True)


def one_sample_each():
    return _synchronized((1,) * SIZE)


def one_sample_each_hybrid():
    return _synchronized((1,) * SIZE, hybrid=True)


def summary_on_worker_0():
    net = training.build(SyncBatchNorm, seed=RANK)
    if RANK == 0:
        net(training.shard(0, SHARDS, 0)[0])
    return training.train(net, SHARDS, RANK, kvstore=store)


def threads_in_each_worker():
    contexts, sizes = [mx.cpu(0), mx.cpu(1)], (1, 4, 5, 2)
    net = training.build(SyncBatchNorm, contexts, hybrid=True, seed=RANK)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", training.OPTIMIZER, kvstore=store)
    with ThreadPoolExecutor(2) as pool:
        for step in range(training.STEPS):
            shards = [training.shard(step, sizes, 2 * RANK + place, ctx) for place, ctx in enumerate(contexts)]
            mx.autograd.backward(list(pool.map(lambda data: training.loss_of(net, *data), shards)))
            trainer.step(sum(sizes))
    return training.state(net, contexts[1])


def collectives():
    """How many of each kind a step makes, once the first has passed."""
    net = training.build(SyncBatchNorm, hybrid=True)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", kvstore=store)
    counts = {}

    def counted(phase, call):
        names = "all_gather", "all_reduce", "broadcast"
        spies = {name: mock.Mock(wraps=getattr(torch.distributed, name)) for name in names}
        with mock.patch.multiple(torch.distributed, **spies):
            result = call()
        counts[phase] = {name: spy.call_count for name, spy in spies.items() if spy.call_count}
        return result

    for _ in range(2):
        counted(
            "backward", counted("forward", lambda: training.loss_of(net, *training.shard(0, SHARDS, RANK))).backward
        )
        counted("step", lambda: trainer.step(12))
    return counts


def empty_shard():
    layer = SyncBatchNorm(in_channels=1, momentum=0, epsilon=1e-12)
    layer.initialize()
    with mx.autograd.record():
        y = layer(mx.nd.array(np.array([[1.0], [5.0]])[: 0 if RANK else 2]))
    y.backward()
    return y.asnumpy().ravel().tolist(), layer.running_var.data().asscalar()


def _rows(indices, value, height, dtype="float32"):
    dense = np.zeros((height, 3))
    dense[indices] = value
    return mx.nd.array(dense, dtype=dtype).tostype("row_sparse")


def sparse_key_value_calls():
    values, out = mx.kv.create("dist_sync"), _rows([], 0, 6)
    results = {}

    def pulled(key, target=out):
        values.pull(key, target, ignore_sparse=False)
        return target.indices.asnumpy().tolist(), target.asnumpy()

    values.init([0, 1, 2], [_rows([1, 2 + RANK][RANK > 0 :], 5 + RANK, 6), mx.nd.zeros(2), _rows([], 0, 6, "float16")])
    results["init"] = pulled(0)
    own = [_rows([RANK, 5], 0.1 * (RANK + 1), 6), mx.nd.ones(2), _rows([3] * RANK, 1, 6, "float16")]
    values.push([0, 1, 2], own)
    results["own rows"], results["none on one"] = pulled(0), pulled(2, own[2])
    values.push(0, _rows([], 0, 6))
    results["none on any"] = pulled(0)
    values.set_optimizer(mx.optimizer.SGD(learning_rate=1))
    values.init(3, _rows(range(6), 10, 6))
    values.push(3, _rows([RANK], 1, 6))
    values.row_sparse_pull(3, out, row_ids=mx.nd.array([5, RANK]))
    results["optimizer"] = out.indices.asnumpy().tolist(), out.asnumpy()
    try:
        values.push(0, out if RANK else mx.nd.ones((6, 3)))
    except mx.MXNetError as error:
        results["mixed"] = str(error)
    return results


def _bytes_exchanged(call):
    """What this worker sends and receives during the call."""
    names = "all_gather", "all_reduce", "broadcast"
    spies = {name: mock.Mock(wraps=getattr(torch.distributed, name)) for name in names}
    with mock.patch.multiple(torch.distributed, **spies):
        call()
    given = {name: [each.args[name == "all_gather"] for each in spy.call_args_list] for name, spy in spies.items()}
    return {name: sum(tensor.nbytes for tensor in tensors) for name, tensors in given.items()}


def sparse_module():
    """Worker 0 has the features 1 and 2. Worker 1 has 2 and 3, and in its second batch none."""
    height = 1_000
    table = mx.sym.var("table_weight", shape=(height, 1), stype="row_sparse")
    net = mx.sym.LinearRegressionOutput(mx.sym.dot(mx.sym.var("data", stype="csr"), table), mx.sym.var("y"))
    model = mx.mod.Module(net, label_names=["y"])
    model.bind([("data", (1, height))], [("y", (1, 1))])
    model.init_params(mx.init.Constant(1 + RANK))
    model.init_optimizer("dist_sync", "sgd", {"learning_rate": 0.25})
    sent = []
    for step in range(2):
        features = np.zeros((1, height))
        features[0, 1 + RANK : 3 + RANK] = not (step and RANK)
        batch = mx.io.DataBatch([mx.nd.array(features).tostype("csr")], [mx.nd.zeros((1, 1))])
        model.prepare(batch, lambda batch: {"table_weight": batch.data[0].indices})
        model.forward_backward(batch)
        sent.append(_bytes_exchanged(model.update))
    return model.get_params()[0]["table_weight"].asnumpy().ravel(), sent


def sparse_trainer():
    """Worker 0 looks up the rows 1 and 2, and worker 1 the rows 2 and 3."""
    outcomes = []
    for layer in nn.Embedding(1_000, 3, sparse_grad=True), mx.gluon.contrib.nn.SparseEmbedding(1_000, 3):
        layer.initialize(mx.init.Constant(1 + RANK))
        trainer = mx.gluon.Trainer(layer.collect_params(), "sgd", {"learning_rate": 0.25}, kvstore="dist_sync")
        for _ in range(2):
            with mx.autograd.record():
                looked_up = layer(mx.nd.array([1 + RANK, 2 + RANK]))
            looked_up.backward()
            sent = _bytes_exchanged(lambda trainer=trainer: trainer.step(1))
        outcomes.append((layer(mx.nd.arange(5)).asnumpy()[:, 0].tolist(), sent))
    return outcomes


def sparse_traffic():
    values, counts = mx.kv.create("dist_sync"), []
    for height in 1_000, 100_000:
        values.init(height, _rows([], 0, height))
        gradient = _rows(range(2 + 4 * RANK), 1, height)
        counts.append(_bytes_exchanged(lambda: values.pushpull(height, gradient)))  # noqa: B023
    return counts


def sparse_training():
    """Each worker starts from other weights and looks up other rows. In the second step, only worker 0 has data."""
    results = []
    for layer, options in [
        (nn.Embedding(1000, 1, sparse_grad=True), {}),
        (nn.Embedding(1000, 1, sparse_grad=True), {"update_on_kvstore": False}),
        (mx.gluon.contrib.nn.SparseEmbedding(1000, 1), {}),
    ]:
        layer.initialize(mx.init.Constant(RANK + 1))
        trainer = mx.gluon.Trainer(
            layer.collect_params(), "sgd", {"learning_rate": 0.25, "wd": 1}, "dist_sync", **options
        )
        for ids in [RANK, 2], [] if RANK else [3]:
            if ids:
                with mx.autograd.record():
                    output = layer(mx.nd.array(ids))
                output.backward()
            traffic = _bytes_exchanged(lambda: trainer.step(1, ignore_stale_grad=True))  # noqa: B023
        results.append((layer(mx.nd.arange(5)).asnumpy().ravel().tolist(), traffic))
    return results


def key_value_calls():
    values, results = mx.kv.create("dist_device_sync"), {"rank": RANK, "workers": SIZE}
    own, out = mx.nd.full(3, RANK + 1), mx.nd.zeros(3)
    values.init(["a", "b"], [own, own * 10])
    values.pull("b", out=out)
    results["init"] = out.asnumpy()
    values.push("a", [own, own.as_in_context(mx.cpu(1))])
    values.pull("a", out=out)
    results["push"] = out.asnumpy()
    values.pushpull("a", own, out=out)
    results["pushpull"], results["pushed"] = out.asnumpy(), own.asnumpy()
    values.broadcast("c", own * 7, out=[out])
    results["broadcast"] = out.asnumpy()
    for dtype, each in (("float16", 1001), ("int64", 2**60), ("float64", 1 + 2**-40), ("uint8", 3)):
        array = mx.nd.array([each], dtype=dtype)
        values.init(dtype, array)
        values.pushpull(dtype, array)
        results[dtype] = array.asnumpy()
    values.set_optimizer(mx.optimizer.SGD(learning_rate=0.5))
    values.pushpull("b", own, out=out)
    results["optimizer"] = out.asnumpy()
    values._barrier()
    return results


def several_buckets():
    values, arrays = mx.kv.create("dist_sync"), [mx.nd.full(5 * key + 1, key + RANK) for key in range(9)]
    with mock.patch("mxnet._core.distributed.buckets.BUCKET_BYTES", 100):
        values.init(list(range(9)), arrays)
        values.pushpull(list(range(9)), arrays)
    return [array.asnumpy() for array in arrays]


def _weights(count=1, optimizer="sgd", rate=1, **options):
    weights = [mx.gluon.Parameter(f"weight{place}", shape=2) for place in range(count)]
    for weight in weights:
        weight.initialize(mx.init.Constant(10 * RANK))
    return weights, mx.gluon.Trainer(weights, optimizer, {"learning_rate": rate}, kvstore=store, **options)


def _backward(weight, gradient):
    with mx.autograd.record():
        loss = weight.data() * gradient
    loss.backward()


def used_on_one_worker():
    results = []
    for on_store in (True, False):
        weights, trainer = _weights(3, update_on_kvstore=on_store)
        for _ in range(2):
            _backward(weights[RANK], RANK + 1)
            trainer.step(1, ignore_stale_grad=True)
        results.append([float(weight.data()[0].asscalar()) for weight in weights])
    return results


def own_batch_sizes():
    (weight,), trainer = _weights()
    _backward(weight, 1)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        trainer.step(4 + RANK)
    return weight.data().asnumpy(), [str(each.message) for each in caught]


def set_on_worker_0():
    (weight,), trainer = _weights()
    for step in range(2):
        if step == 1 and RANK == 0:
            weight.set_data(mx.nd.full(2, 50))
        _backward(weight, 1)
        trainer.step(1)
    return weight.data().asnumpy()


def noisy_optimizer():
    mx.random.seed(RANK)
    (weight,), trainer = _weights(optimizer="sgld")
    _backward(weight, 0)
    trainer.step(1)
    return weight.data().asnumpy()


def overflow_on_one_worker():
    from mxnet.contrib.amp.loss_scaler import LossScaler

    (weight,), trainer = _weights()
    trainer._amp_loss_scaler = LossScaler()
    for gradient in (np.inf if RANK else 1, 1):
        _backward(weight, gradient)
        trainer.step(1)
    return weight.data().asnumpy()


def module():
    symbol = mx.sym.LinearRegressionOutput(
        mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, name="line"), name="y"
    )
    x = np.arange(8.0).reshape(4, 2)[2 * RANK :][:2]
    model = mx.mod.Module(symbol, label_names=["y_label"])
    data = mx.io.NDArrayIter(x, {"y_label": x[:, :1]}, batch_size=2)
    model.fit(data, None, "mse", kvstore="dist_sync", initializer=mx.init.Constant(1 + RANK), num_epoch=1)
    return model.get_params()[0]["line_weight"].asnumpy()


def mismatches():
    def starting(*units, in_units):
        net = nn.Sequential()
        net.add(*(nn.Dense(each, in_units=in_units) for each in units))
        net.initialize()
        mx.gluon.Trainer(net.collect_params(), "sgd", kvstore=store)
        net(mx.nd.ones((1, 2)))

    def stepping(rate):
        (weight,), trainer = _weights(rate=rate)
        _backward(weight, 1)
        trainer.step(1)

    def normalizing():
        with mx.autograd.record():
            mx.nd.contrib.SyncBatchNorm(mx.nd.ones((2, 2 + 500 * RANK)), *mx.nd.ones((4, 2 + 500 * RANK)), key="k")

    cases = {
        "widths": lambda: starting(3 + RANK, in_units=2),
        "deferred widths": lambda: starting(3 + RANK, in_units=0),
        "depths": lambda: starting(*[2] * (RANK + 1), in_units=2),
        "channels": normalizing,
        "keys": lambda: mx.kv.create("dist_sync").init(RANK, mx.nd.ones(2)),
        "calls": store._barrier if RANK else lambda: mx.kv.create("dist_sync").init(0, mx.nd.ones(2)),
        "rates": lambda: stepping(1 + RANK),
    }
    errors = {}
    for name, case in cases.items():
        try:
            case()
        except mx.MXNetError as error:
            errors[name] = str(error)
    return errors


def listeners():
    """The addresses that this process listens on."""
    lines = subprocess.run(["ss", "-ltnpH"], capture_output=True, text=True, check=True).stdout.splitlines()
    return [line.split()[3] for line in lines if f"pid={os.getpid()}," in line]


def _with_checkpoints(interruption=None):
    net = training.build(SyncBatchNorm, hybrid=True, seed=RANK)
    done = max((int(path.stem) for path in FOLDER.glob("*.params")), default=0)
    if done:
        net.load_parameters(FOLDER / f"{done}.params")
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", training.OPTIMIZER, kvstore=store)
    if done:
        trainer.load_states(FOLDER / f"{done}.states")
    for step in range(done, training.STEPS):
        training.loss_of(net, *training.shard(step, SHARDS, RANK)).backward()
        if interruption and step == 3 and RANK == SIZE - 1:
            os.kill(os.getpid(), interruption)
        trainer.step(sum(SHARDS))
        if RANK == 0:
            trainer.save_states(FOLDER / f"{step + 1}.states")
            net.save_parameters(FOLDER / f"{step + 1}.params")
    return done, training.state(net)


def killed():
    return _with_checkpoints(signal.SIGKILL)


def frozen():
    return _with_checkpoints(signal.SIGSTOP)


def resumed():
    return _with_checkpoints()


if __name__ == "__main__":
    warnings.simplefilter("error", UserWarning)
    for name in sys.argv[2:]:
        (FOLDER / f"{name}.{RANK}").write_bytes(pickle.dumps(globals()[name]()))
