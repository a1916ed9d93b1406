"""Collecting small results does not cost an activation each."""

import platform
import subprocess
import sys
from types import SimpleNamespace

import pytest
import torch

from mxnet._core.kernels import heap

pytestmark = pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="concerns glibc's heap")

COLLECT = """
import sys
if sys.argv[1] == "without":
    sys.modules["mxnet._core.kernels._native"] = None
import mmap, pathlib, mxnet as mx, regluon
regluon.settings(kernels="torch")

def sizes():
    return [int(pages) * mmap.PAGESIZE >> 20 for pages in pathlib.Path("/proc/self/statm").read_text().split()[:2]]

def step():
    with mx.autograd.record():
        loss = mx.nd.FullyConnected(x, weight, num_hidden=2048, no_bias=True).tanh().sum()
    loss.backward()
    return loss, loss.asnumpy(), (x + 1)[0].copy()

x, weight = mx.nd.ones((256, 8)), mx.nd.ones((2048, 8))
weight.attach_grad()
step()
before = sizes()
kept = [step() for _ in range(300)]
print(*(now - then for now, then in zip(sizes(), before)))
"""


@pytest.mark.parametrize("module", ["with", "without"])
def test_kept_results_do_not_pin_activations(module):
    ran = subprocess.run([sys.executable, "-c", COLLECT, module], capture_output=True, text=True, check=True)
    mapped, resident = map(int, ran.stdout.split())
    assert resident < 120  # MiB. One activation a step would be 600.
    if module == "with" and heap.has_own_allocator:
        assert mapped < 120


@pytest.mark.parametrize("size", [1, 47, 48, 64, 1000, 1 << 20, 40 << 20])
def test_tensors_are_aligned_and_apart(size):
    tensors = [torch.full([size], value, dtype=torch.uint8) for value in range(3)]
    assert [each.data_ptr() % 64 for each in tensors] == [0, 0, 0]
    assert [(int(each.min()), int(each.max())) for each in tensors] == [(0, 0), (1, 1), (2, 2)]


@pytest.mark.parametrize(
    ("version", "replaced"), [("2.5.1", False), ("2.6.0+cu124", True), ("2.14.1", True), ("2.15.0.dev1", False)]
)
def test_the_allocator_is_replaced_only_in_known_releases(version, replaced, monkeypatch):
    module = SimpleNamespace(replace_allocator=lambda: True)
    monkeypatch.setattr(heap, "native", SimpleNamespace(available=True, module=module))
    monkeypatch.setattr(torch, "__version__", version)
    assert heap._replace_allocator() == replaced


def test_a_tensor_too_large_for_memory_is_an_error():
    with pytest.raises(RuntimeError, match="allocate"):
        torch.empty(1 << 60, dtype=torch.uint8)
