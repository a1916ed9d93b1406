"""The DataLoader's workers. The oracle programs hold its batches to MXNet's."""

import functools
import gc
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import mxnet as mx
from mxnet._core import settings
from mxnet._core.dataloader import pool
from mxnet.gluon.data import ArrayDataset, DataLoader, RecordFileDataset, dataloader, vision
from tests.mxnet._core.dataloader import samples
from tests.mxnet._core.dataloader.samples import Computed
from tests.oracle.pictures import picture, write_records

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")


@pytest.fixture(autouse=True)
def start_method():
    earlier = multiprocessing.get_start_method(allow_none=True)
    choose = functools.partial(multiprocessing.set_start_method, force=True)
    choose("fork")
    yield choose
    choose(earlier)


def values(batches):
    return np.concatenate([batch.asnumpy() for batch in batches])


def failing(how, **options):
    return DataLoader(Computed(functools.partial(samples.fail, how)), 2, num_workers=2, **options)


def held():
    """This process's batches in shared memory, descriptors, children and threads."""
    gc.collect()
    return {
        "batches": Path("/proc/self/maps").read_text().count("regluon-batch"),
        "descriptors": len(os.listdir("/proc/self/fd")),
        "children": len(multiprocessing.active_children()),
        "threads": threading.active_count(),
    }


@on_linux
@pytest.mark.skipif(not hasattr(os, "memfd_create"), reason="this build of Python has no memfd_create")
def test_large_batches_live_in_shared_memory_until_they_are_dropped():
    before = held()
    loader = DataLoader(Computed(samples.large), 2, num_workers=2)
    running = held()
    batches = list(loader)
    assert held() == {**running, "batches": before["batches"] + 3}
    del loader
    batches[0][0][:] += 1
    np.testing.assert_array_equal(values(images.mean((1, 2)) for images, _ in batches), [1, 2, 2, 3, 4, 5])
    del batches
    assert held() == before


def test_batches_arrive_where_no_shared_memory_can_be_had(monkeypatch):
    def refuse(name):
        raise OSError(24, "Too many open files")

    monkeypatch.setattr(os, "memfd_create", refuse, raising=False)
    loader = DataLoader(Computed(samples.large), 2, num_workers=1)
    np.testing.assert_array_equal(values(images.max((1, 2)) for images, _ in loader), range(6))


@on_linux
@pytest.mark.parametrize("thread_pool", [False, True])
def test_abandoned_passes_disturb_no_other_and_leave_nothing(thread_pool):
    before = held()
    loader = DataLoader(Computed(samples.large, 12), 1, num_workers=2, thread_pool=thread_pool)
    for _ in range(3):
        next(iter(loader))
    pairs = [(first[1].asscalar(), second[1].asscalar()) for first, second in zip(loader, loader, strict=True)]
    assert pairs == [(index, index) for index in range(12)]
    unfinished = iter(loader)
    next(unfinished)
    del loader
    assert next(unfinished)[1] == 1
    threads = set(threading.enumerate()) if thread_pool else ()
    del unfinished
    for thread in threads:
        if thread.name.endswith("(worker)"):
            thread.join(30)
    assert held() == before


def test_every_batch_has_its_own_random_numbers_and_a_seed_repeats_them():
    def two_passes(workers, seed=1):
        loader = DataLoader(Computed(samples.draws), 1, num_workers=workers)
        mx.random.seed(seed)
        return values([*loader, *loader])

    drawn = two_passes(2)
    assert len(np.unique([drawn, two_passes(2, seed=2)])) == 2 * 12 * 3
    np.testing.assert_array_equal(drawn, two_passes(3))


@pytest.mark.parametrize("thread_pool", [False, True])
def test_an_exception_arrives_with_its_batch_and_the_loader_goes_on(thread_pool):
    loader = failing("raising", thread_pool=thread_pool)
    for _ in range(2):
        batches = iter(loader)
        assert next(batches).asnumpy().tolist() == [0, 1]
        with pytest.raises(KeyError, match="missing") as caught:
            next(batches)
    assert thread_pool or "samples.py" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ("raising oddly", "TwoPartError: this and that"),
        ("stopping", "batch 1 raised StopIteration"),
        ("killed", r"worker process \d+ was killed by signal 9"),
        ("exiting", r"worker process \d+ exited with status 3"),
    ],
)
def test_a_workers_failure_is_reported(how, message):
    with pytest.raises(RuntimeError, match=message):
        list(failing(how))


def test_a_batch_that_cannot_be_sent_is_reported():
    with pytest.raises(TypeError, match="cannot pickle"):
        list(DataLoader(range(2), 1, batchify_fn=lambda _: threading.Lock(), num_workers=1))


def test_workers_that_died_are_replaced_for_the_next_pass():
    earlier = set(multiprocessing.active_children())
    loader = DataLoader(range(6), 2, num_workers=2)
    victim = (set(multiprocessing.active_children()) - earlier).pop()
    victim.kill()
    victim.join()
    with pytest.raises(RuntimeError, match=f"{victim.pid} was killed"):
        list(loader)
    np.testing.assert_array_equal(values(loader), range(6))


def test_a_worker_that_hangs_is_stopped_at_the_timeout():
    earlier = set(multiprocessing.active_children())
    loader = failing("hanging", timeout=0.2)
    with pytest.raises(multiprocessing.TimeoutError, match=r"within 0\.2 seconds"):
        list(loader)
    assert set(multiprocessing.active_children()) <= earlier


@pytest.mark.parametrize(("prefetch", "ordered"), [(None, 5), (0, 1), (7, 8)])
def test_prefetch_bounds_the_batches_ordered_ahead(prefetch, ordered):
    orders = ([index] for index in range(100))
    next(iter(DataLoader(range(100), batch_sampler=orders, num_workers=2, prefetch=prefetch)))
    assert next(orders) == [ordered]


def test_long_orders_and_long_answers_do_not_block_each_other():
    loader = DataLoader(range(400_000), 100_000, batchify_fn=list, num_workers=1, prefetch=4)
    assert [batch[-1] for batch in loader] == [99_999, 199_999, 299_999, 399_999]


def _threaded_kernels(index):
    ones = mx.nd.ones((4, 16, 64, 64))
    features = mx.nd.Convolution(ones, mx.nd.ones((16, 16, 3, 3)), kernel=(3, 3), num_filter=16, no_bias=True)
    gamma, beta, mean, variance = (mx.nd.full(16, value) for value in (1, index, 144, 1))
    normalized = mx.nd.BatchNorm(features, gamma, beta, mean, variance, eps=1)
    pooled = mx.nd.Pooling(normalized, kernel=(2, 2), pool_type="max")
    product = mx.nd.dot(mx.nd.ones((256, 256)), mx.nd.ones((256, 256)))
    return pooled.mean() + product.max() + mx.image.imresize(mx.nd.ones((600, 600, 3)), 900, 900).mean()


def test_workers_compute_after_the_parent_has_used_its_threads():
    _threaded_kernels(0)
    loader = DataLoader(Computed(_threaded_kernels, 2), 1, num_workers=2, timeout=60)
    np.testing.assert_allclose(values(loader).ravel(), [257, 258], rtol=1e-5)


def test_so_do_the_processes_that_other_libraries_fork():
    _threaded_kernels(0)
    with multiprocessing.Pool(1) as pool:
        assert pool.apply_async(_threaded_kernels, (1,)).get(60).asscalar() == pytest.approx(258, 1e-5)


def test_a_pool_that_another_library_made_is_seeded_and_watched():
    def one_pass(function):
        with multiprocessing.Pool(2, dataloader._worker_initializer, [Computed(function)]) as pool:
            orders = [[index] for index in range(6)]
            return values(dataloader._MultiWorkerIter(pool, dataloader.default_mp_batchify_fn, orders, prefetch=4))

    assert len(np.unique(one_pass(samples.draws))) == 6 * 3
    with pytest.raises(RuntimeError, match="killed by signal 9"):
        one_pass(functools.partial(samples.fail, "killed"))


@pytest.mark.parametrize("thread_pool", [False, True])
def test_workers_share_a_record_file_with_their_parent(tmp_path, thread_pool):
    records = [bytes([index]) * (1 + 37 * index) for index in range(200)]
    with mx.recordio.MXIndexedRecordIO(tmp_path / "a.idx", tmp_path / "a.rec", "w") as writer:
        for index, record in enumerate(records):
            writer.write_idx(3 * index + 1, record)
    dataset = RecordFileDataset(tmp_path / "a.rec")
    assert dataset[7] == records[7]
    loader = DataLoader(dataset, 5, batchify_fn=list, num_workers=3, thread_pool=thread_pool)
    for position, batch in enumerate(loader):
        assert batch == records[5 * position : 5 * position + 5]
        assert dataset[-position] == records[-position]


def test_spawned_workers_have_the_data_settings_and_draws_of_forked_ones(start_method, tmp_path):
    pictures = [picture(seed, 100, 120) for seed in range(4)]
    images = vision.ImageRecordDataset(write_records(tmp_path / "a", range(4), pictures))
    transform = vision.transforms.Compose([vision.transforms.ToTensor(), vision.transforms.Normalize(0.5, 2)])
    transform[0].hybridize()
    dataset = ArrayDataset(images.transform_first(transform), Computed(samples.draws, 4), Computed(samples.gpus, 4))
    dataset[0]
    expected, drawn = (np.stack(pictures)[..., ::-1].transpose(0, 3, 1, 2) / 255 - 0.5) / 2, []
    for method in "spawn", "fork":
        start_method(method)
        mx.random.seed(1)
        with settings.Change(gpu_as="cpu"):
            [[pixels, labels], numbers, gpus] = next(iter(DataLoader(dataset, 4, num_workers=1)))
        assert gpus.min() == 1
        np.testing.assert_allclose(pixels.asnumpy(), expected, atol=1e-6)
        assert labels.asnumpy().tolist() == [0, 1, 2, 3]
        drawn.append(numbers.asnumpy())
    np.testing.assert_array_equal(*drawn)


def test_what_cannot_reach_a_spawned_worker_is_named(start_method):
    start_method("spawn")
    with pytest.raises(TypeError, match=r"(?s)started by 'spawn'.*lambda.*thread_pool=True"):
        DataLoader(Computed(lambda index: index), 1, num_workers=1)


@on_linux
@pytest.mark.parametrize("before", ["", "multiprocessing.Lock()"], ids=["at once", "after a lock fixed the default"])
def test_a_script_with_lambdas_and_no_main_guard_runs(before, tmp_path):
    (script := tmp_path / "script.py").write_text(f"""
import multiprocessing
from mxnet.gluon.data import DataLoader, SimpleDataset
{before}
squares = SimpleDataset(range(4)).transform(lambda x: x * x)
print(*DataLoader(squares, 2, batchify_fn=lambda samples: sum(samples), num_workers=2))
""")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.stderr) == ("1 13\n", "")


@pytest.mark.parametrize(
    ("system", "default", "chosen", "expected"),
    [
        ("linux", "forkserver", None, "fork"),
        ("linux", "forkserver", "forkserver", "fork"),
        ("linux", "forkserver", "spawn", "spawn"),
        ("linux", "fork", "forkserver", "forkserver"),
        ("darwin", "spawn", None, "spawn"),
        ("darwin", "spawn", "fork", "fork"),
    ],
)
def test_the_start_method(system, default, chosen, expected, start_method, monkeypatch):
    start_method(chosen)
    monkeypatch.setattr(multiprocessing, "get_all_start_methods", lambda: [default])
    monkeypatch.setattr(pool, "sys", SimpleNamespace(platform=system))
    assert pool._start_method() == expected
    assert multiprocessing.get_start_method(allow_none=True) == chosen  # the program may still choose


def test_workers_end_with_a_parent_that_is_killed():
    script = """
import multiprocessing, os, signal
from mxnet.gluon.data import DataLoader
multiprocessing.set_start_method("fork")
loaders = [DataLoader(range(100), 1, num_workers=2) for _ in range(2)]
passes = [iter(loader) for loader in loaders]
print(*(next(each).asscalar() for each in passes), flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""
    # The workers inherit the output, which therefore ends only when the last of them has.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (done.returncode, done.stdout, done.stderr) == (-signal.SIGKILL, b"0 0\n", b"")


def test_pinned_batches_go_to_a_gpu(gpu):
    loader = DataLoader(Computed(samples.large), 3, num_workers=1, pin_memory=True)
    sums = [images.as_in_context(gpu).sum() for images, _ in loader]
    assert [(each.context, each.asscalar()) for each in sums] == [(gpu, 3 * 40_000), (gpu, 12 * 40_000)]


@pytest.mark.parametrize(
    ("dataset", "error", "message"),
    [
        ([np.ones(1), np.ones(2)], ValueError, "must have one shape"),
        ([(1, 2), (3,)], ValueError, "as many parts"),
        (["a", "b"], TypeError, "got str. Pass a batchify_fn"),
    ],
)
def test_samples_that_make_no_batch_are_refused(dataset, error, message):
    with pytest.raises(error, match=message):
        list(DataLoader(dataset, 2))
