"""What a fresh process loads, and the real GluonCV on top of Regluon."""

import importlib.util
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import mxnet

TRAINING = """
import sys
import mxnet as mx
from mxnet.gluon import nn

for hybridized, optimizer in (False, "sgd"), (True, "adam"):
    net = nn.HybridSequential()
    net.add(nn.Conv2D(4, 3), nn.BatchNorm(), nn.Activation("relu"), nn.MaxPool2D(), nn.Dropout(0.1), nn.Dense(3))
    net.initialize(mx.init.Xavier())
    net.hybridize(hybridized)
    trainer = mx.gluon.Trainer(net.collect_params(), optimizer)
    with mx.autograd.record():
        loss = mx.gluon.loss.SoftmaxCELoss()(net(mx.nd.random.normal(shape=(2, 1, 6, 6))), mx.nd.array([0, 2]))
    loss.backward()
    trainer.step(2)
print(*sys.modules)
"""
RESNET = """
import {}, {}
import torch

net = gluoncv.model_zoo.get_model("resnet50_v1", pretrained=False)
net.initialize()
output = net(mxnet.nd.ones((1, 3, 32, 32)))
weights = [parameter.data().size for parameter in net.collect_params().values()]
print(output.shape, len(weights), sum(weights), torch.__version__ == torch.version.__version__)
"""


def output_of(program):
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout


def test_training_loads_no_slow_library():
    loaded = set(output_of(TRAINING).split())
    assert "torch" in loaded
    assert loaded & {"sympy", "torch._dynamo", "matplotlib", "rich", "typer", "scipy", "cv2"} == set()


def test_the_regluon_package_loads_the_engine_only_when_it_is_needed():
    loaded = set(output_of("import sys, regluon, regluon.cli.run, regluon.cli.doctor; print(*sys.modules)").split())
    assert "regluon" in loaded
    assert loaded & {"mxnet", "torch", "numpy"} == set()


@pytest.mark.skipif(importlib.util.find_spec("gluoncv") is None, reason="GluonCV is not installed")
@pytest.mark.parametrize("order", [("gluoncv", "mxnet"), ("mxnet", "gluoncv")], ids="-then-".join)
def test_gluoncv_builds_resnet50(order):
    # The counts are those of MXNet 1.9.1's own resnet50_v1.
    assert output_of(RESNET.format(*order)) == "(1, 1000) 299 25629032 True\n"


def test_an_install_over_apache_mxnet_refuses_to_load(tmp_path):
    package = shutil.copytree(Path(mxnet.__file__).parent, tmp_path / "mxnet", ignore=shutil.ignore_patterns("_core"))
    (package / "libmxnet.so").touch()
    result = subprocess.run([sys.executable, "-S", "-c", "import mxnet"], cwd=tmp_path, capture_output=True, text=True)
    assert "ImportError: Both Apache MXNet and Regluon are installed" in result.stderr


def test_import_star_brings_the_modules_that_load_on_first_use():
    program = "import numpy as np; from mxnet import *; print(init.Xavier.__name__, kv.__name__, np.__name__, cpu())"
    assert output_of(program) == "Xavier mxnet.kvstore numpy cpu(0)\n"


def test_import_loads_the_standard_modules_that_mxnet_does():
    program = "import multiprocessing as mp, mxnet; print(mp.pool.ThreadPool.__name__, mp.queues.Queue.__name__)"
    assert output_of(program) == "ThreadPool Queue\n"
