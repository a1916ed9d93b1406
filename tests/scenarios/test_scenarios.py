"""Four scripts from MXNet's bug reports run unedited and give the right values."""

import os
import runpy
import subprocess
import sys
import warnings

import matplotlib
import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet import autograd, gluon
from mxnet.gluon import nn


@pytest.fixture
def gpu_as():
    with regluon.settings(gpu_as="gpu"):
        return "gpu" if mx.context.num_gpus() else "cpu"


@pytest.fixture
def scenario(shared, gpu_as, tmp_path, monkeypatch):
    """Runs a script as the main program, and returns its variables and its warnings."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MXNET_CUDNN_AUTOTUNE_DEFAULT", "0")  # a script sets it; this way it is undone
    matplotlib.use("Agg")
    regluon.settings(gpu_as=gpu_as)

    def run(name):
        with warnings.catch_warnings(record=True) as notices:
            warnings.simplefilter("always")
            variables = runpy.run_path(str(shared / "scenarios" / name), run_name="__main__")
        return variables, [str(notice.message) for notice in notices]

    return run


def test_single_sample(scenario, capsys):
    variables, notices = scenario("single_sample.py")
    predicted = capsys.readouterr().out.partition("[[")[2].partition("]]")[0]
    np.testing.assert_allclose(np.array(predicted.split(), float), variables["x"][0] / np.sqrt(1 + 2e-5), atol=1e-6)
    np.testing.assert_array_equal(variables["out"].asnumpy(), np.zeros((1, 100)))
    (notice,) = notices
    remedies = ["batchnorm0", "larger batch", "use_global_stats=True", "predict", "GroupNorm"]
    assert [word for word in remedies if word not in notice] == []


def test_running_stats(scenario, capsys, tmp_path):
    variables, _ = scenario("running_stats.py")
    decay = 0.9 ** np.arange(101)
    expected = np.stack([np.ones(101), np.zeros(101), 1 - decay, decay], axis=1)
    np.testing.assert_allclose(variables["params_cpu"], expected, rtol=2e-5)
    np.testing.assert_allclose(variables["params_gpu"], expected, rtol=2e-5)
    assert capsys.readouterr().out.count("equal:   True") == 4
    assert (tmp_path / "plot_bn_test.png").read_bytes().startswith(b"\x89PNG")


def test_mxnets_two_rules_reproduce_the_reported_gap(shared, gpu_as):
    loop = runpy.run_path(str(shared / "scenarios/running_stats.py"))["init_forward_net"]
    with regluon.settings(batchnorm="mxnet-cpu"):
        on_cpu = loop([mx.cpu()])
    with regluon.settings(batchnorm="mxnet-cudnn", gpu_as=gpu_as):
        on_gpu = loop([mx.gpu()])
    gaps = [f"{gap.mean():.5f}+-{gap.std():.5f}" for gap in np.abs(on_cpu - on_gpu).T]
    assert gaps == ["0.00000+-0.00000"] * 2 + ["0.90099+-0.20569"] * 2


def test_beta_gradient_from_the_command_line(shared, gpu_as):
    command = [sys.executable, "-m", "regluon", "run", shared / "scenarios/beta_gradient.py"]
    result = subprocess.run(command, env=os.environ | {"REGLUON_GPU_AS": gpu_as}, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "batchnorm0_beta [1. 1. 1.]\n" * 10), result.stderr


def test_embedding_tail(scenario):
    pytest.importorskip("gluoncv")
    variables, _ = scenario("embedding_tail.py")
    rows = variables["res_list"]
    assert [row["ctx"] for row in rows] == ["cpu(0)", "gpu(0)"] * 4
    assert [row["y_embeddings"].shape for row in rows] == [(1, 128)] * 4 + [(2, 128)] * 4
    assert all(np.isfinite(row[name]).all() for row in rows for name in ("y_out", "y_embeddings"))


@pytest.mark.filterwarnings("ignore:.*batchnorm")
@pytest.mark.parametrize("batch_size", [1, 2])
def test_from_equal_weights_an_embedding_tail_agrees_on_cpu_and_gpu(gpu, batch_size):
    def embeddings_after_a_step(ctx):
        rng = np.random.RandomState(0)
        net = nn.HybridSequential()
        net.add(nn.Conv2D(4, 3, use_bias=False), nn.BatchNorm(), nn.Activation("relu"), nn.GlobalAvgPool2D())
        net.add(nn.Flatten(), nn.BatchNorm(), nn.Dense(128), nn.BatchNorm(), nn.Dense(10))
        net.initialize(ctx=ctx)
        net.cast("float64")
        images = mx.nd.array(rng.randn(batch_size, 3, 8, 8), ctx, "float64")
        net(images)
        for parameter in net.collect_params(".*weight").values():
            parameter.set_data(mx.nd.array(rng.randn(*parameter.shape) / 4, ctx, "float64"))
        before = net[:-1](images).asnumpy()
        trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.01, "momentum": 0.9})
        with autograd.record():
            loss = gluon.loss.SoftmaxCrossEntropyLoss()(net(images), mx.nd.arange(batch_size, ctx=ctx, dtype="float64"))
        loss.backward()
        trainer.step(batch_size)
        after = net[:-1](images).asnumpy()
        assert np.abs(after - before).max() > 1e-3
        return after

    np.testing.assert_allclose(
        embeddings_after_a_step(gpu), embeddings_after_a_step(mx.cpu()), rtol=1e-7, atol=1e-9, equal_nan=False
    )
