"""The native module itself: its checks, its number formats and its separate phases."""

import subprocess
import sys

import numpy as np
import pytest
import torch

from mxnet._core.kernels import native
from tests.mxnet._core.kernels.batch_norm_numpy import expected

needs_native = pytest.mark.skipif(not native.available, reason=f"no native kernels: {native.load_error}")
FORWARD_TENSORS = ["x", "addend", "gamma", "beta", "running_mean", "running_variance", "saved", "y"]
BACKWARD_TENSORS = ["x", "y", "dy", "gamma", "saved", "gradient_means", "dx", "daddend", "dgamma", "dbeta"]


def forward(x, saved, statistics="OF_BATCH", **given):
    arguments = dict.fromkeys(FORWARD_TENSORS) | {"axis": 1, "eps": 1e-3, "momentum": 0.9, "relu": False} | given
    arguments |= {"x": x, "saved": saved, "statistics": native.module.Statistics[statistics]}
    native.module.batch_norm_forward(**arguments)


def backward(x, dy, saved, **given):
    arguments = dict.fromkeys(BACKWARD_TENSORS) | {"axis": 1, "batch_statistics": True, "eps": 1e-3, "relu": False}
    native.module.batch_norm_backward(**arguments | given | {"x": x, "dy": dy, "saved": saved})


def good_tensor(name):
    if name in ("saved", "gradient_means"):
        return torch.ones(4 if name == "saved" else 2, 3, dtype=torch.float64)
    return torch.ones(2, 3, 5) if name in ("x", "y", "addend", "dx", "dy", "daddend") else torch.ones(3)


SPOILERS = {
    "short": lambda good: good[1:].clone(),
    "empty": lambda good: good[:0],
    "scalar": lambda good: good.sum(),
    "narrow type": lambda good: good.half(),
    "integers": lambda good: good.int(),
    "complex": lambda good: good.cfloat(),
    "broadcast": lambda good: good.flatten()[0].expand(good.shape),
    "gaps": lambda good: torch.stack([good, good], -1)[..., 0],
    "sparse": lambda good: good.to_sparse(),
    "no memory": lambda good: (good.untyped_storage().resize_(0), good)[1],
    "numpy": lambda good: good.numpy(),
    "address": lambda good: good.data_ptr(),
}


@needs_native
@pytest.mark.parametrize("spoil", SPOILERS.values(), ids=SPOILERS)
@pytest.mark.parametrize(("call", "names"), [(forward, FORWARD_TENSORS), (backward, BACKWARD_TENSORS)])
def test_a_bad_tensor_is_refused(call, names, spoil):
    good = {name: good_tensor(name) for name in names}
    call(**good)
    for name in names:
        with pytest.raises((TypeError, ValueError, RuntimeError, BufferError)):
            call(**good | {name: spoil(good_tensor(name))})


@needs_native
@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"axis": 3}, "x must have an axis 3"),
        ({"axis": -1}, "x must have an axis -1"),
        ({"statistics": "RUNNING"}, "running_mean must be a tensor, got NoneType"),
        ({"running_mean": torch.ones(3)}, "running_variance must be a tensor"),
        ({"gamma": torch.ones(2)}, r"gamma must hold 3 float32 values .* got float32 of shape \[2\]"),
        ({"y": torch.ones(2, 5, 3).transpose(1, 2)}, r"y must be laid out like x .* strides \[15, 1, 3\]"),
    ],
)
def test_errors_name_the_argument(change, message):
    with pytest.raises((TypeError, ValueError), match=message):
        forward(good_tensor("x"), good_tensor("saved"), **change)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16], ids=str)
@pytest.mark.parametrize("gamma", [1.0, 0.5, 1.5, 1.0004])
def test_every_16_bit_value_is_read_and_rounded_as_pytorch_does(native_kernel, dtype, gamma):
    x = torch.arange(-(2**15), 2**15, dtype=torch.int16).view(dtype).reshape(1, 1, -1)
    y, gain = torch.empty_like(x), torch.tensor([gamma])
    forward(x, torch.tensor([0, 1, 0, 0], dtype=torch.float64), "ALREADY_SAVED", gamma=gain, y=y, eps=0.0)
    np.testing.assert_array_equal(y.float(), (x.float() * gain).to(dtype).float())


@pytest.mark.parametrize("dtype", [torch.float16, torch.float32, torch.float64], ids=str)
@pytest.mark.parametrize("shape", [(3, 5), (3, 5, 19), (3, 17, 20011)])
def test_nothing_outside_the_output_is_written(native_kernel, shape, dtype):
    x = torch.randn(shape).to(dtype)
    padded = torch.full((x.numel() + 66,), 77, dtype=dtype)
    forward(x, torch.empty(4, shape[1], dtype=torch.float64), y=padded[33:-33].view(shape))
    assert (padded[:33] == 77).all() and (padded[-33:] == 77).all() and (padded[33:-33] != 77).all()


def test_the_phases_can_normalise_a_batch_that_is_split(native_kernel):
    x, dy = torch.tensor(np.random.default_rng(0).normal(1, 2, (2, 6, 3, 20)))
    y, dx = torch.empty_like(x), torch.empty_like(x)
    halves, saved = [slice(0, 3), slice(3, 6)], torch.empty(2, 4, 3, dtype=torch.float64)
    for half, own in zip(halves, saved, strict=True):
        forward(x[half], own)
    merged = saved.mean(0)
    merged[1] += saved[:, 0].var(0, correction=0)
    sums = torch.empty(2, 2, 3, dtype=torch.float64)
    for half, (dbeta, dgamma) in zip(halves, sums, strict=True):
        forward(x[half], merged, "ALREADY_SAVED", y=y[half])
        backward(x[half], dy[half], merged, dgamma=dgamma, dbeta=dbeta)
    for half in halves:
        backward(x[half], dy[half], merged, gradient_means=sums.sum(0) / 120, dx=dx[half])

    options = {"axis": 1, "eps": 1e-3, "momentum": 0.9, "use_batch": True, "relu": False}
    right = expected(x.numpy(), None, np.zeros(3), 0, 1, None, dy.numpy(), **options)
    np.testing.assert_allclose(y, right["y"], atol=1e-12)
    np.testing.assert_allclose(dx, right["dx"], atol=1e-12)


@needs_native
def test_instruction_sets_can_be_lowered_and_are_put_back():
    best = native.instruction_sets()[0]
    with native.use_instruction_set("baseline"):
        assert native.instruction_set() == "baseline"
    assert native.instruction_set() == best
    with pytest.raises(ValueError, match=r"baseline.*got 'mmx'"), native.use_instruction_set("mmx"):
        pass


@needs_native
def test_the_kernels_use_pytorchs_openmp_runtime():
    assert native.shares_threads() == torch.backends.openmp.is_available()


WITHOUT_THE_MODULE = """
import sys
sys.modules["mxnet._core.kernels._native"] = None
import torch
from mxnet._core.kernels import native
from mxnet._core.kernels.batch_norm import Options, batch_norm
zero, one = torch.zeros(1), torch.ones(1)
y, _ = batch_norm(torch.tensor([[1.0], [5.0]]), None, zero, zero.clone(), one, None, Options(1, 12.0, 0.5, True))
print(native.available, native.instruction_set(), y.flatten().tolist(), one.item(), native.load_error)
"""


def test_an_install_without_the_module_says_why_and_still_computes():
    printed = subprocess.run([sys.executable, "-c", WITHOUT_THE_MODULE], capture_output=True, text=True, check=True)
    assert printed.stdout.startswith("False None [-0.5, 0.5] 2.5 they were not built")
