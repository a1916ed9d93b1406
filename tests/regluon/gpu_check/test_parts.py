"""Each check of ``regluon doctor --gpu`` passes on the simulated device, and fails once a fault is planted in it."""

from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core import devices, rng, settings
from mxnet.gluon import nn
from regluon.gpu_check import checks
from regluon.gpu_check.checks import Check
from regluon.gpu_check.parts import batch_norm, device, loading, operators, resnet, zoo
from tests import simulated_device, simulated_kernels
from tests.gpu_check.faults import assert_all, simulated, skewed

pytestmark = pytest.mark.filterwarnings("ignore:.*(fork|computing on the CPU)")
OPERATORS = {check.name: check for check in operators.checks(True)}


@pytest.fixture(autouse=True)
def on_the_simulated_device():
    with simulated():
        yield


def small_net():
    mx.random.seed(0)
    net = nn.HybridSequential()
    net.features = nn.HybridSequential()
    net.features.add(nn.Conv2D(4, 3, 8), nn.BatchNorm(), nn.Activation("relu"), nn.Dense(8))
    net.initialize(mx.init.Xavier())
    return net


def test_a_cpu_under_the_name_of_a_gpu_is_noticed():
    assert_all("passed", device.checks(True))
    with settings.Change(gpu_as="cpu"):
        (text,) = assert_all("failed", list(device.checks(True))[1:])
    assert "whose memory is on cpu" in text


def test_batch_norm_scenarios():
    assert_all("passed", batch_norm.checks(True))
    with skewed():
        texts = assert_all("failed", batch_norm.checks(True))
    assert all("GPU against mathematics" in text for text in texts)


def test_a_gpu_that_forgets_the_variances_bias_is_noticed(monkeypatch):
    right = simulated_kernels.run

    def run(operator, args, *others, **kwargs):
        result = right(operator, args, *others, **kwargs)
        if operator is torch.ops.aten.native_batch_norm.default and args[5]:
            count = args[0].numel() / len(args[4])
            args[4].mul_((count - 1) / count)
        return result

    monkeypatch.setattr(simulated_kernels, "run", run)
    _, statistics, *_, embedding = batch_norm.checks(True)
    assert all("var" in text for text in assert_all("failed", [statistics, embedding]))


def test_workers_that_touch_the_gpu_are_noticed(monkeypatch):
    assert_all("passed", loading.checks(True))
    right = rng.seed

    def seed_every_device(value, device=None, **options):
        for generator in rng._generators.values() if device is None else ():
            generator.manual_seed(value)
        right(value, device, **options)

    monkeypatch.setattr(rng, "seed", seed_every_device)
    assert_all("failed", loading.checks(True))


def test_batches_that_arrive_changed_are_noticed():
    with skewed("cat"):
        assert all("The batches on the GPU" in text for text in assert_all("failed", loading.checks(True)))


@pytest.mark.parametrize("name", OPERATORS)
def test_operators(name):
    assert_all("passed", [OPERATORS[name]])
    # The simulated device's draws come from the CPU, and a fault in every kernel would spoil the regions' indices.
    with skewed({"Normal draws": "_to_copy", "ROIPooling": "embedding_bag"}.get(name, "")):
        (text,) = assert_all("failed", [OPERATORS[name]])
    assert text.startswith("AssertionError")


@pytest.mark.parametrize(
    ("name", "owner", "flag"),
    [
        ("TF32 is off", torch.backends.cudnn, "allow_tf32"),
        ("TF32 is off", torch.backends.cuda.matmul, "allow_tf32"),
        ("Long float16 sums are kept in float32", torch.backends.cuda.matmul, "allow_fp16_reduced_precision_reduction"),
    ],
)
def test_a_flag_that_lowers_precision_is_noticed(name, owner, flag):
    devices.place(mx.gpu())
    setattr(owner, flag, True)
    assert_all("failed", [OPERATORS[name]])


def test_division_by_the_reciprocal_is_noticed(monkeypatch):
    right = simulated_kernels.run
    monkeypatch.setattr(simulated_kernels, "run", lambda *args, **kw: right(*args, **kw | {"by_host_scalar": True}))
    assert_all("failed", [OPERATORS["Division by a number is exact"]])


@pytest.mark.parametrize(("task", "kernel"), [("prediction", "convolution"), ("training", "convolution_backward")])
def test_a_faulty_layer_is_named_and_winograds_rounding_passes(task, kernel):
    check = Check(task, partial(zoo.compare, small_net(), 16, task))
    with skewed(kernel, 1.0003):
        assert "within cuDNN's" in assert_all("passed", [check])[0]
    with skewed(kernel, 1.005):
        assert "Conv" in assert_all("failed", [check])[0]


@pytest.mark.parametrize("part", [resnet.in_float32, resnet.in_mixed_precision])
@pytest.mark.parametrize(("factor", "status"), [(1, "passed"), (-1, "failed")])
def test_predicting_and_learning(part, factor, status, monkeypatch):
    monkeypatch.setattr(resnet, "build", small_net)
    predicting, training, *others = part(True)
    with skewed("convolution", factor):
        assert_all(status, [predicting])
    with skewed("softmax_backward", factor):
        assert_all(status, [training])
    with skewed("mm", factor):
        assert len(others) == 0 or assert_all(status, others)


def test_a_loss_that_is_not_scaled_is_noticed(monkeypatch):
    monkeypatch.setattr(mx.contrib.amp.loss_scaler.LossScaler, "loss_scale", 1.0)
    assert "tiny gradient" in assert_all("failed", [Check("", resnet.loss_scaling)])[0]


def test_a_time_holds_the_queued_work_and_not_the_warm_up(monkeypatch):
    clock, costs = SimpleNamespace(now=0.0, queued=0.0), iter([100.0] * 3 + [0.25] * 5)

    def step():
        clock.queued += next(costs)

    def synchronize(device):
        clock.now, clock.queued = clock.now + clock.queued, 0

    devices.place(mx.gpu())
    monkeypatch.setattr(torch.get_device_module(simulated_device.TYPE), "synchronize", synchronize)
    monkeypatch.setattr(checks, "time", SimpleNamespace(perf_counter=lambda: clock.now))
    assert checks.median_seconds(step, rehearsal=False) == 0.25
    assert clock.now == 301.25


@pytest.mark.parametrize(("gibibytes", "batch"), [(80, 64), (15, 32), (3, 8), (0, 2)])
def test_the_batch_follows_the_free_memory(gibibytes, batch, monkeypatch):
    monkeypatch.setattr(mx.context, "gpu_memory_info", lambda: (gibibytes * 2**30, 80 * 2**30))
    assert checks.batch_that_fits(64) == batch


def test_nan_on_both_sides_is_no_agreement():
    with pytest.raises(AssertionError, match="nan"):
        checks.require_close([1, np.nan], [1, np.nan], 1, "x")


def test_steps_that_never_move_a_weight_are_a_failure():
    with pytest.raises(AssertionError, match="moved no weight"):
        checks.step_until_moved(lambda: None, lambda: np.zeros(2))
