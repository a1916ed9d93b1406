"""SyncBatchNorm over the contexts of one process."""

import math
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet._core.distributed import threads
from mxnet._core.kernels.batch_norm import Options, synchronized
from mxnet.gluon.contrib.nn import SyncBatchNorm
from tests.mxnet._core.distributed import training
from tests.mxnet._core.kernels.batch_norm_numpy import expected

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def in_threads(function, *columns):
    with ThreadPoolExecutor(len(columns[0])) as pool:
        return list(pool.map(function, *columns, timeout=120))


def _forward(net, shards):
    return in_threads(lambda data: training.loss_of(net, *data), shards)


def _in_turn(net, shards):
    for loss in _forward(net, shards):
        loss.backward()


def _summed(net, shards):
    losses = _forward(net, shards)
    with mx.autograd.record():
        total = sum(loss.sum().as_in_context(mx.cpu()) for loss in losses)
    total.backward()


BACKWARDS = {
    "one call": lambda net, shards: mx.autograd.backward(_forward(net, shards)),
    "one summed loss": _summed,
    "in turn": _in_turn,
    "in new threads": lambda net, shards: in_threads(mx.autograd.backward, _forward(net, shards)),
    "in the same threads": lambda net, shards: in_threads(lambda data: training.loss_of(net, *data).backward(), shards),
}


def train_in_threads(sizes, hybrid, passes, **options):
    contexts = [mx.cpu(place) for place in range(len(sizes))]
    net = training.build(SyncBatchNorm, contexts, hybrid, **options)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", training.OPTIMIZER)
    for step in range(training.STEPS):
        passes(net, [training.shard(step, sizes, place, ctx) for place, ctx in enumerate(contexts)])
        trainer.step(sum(sizes))
    whole = training.train(training.build(), sizes)
    for ctx in contexts:
        training.assert_same_state(training.state(net, ctx), whole)


@pytest.mark.parametrize("backward", BACKWARDS)
@pytest.mark.parametrize("hybrid", [False, True])
@pytest.mark.parametrize("sizes", [(5, 7), (1, 1, 1)])
def test_threads_reach_the_weights_and_statistics_of_one_context(sizes, hybrid, backward):
    train_in_threads(sizes, hybrid, BACKWARDS[backward])


@pytest.mark.parametrize("convention", ["mxnet-cpu", "mxnet-cudnn"])
def test_the_batchnorm_setting_holds(convention):
    with regluon.settings(batchnorm=convention):
        train_in_threads((5, 7), True, BACKWARDS["one call"], num_devices=2)


class Clock:
    """Stands still, except that it moves 10 s at each reading while a thread is being late."""

    def __init__(self):
        self.now, self.stop, self.stopped = 0, 0, threading.Event()

    def monotonic(self):
        self.now = min(self.now + 10, self.stop)
        if self.now == self.stop:
            self.stopped.set()
        return self.now

    def be_late(self, seconds=100):
        self.stop = self.now + seconds
        self.stopped.clear()
        assert self.stopped.wait(60), "no thread waited that long"


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(threads, "time", clock)
    monkeypatch.setattr(threads, "_POLL_SECONDS", 0.001)
    return clock


@pytest.fixture
def pool():
    with ThreadPoolExecutor(2) as pool:
        yield pool


def synchronized_net(run=in_threads):
    """A net that has made one step in two threads, and its shards."""
    contexts = [mx.cpu(0), mx.cpu(1)]
    net = training.build(SyncBatchNorm, contexts)
    shards = [training.shard(0, (5, 7), place, ctx) for place, ctx in enumerate(contexts)]
    run(lambda data: training.loss_of(net, *data).backward(), shards)
    return net, shards


@pytest.mark.parametrize("late_for", ["forward", "backward"])
@pytest.mark.parametrize("runner", ["new threads", "one pool", "the main thread and a pool"])
def test_a_very_late_partner_changes_nothing(runner, late_for, clock, pool, caplog):
    def run(function, shards):
        if runner == "new threads":
            return in_threads(function, shards)
        if runner == "one pool":
            return list(pool.map(function, shards))
        partner = pool.submit(function, shards[1])
        return [function(shards[0]), partner.result()]

    def step(data):
        is_late = data is shards[1]
        if is_late and late_for == "forward":
            clock.be_late()
        loss = training.loss_of(net, *data)
        if is_late and late_for == "backward":
            clock.be_late()
        loss.backward()
        return sum(grad.asnumpy() for grad in net.stem.weight.list_grad())  # read at once

    net, shards = synchronized_net(run)
    whole = training.build()
    training.loss_of(whole, *training.shard(0, (5, 7), None)).backward()
    for grad in run(step, shards):
        np.testing.assert_allclose(grad, whole.stem.weight.grad().asnumpy(), atol=1e-4)
    assert f"{late_for} pass is waiting" in caplog.text


@pytest.fixture
def busy_thread():
    done = threading.Event()
    thread = threading.Thread(target=done.wait, args=(600,))
    thread.start()
    yield
    done.set()
    thread.join()


def test_a_busy_partner_that_never_comes_is_an_error(clock, pool, busy_thread):
    net, shards = synchronized_net()
    clock.stop = math.inf
    with pytest.raises(mx.MXNetError, match=r"forward pass has waited 600 s \(the setting worker_timeout\)"):
        pool.submit(training.loss_of, net, *shards[0]).result()
    clock.stop = clock.now
    losses = _forward(*synchronized_net())
    clock.stop = math.inf
    with pytest.raises(mx.MXNetError, match="backward pass has waited 600 s"):
        pool.submit(losses[0].backward).result()


@pytest.mark.parametrize("driver", ["a pool", "a new thread"])
def test_a_step_that_gives_one_context_no_shard_warns_and_goes_on(driver, pool, monkeypatch):
    net, shards = synchronized_net(lambda function, shards: list(pool.map(function, shards)))
    monkeypatch.setattr(threads, "GRACE_SECONDS", 0.1)
    with regluon.settings(worker_timeout=30), pytest.warns(UserWarning, match="per device"):
        if driver == "a pool":
            pool.submit(training.loss_of, net, *shards[0]).result()
        else:
            thread = threading.Thread(target=training.loss_of, args=(net, *shards[0]))
            thread.start()
            thread.join()


def test_a_partner_that_has_raised_is_not_waited_for(clock, pool):
    net, shards = synchronized_net()
    with pytest.raises(mx.MXNetError):
        pool.submit(training.loss_of, net, shards[1][0][:, :1], shards[1][1]).result()
    clock.stop = math.inf
    with pytest.warns(UserWarning, match="per device"):
        pool.submit(training.loss_of, net, *shards[0]).result()


def test_a_plain_loop_may_follow_threads_and_waits_once(clock, pool):
    net, shards = synchronized_net(lambda function, shards: list(pool.map(function, shards)))
    clock.stop = math.inf
    with pytest.warns(UserWarning, match="per device"):
        training.loss_of(net, *shards[0])
    waited = clock.now
    for data in [shards[1], *shards, *shards]:
        training.loss_of(net, *data)
    assert clock.now == waited


def test_backward_calls_that_never_overlap_add_up_and_warn(clock):
    def passes(net, shards):
        first, second = _forward(net, shards)
        clock.stop = math.inf
        in_threads(mx.autograd.backward, [first])
        with pytest.warns(UserWarning, match="read in between"):
            second.backward()
        clock.stop = clock.now

    train_in_threads((5, 7), True, passes)


def test_gluoncvs_data_parallel():
    parallel = pytest.importorskip("gluoncv.utils.parallel")
    contexts, net = [mx.cpu(0), mx.cpu(1)], training.build(SyncBatchNorm, num_devices=2)
    model = parallel.DataParallelModel(net, contexts, sync=True)
    criterion = parallel.DataParallelCriterion(mx.gluon.loss.SoftmaxCrossEntropyLoss(), contexts, sync=True)
    trainer = mx.gluon.Trainer(net.collect_params(), "sgd", training.OPTIMIZER)
    for step in range(training.STEPS):
        x, y = training.shard(step, [11], None)
        with mx.autograd.record():
            mx.autograd.backward(criterion(model(x), y))
        trainer.step(11)
    training.assert_same_state(training.state(net, contexts[1]), training.train(training.build(), [11]))


@pytest.mark.parametrize("hybrid", [False, True])
def test_a_plain_loop_warns_once_and_uses_each_devices_statistics(hybrid, monkeypatch):
    monkeypatch.setattr(threads, "GRACE_SECONDS", 0.1)
    contexts = [mx.cpu(0), mx.cpu(1)]

    def loop(norm):
        net = training.build(norm, contexts, hybrid)
        for step in range(3):
            shards = [training.shard(step, (5, 7), place, ctx) for place, ctx in enumerate(contexts)]
            mx.autograd.backward([training.loss_of(net, *data) for data in shards])
        return training.state(net, contexts[1])

    with pytest.warns(UserWarning, match=r"SyncBatchNorm 'net_norm0'.*per device.*--workers") as caught:
        (state,) = in_threads(loop, [SyncBatchNorm])
    assert len(caught) == 1
    training.assert_same_state(state, loop(mx.gluon.nn.BatchNorm))


def test_an_error_reaches_every_thread():
    def normalize(channels):
        with mx.autograd.train_mode(), pytest.raises(mx.MXNetError, match="different layers under one key") as error:
            mx.nd.contrib.SyncBatchNorm(mx.nd.ones((2, channels)), *mx.nd.ones((4, channels)), key="one", ndev=2)
        return error.value

    assert len(in_threads(normalize, [2, 3])) == 2


@pytest.mark.parametrize("place", ["native", "torch", "gpu"])
@pytest.mark.parametrize(("dtype", "tolerance"), [("float16", 5e-3), ("float32", 1e-5), ("float64", 1e-9)])
@pytest.mark.parametrize(("relu", "has_addend"), [(False, False), (True, False), (True, True)])
def test_the_kernels_against_numpy(place, dtype, tolerance, relu, has_addend, request):
    import torch

    device = mx.nd.zeros(1, request.getfixturevalue("gpu") if place == "gpu" else None)._t.device
    x, addend, dy = np.random.normal(size=(3, 9, 5, 2, 3))
    x = x if dtype == "float16" else 1000 + x / 10  # a large mean with a small spread
    x, addend, dy = (each.astype(dtype).astype(float) for each in (x, addend, dy))
    gamma, beta, mean, var = np.random.uniform(0.5, 1, (4, 5)).astype("float32").astype(float)
    options = Options(1, 1e-5, 0.9, True, relu)
    right = expected(x, gamma, beta, mean, var, addend if has_addend else None, dy, **options._asdict())

    def tensor(values, kind=dtype):
        return torch.from_numpy(values.astype(kind)).to(device).requires_grad_()

    wide, rows = np.promote_types(dtype, "float32"), [slice(0, 1), slice(1, 1), slice(1, 9)]
    shards = [
        synchronized.Shard(
            *(tensor(x[part]), tensor(gamma, wide), tensor(beta, wide), tensor(addend[part]) if has_addend else None),
            *(tensor(mean, wide).detach(), tensor(var, wide).detach()),
        )
        for part in rows
    ]
    with regluon.settings(kernels="torch" if place == "torch" else "native"):
        outputs = [each.y for each in synchronized.normalize(shards, options, None)]
    with torch.autograd.set_multithreading_enabled(False):
        sum((y * tensor(dy[part])).sum() for y, part in zip(outputs, rows, strict=True)).backward()
    actual = {"y": torch.cat(outputs), "dx": torch.cat([shard.x.grad for shard in shards])}
    actual |= {"dgamma": sum(shard.gamma.grad for shard in shards), "dbeta": sum(shard.beta.grad for shard in shards)}
    actual |= {"running_mean": shards[1].running_mean, "running_var": shards[0].running_var}
    actual |= {"daddend": torch.cat([shard.addend.grad for shard in shards])} if has_addend else {}
    for name, values in actual.items():
        bound = tolerance * np.abs(right[name]).max()
        np.testing.assert_allclose(values.detach().cpu().numpy(), right[name], rtol=0, atol=bound, err_msg=name)
