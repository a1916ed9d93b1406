"""Output memory is reused, but never while anything can still see it."""

import gc
import multiprocessing

import numpy as np
import pytest
import torch

from mxnet._core.kernels import buffers

MIB = 1 << 20


@pytest.fixture(autouse=True)
def empty_pool():
    gc.collect()
    buffers.release()


def allocate(size=MIB):
    return buffers.empty_strided([size], [1], torch.uint8)


@pytest.mark.parametrize("side", [4, 200])
def test_the_layout_is_the_models(side):
    model = torch.empty(2, 5, side, side).contiguous(memory_format=torch.channels_last)
    made = buffers.empty_like(model)
    assert (made.shape, made.stride(), made.dtype) == (model.shape, model.stride(), model.dtype)
    values = torch.randn(model.shape)
    moved = buffers.laid_out_like(values, model)
    assert moved.stride() == model.stride() and torch.equal(moved, values)
    assert buffers.laid_out_like(model, made) is model


def test_a_freed_block_serves_a_request_of_about_its_size():
    address = allocate(MIB + 100).data_ptr()
    assert MIB < buffers.idle_bytes() <= MIB * 9 // 8
    again = allocate(MIB + 2000)
    assert (again.data_ptr(), buffers.idle_bytes()) == (address, 0)


@pytest.mark.parametrize("alias", [lambda t: t[5:9], lambda t: t.data, torch.Tensor.numpy, np.from_dlpack])
def test_an_alias_keeps_the_block(alias):
    kept = alias(allocate().fill_(7))
    allocate().fill_(9)
    assert (kept == 7).all()


def test_a_forked_child_writes_to_its_own_copy():
    values = allocate().fill_(7).numpy()
    child = multiprocessing.get_context("fork").Process(target=values.fill, args=[9])
    child.start()
    child.join()
    assert child.exitcode == 0
    assert (values == 7).all()


def test_idle_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(buffers, "IDLE_LIMIT_BYTES", 3 * MIB)
    held = [allocate() for _ in range(5)]
    held.clear()
    assert buffers.idle_bytes() == 3 * MIB
    buffers.release()
    assert buffers.idle_bytes() == 0
