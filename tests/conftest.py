"""Fixtures and options that all tests share."""

import random
import sys
from pathlib import Path

import hypothesis
import numpy as np
import pytest
from hypothesis.internal.conjecture import providers

from mxnet._core import settings

hypothesis.settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=[hypothesis.HealthCheck.too_slow],
)
hypothesis.settings.load_profile("seeded")
# Hypothesis also draws the constants of whatever modules are loaded, so its examples would depend on the tests' order.
providers._get_local_constants = lambda: providers._local_constants


def pytest_addoption(parser):
    parser.addoption("--topic", action="append", default=[], help="run only this topic's rows or programs")
    parser.addoption("--clients", action="store_true", help="also run the tests that carry the marker clients")


def pytest_configure(config):
    config.addinivalue_line("markers", "rows(where): the cases of the operator table that a test applies to")


def pytest_report_header():
    import torch

    device = "a real GPU" if torch.cuda.is_available() else "the simulated device, since PyTorch finds no CUDA GPU"
    return f"gpu fixture: {device}"


def pytest_collection_modifyitems(config, items):
    if not config.getoption("clients"):
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("clients")])
        items[:] = [item for item in items if not item.get_closest_marker("clients")]


def pytest_generate_tests(metafunc):
    for argument, kind in (("op_case", "ops/"), ("program_case", "programs/")):
        if argument in metafunc.fixturenames:
            from tests.oracle.topics import all_topics, cases_of, select

            topics = select(all_topics(), metafunc.config.getoption("topic"))
            cases = [case for topic in topics if topic.startswith(kind) for case in cases_of(topic)]
            for marker in metafunc.definition.iter_markers("rows"):
                cases = list(filter(marker.kwargs["where"], cases))
            metafunc.parametrize(argument, cases, ids=[f"{case.topic[len(kind) :]}/{case.name}" for case in cases])


@pytest.fixture(autouse=True)
def fresh_state():
    """Each test starts from the same seeds and automatic names, and its settings end with it."""
    random.seed(0)
    np.random.seed(0)
    if "mxnet.random" in sys.modules:
        sys.modules["mxnet.random"].seed(0)
    earlier = dict(vars(settings.current))
    if "mxnet.name" in sys.modules:
        with sys.modules["mxnet.name"].NameManager():
            yield
    else:
        yield
    if vars(settings.current) != earlier:
        settings.Change(**earlier)


@pytest.fixture(scope="session")
def shared():
    """The folder of outside scenarios and cases beside the checkout."""
    path = Path(__file__).resolve().parents[2] / "shared"
    if not path.is_dir():
        pytest.skip("there is no shared folder beside the checkout")
    return path


@pytest.fixture
def gpu():
    """``mx.gpu(0)``: a real GPU if there is one, or else the first of two simulated devices.

    The run's header says which. `make gpu-check` does not use this, and never falls back.
    """
    import torch

    import mxnet as mx
    from mxnet._core.devices import use_accelerator
    from tests import simulated_device

    with settings.Change(gpu_as="gpu"):
        if torch.cuda.is_available():
            yield mx.gpu(0)
        else:
            with simulated_device.switched_on(), use_accelerator(simulated_device.TYPE, simulated_device.COUNT):
                yield mx.gpu(0)
