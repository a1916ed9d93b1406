"""The parts that only ``make gpu-check`` has pass on the simulated device, and fail once a fault is planted in it."""

import pkgutil

import numpy as np
import pytest
from torch import nn

import mxnet as mx
from benchmarks.networks import on_torch
from regluon.gpu_check import checks
from tests.gpu_check import speed, tables
from tests.gpu_check.__main__ import PARTS
from tests.gpu_check.faults import assert_all, simulated, skewed


@pytest.fixture(autouse=True)
def on_the_simulated_device():
    with simulated():
        yield


def named(part, start):
    return [check for check in part(False) if check.name.startswith(start)]


def test_every_part_has_checks_and_all_end_within_ten_minutes():
    for part in PARTS:
        assert next(iter(pkgutil.resolve_name(part.source)(True)), None), part.title
    assert sum(part.seconds + 2 for part in PARTS) < 595


@pytest.mark.parametrize(
    ("part", "row", "kernel"),
    [
        (tables.operators, "tanh-", "tanh"),
        (tables.operators, "tanh-", "tanh_backward"),
        (tables.numpy_functions, "elementwise/tanh", "tanh"),
        (tables.numpy_functions, "elementwise/tanh", "tanh_backward"),
        (tables.sparse_operators, "tanh", "tanh"),
    ],
)
def test_a_row(part, row, kernel):
    rows = named(part, row)[:1]
    assert_all("passed", rows)
    with skewed(kernel):
        assert "gpu" in assert_all("failed", rows)[0].lower()


def test_only_cudnns_rows_have_room_for_winograd():
    with skewed("", 1.0003):
        assert_all("failed", named(tables.operators, "exp-")[:1])
    with skewed("convolution", 1.0003):
        assert_all("passed", named(tables.operators, "Convolution-")[:1])
    with skewed("convolution", 1.005):
        assert_all("failed", named(tables.operators, "Convolution-")[:1])


def test_rows_in_float64_are_skipped_on_apples_gpus(monkeypatch):
    monkeypatch.setattr(checks, "has_float64", lambda: False)
    rows = named(tables.operators, "tanh-")
    assert_all("skipped", [row for row in rows if "float64" in row.name])
    assert_all("passed", [row for row in rows if "float32" in row.name])


@pytest.fixture
def small_model(monkeypatch):
    """ResNet's first layers and its last, in both libraries."""

    def in_gluon(name):
        layers, net = mx.gluon.nn, mx.gluon.nn.HybridSequential()
        net.add(layers.Conv2D(64, 7, 16, use_bias=False), layers.BatchNorm(), layers.Activation("relu"))
        net.add(layers.GlobalAvgPool2D(), layers.Dense(1000))
        return net

    def in_torch():
        stem = nn.Conv2d(3, 64, 7, 16, bias=False), nn.BatchNorm2d(64), nn.ReLU()
        return nn.Sequential(*stem, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(64, 1000))

    monkeypatch.setattr(mx.gluon.model_zoo.vision, "get_model", in_gluon)
    monkeypatch.setitem(on_torch._ARCHITECTURES, speed.MODEL, in_torch)
    monkeypatch.setattr(speed.gc, "collect", lambda: None)  # slow in a process that holds the whole suite
    yield
    speed.measure.cache_clear()


@pytest.mark.parametrize("part", [speed.in_float32, speed.in_mixed_precision])
def test_both_libraries_agree(part, small_model):
    assert sum("× the speed" in text for text in assert_all("passed", part(True))) == 3


@pytest.mark.parametrize("part", [speed.in_float32, speed.in_mixed_precision])
@pytest.mark.parametrize(
    ("task", "kernel", "words"),
    [
        ("Training", "convolution_backward", "first layer"),
        ("Training", "mm", "last layer"),
        ("Inference", "mm", "logits"),
    ],
)
def test_a_fault_under_regluon_alone_is_noticed(part, task, kernel, words, small_model):
    ours, *_, side_by_side = [check for check in part(True) if check.name.startswith(f"{task}, batch 4")]
    with skewed(kernel, 2):
        ours.run()
    assert words in assert_all("failed", [side_by_side])[0]


def test_a_wild_peer_does_not_widen_the_tolerance_without_end():
    work, reference = speed.Work("inference", 1, 1, "float32", True), np.ones(4, "float32")
    with pytest.raises(AssertionError, match="logits"):
        speed.judge(work, 2 * reference, [100 * reference], reference)
