"""A GPU beside other processes: forked children cannot use it, and NCCL takes no tensors from the CPU."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from datetime import timedelta

import pytest
import torch.distributed as dist

import mxnet as mx
from mxnet._core.distributed import network

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")


def in_children(function, *columns):
    with ProcessPoolExecutor(len(columns[0]), multiprocessing.get_context("fork")) as pool:
        return list(pool.map(function, *columns, timeout=60))


def doubled(sample):
    result = mx.nd.array([sample]) * 2
    result.wait_to_read()
    mx.nd.waitall()
    return result


def test_a_loader_has_workers_after_a_draw_on_a_gpu(gpu):
    mx.nd.random.uniform(ctx=gpu)
    samples = mx.gluon.data.SimpleDataset(range(4)).transform(doubled)
    batches = mx.gluon.data.DataLoader(samples, 2, num_workers=1)
    assert [batch.asnumpy().ravel().tolist() for batch in batches] == [[0, 2], [4, 6]]


def seeded_draw(seed):
    mx.random.seed(seed)
    return mx.nd.random.uniform().asscalar()


def test_a_forked_child_can_seed_after_a_draw_on_a_gpu(gpu):
    mx.nd.random.uniform(ctx=gpu)
    assert in_children(seeded_draw, [3]) == [seeded_draw(3)]


def test_seeding_restarts_the_stream_of_a_gpu(gpu):
    def draw(seed):
        mx.random.seed(seed)
        return mx.nd.random.uniform(ctx=gpu).asscalar()

    assert draw(1) == draw(1) != draw(2)


def exchange_in_a_group_for_gpus(rank, path):
    os.environ["GLOO_SOCKET_IFNAME"] = network.interface_towards("127.0.0.1")
    assert mx.kv.create("dist_sync").num_workers == 1  # which must not hide the group that follows
    # Like "nccl", this names a back end for CUDA tensors and none for the CPU's.
    store, timeout = dist.FileStore(path, 2), timedelta(seconds=30)
    dist.init_process_group("cuda:gloo", store=store, rank=rank, world_size=2, timeout=timeout)
    with pytest.raises(RuntimeError, match="No backend type associated with device type cpu"):
        dist.all_reduce(mx.nd.ones(1)._t)
    values, found = mx.kv.create("dist_sync"), []
    for key, stype in enumerate(("default", "row_sparse")):
        own, total = mx.nd.full((1, 1), rank + 1).tostype(stype), mx.nd.zeros((1, 1))
        values.init(key, own)
        for _ in range(2):
            values.pull(key, total, ignore_sparse=False)
            found.append(total.asscalar())
            values.push(key, own)
    return found


@pytest.mark.skipif(mx.context.num_gpus() > 0, reason="its children would need the GPU that the tests have used")
def test_a_programs_own_nccl_group_serves(tmp_path):
    assert in_children(exchange_in_a_group_for_gpus, [0, 1], [str(tmp_path / "store")] * 2) == [[1, 3, 1, 3]] * 2
