"""A copy from ``cpu_pinned`` to a GPU does not wait, and its source is free to be written at once."""

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core.dataloader import transport
from mxnet.gluon.data import DataLoader
from mxnet.gluon.utils import split_and_load
from tests.device_costs import counted

VALUES = np.arange(4 * 2 * 10_000, dtype="float32").reshape(4, 2, -1)  # too large for a queued copy, unless pinned


def into(dtype, write):
    def move(source, gpu):
        target = mx.nd.zeros(source.shape, gpu, dtype)
        write(source, target)
        return target

    return move


def by_rows(source, target):
    target[:1], target[1:] = source[:1], source[1:]


def shared(axis):
    def move(source, gpu):
        parts = split_and_load(source, [gpu, gpu], axis)
        return mx.nd.concat(*parts, dim=axis)

    return move


MOVES = {
    "as_in_context": lambda source, gpu: source.as_in_context(gpu),
    "mx.np": lambda source, gpu: source.as_np_ndarray().as_in_ctx(gpu),
    "copyto": into("float32", lambda source, target: source.copyto(target)),
    "copyto another type": into("float64", lambda source, target: source.copyto(target)),
    "a write to rows": into("float32", by_rows),
    "split_and_load": shared(0),
    "split_and_load along axis 1": shared(1),
}


@pytest.mark.parametrize("name", MOVES)
def test_a_copy_does_not_wait_and_misses_later_writes(gpu, name):
    source = mx.nd.array(VALUES, mx.cpu_pinned())
    with counted() as costs:
        first = MOVES[name](source, gpu)
        source += 1
        second = MOVES[name](source, gpu)
        source[:] = -1
    assert costs.syncs == 0, costs
    assert first.context == second.context == gpu
    np.testing.assert_array_equal(first.asnumpy(), VALUES)
    np.testing.assert_array_equal(second.asnumpy(), VALUES + 1)


def test_memory_that_another_library_pinned_may_be_written_too(gpu):
    memory = torch.from_numpy(VALUES).pin_memory()
    source = transport.relabelled(mx.nd.NDArray._wrap(memory, mx.cpu()), mx.cpu_pinned())
    with counted() as costs:
        moved = source.as_in_context(gpu)
    memory.zero_()
    assert costs.syncs == 0, costs
    np.testing.assert_array_equal(moved.asnumpy(), VALUES)


@pytest.mark.parametrize("name", ["as_in_context", "copyto", "split_and_load along axis 1"])
def test_the_gradient_comes_back(gpu, name):
    source = mx.nd.array(VALUES, mx.cpu_pinned())
    source.attach_grad()
    with mx.autograd.record():
        with counted() as costs:
            moved = MOVES[name](source, gpu)
        squares = moved * moved
    squares.backward()
    assert costs.syncs == 0, costs
    np.testing.assert_array_equal(source.grad.asnumpy(), 2 * VALUES)


@pytest.mark.parametrize("pin_memory", [False, True])
@pytest.mark.parametrize("options", [{}, {"num_workers": 1}, {"num_workers": 1, "thread_pool": True}])
def test_only_pinned_batches_do_not_wait(gpu, options, pin_memory):
    batches = list(DataLoader(VALUES, 2, pin_memory=pin_memory, **options))
    with counted() as costs:
        moved = [split_and_load(batch, [gpu])[0] for batch in batches]
    assert costs.syncs == (0 if pin_memory else 2), costs
    np.testing.assert_array_equal(np.concatenate([each.asnumpy() for each in moved]), VALUES)


def test_a_pinned_batch_outlives_the_buffer_that_it_was_made_in():
    buffer = mx.nd.zeros(2)

    def fill(samples):
        buffer[:] = samples
        return buffer

    batches = list(DataLoader([1, 2, 3, 4], 2, batchify_fn=fill, pin_memory=True))
    assert [each.asnumpy().tolist() for each in batches] == [[1, 2], [3, 4]]


def test_an_array_waits_for_its_own_gpu_alone(gpu, monkeypatch):
    if mx.context.num_gpus() < 2:
        pytest.skip("needs two GPUs")
    first, second = (mx.nd.ones(1, mx.gpu(index)) for index in range(2))
    waited = []
    monkeypatch.setattr(torch.get_device_module(), "synchronize", lambda device: waited.append(device.index))
    second.wait_to_read()
    first.wait_to_read()
    mx.nd.ones(1, mx.cpu_pinned()).wait_to_read()
    assert waited == [1, 0]
    mx.nd.waitall()
    assert sorted(waited[2:]) == [0, 1]
