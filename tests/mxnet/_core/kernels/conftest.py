"""Fixtures that run a test on each kernel that this machine has."""

import contextlib

import pytest
import torch

from mxnet._core import settings
from mxnet._core.kernels import native


@pytest.fixture(scope="module", params=native.instruction_sets())
def instruction_set(request):
    """Each native instruction set. Such a test is skipped in an install without the native kernels."""
    return request.param


@pytest.fixture(scope="module", params=["reference", "torch", *native.instruction_sets()])
def using_kernel(request):
    """A context manager, so that property tests can enter it for each example."""

    @contextlib.contextmanager
    def using():
        if request.param in ("reference", "torch"):
            with settings.Change(kernels=request.param):
                yield
        else:
            with settings.Change(kernels="native"), native.use_instruction_set(request.param):
                yield

    return using


@pytest.fixture
def kernel(using_kernel):
    with using_kernel():
        yield


@pytest.fixture
def native_kernel(instruction_set):
    with settings.Change(kernels="native"), native.use_instruction_set(instruction_set):
        yield native.module


@pytest.fixture
def set_threads():
    earlier = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(earlier)
