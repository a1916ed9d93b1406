"""Several processes reach what one does. One launch runs many jobs, because starting takes longer than they do."""

import functools
import re
import shutil

import numpy as np
import pytest

from tests.mxnet._core.distributed import training
from tests.mxnet._core.distributed.launching import job, results, run_workers

WHOLE_BATCH = ["eager", "hybrid", "update_on_each_copy", "torch_kernels", "summary_on_worker_0"]
ONE_EACH = ["one_sample_each", "one_sample_each_hybrid"]
FOR_BOTH = [*WHOLE_BATCH, *ONE_EACH, "key_value_calls", "sparse_key_value_calls", "several_buckets"]
FOR_TWO = [
    "threads_in_each_worker",
    "collectives",
    "empty_shard",
    "used_on_one_worker",
    "own_batch_sizes",
    "set_on_worker_0",
    "noisy_optimizer",
    "overflow_on_one_worker",
    "module",
    "sparse_traffic",
    "sparse_module",
    "sparse_trainer",
    "sparse_training",
    "mismatches",
] + ["listeners"] * bool(shutil.which("ss"))


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    folders = {count: tmp_path_factory.mktemp("workers") for count in (2, 3)}
    run_workers(2, *job(folders[2], *FOR_BOTH, *FOR_TWO))
    run_workers(3, *job(folders[3], *FOR_BOTH))
    return lambda name, count=2: results(folders[count], name, count)


@functools.cache
def in_one_process(samples):
    return training.train(training.build(), [samples])


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("name", WHOLE_BATCH + ONE_EACH)
def test_shards_reach_the_weights_and_statistics_of_one_process(result, name, count):
    first, *others = result(name, count)
    samples = count if name in ONE_EACH else 12
    # Normalizing two values is ill-conditioned: there float32 in one process is itself 1e-4 from float64.
    training.assert_same_state(first, in_one_process(samples), tolerance=5e-4 if samples == 2 else 1e-4)
    for other in others:
        training.assert_same_state(other, first, tolerance=0)


def test_threads_inside_workers(result):
    for state in result("threads_in_each_worker"):
        training.assert_same_state(state, in_one_process(12))


def test_one_collective_per_layer_and_direction_and_one_sum_per_step(result):
    counts = result("collectives")[0]
    assert counts["forward"] == counts["backward"] == {"all_gather": 3}
    assert counts["step"] == {"all_gather": 3, "all_reduce": 1}


def test_a_worker_without_samples_takes_part(result):
    assert result("empty_shard") == [([-1, 1], 4), ([], 4)]


@pytest.mark.parametrize("count", [2, 3])
def test_key_value_calls(result, count):
    total = sum(range(1, count + 1))
    for rank, values in enumerate(result("key_value_calls", count)):
        expected = {"rank": rank, "workers": count, "init": 10, "push": 2 * total, "pushpull": total, "broadcast": 7}
        expected |= {"pushed": rank + 1, "optimizer": 10 - 0.5 * total}
        each = {"float16": 1001, "int64": 2**60, "float64": 1 + 2**-40, "uint8": 3}
        expected |= {dtype: np.array([value * count], dtype) for dtype, value in each.items()}
        for name, value in expected.items():
            np.testing.assert_array_equal(values[name], value, err_msg=name, strict=name in each)


@pytest.mark.parametrize("count", [2, 3])
def test_key_value_calls_with_row_sparse_arrays(result, count):
    everyone = result("sparse_key_value_calls", count)
    for rank, values in enumerate(everyone):
        expected = {
            "init": {1: 5, 2: 5},
            "own rows": {row: 0.1 * (row + 1) for row in range(count)} | {5: 0.1 * sum(range(count + 1))},
            "none on one": {3: count - 1},
            "none on any": {},
            "optimizer": {rank: 9, 5: 10},
        }
        for name, rows in expected.items():
            indices, dense = values[name]
            assert indices == list(rows), name
            np.testing.assert_allclose(dense, [[rows.get(row, 0)] * 3 for row in range(6)], rtol=1e-6, err_msg=name)
        np.testing.assert_array_equal(values["own rows"][1], everyone[0]["own rows"][1])
        assert "has key 0 as float32 (6, 3), where worker 1 has key 0 as row_sparse float32 (6, 3)" in values["mixed"]


def test_a_module_with_a_row_sparse_table(result):
    expected = np.ones(1_000)
    expected[1:4] -= 0.25 / 2 * np.array([2, 2 + 2, 2])
    expected[1:3] -= 0.25 / 2 * expected[1:3].sum()
    for weight, sent in result("sparse_module"):
        np.testing.assert_array_equal(weight, expected)
        assert [(each["broadcast"], each["all_reduce"]) for each in sent] == [(4 * (4 + 8), 0), (2 * (4 + 8), 0)]


def test_a_trainer_with_sparse_embeddings(result):
    for outcomes in result("sparse_trainer"):
        for weights, sent in outcomes:
            assert weights == [1, 0.5, 0, 0.5, 1]
            assert (sent["broadcast"], sent["all_reduce"]) == (4 * (3 * 4 + 8), 0)


def test_only_the_touched_rows_travel(result):
    for small, large in result("sparse_traffic"):
        assert small == large
        assert large["broadcast"] == (2 + 6) * (3 * 4 + 8)  # each row's three numbers, and its index
        assert large["all_reduce"] == 0


def test_a_trainer_sends_and_updates_only_the_rows_that_were_looked_up(result):
    for layers in result("sparse_training"):
        assert [weights for weights, _ in layers] == [[0.5, 0.5, 0.25, 0.5, 1]] * 3
        assert all(0 < traffic["all_reduce"] + traffic["broadcast"] < 100 for _, traffic in layers)


@pytest.mark.parametrize("count", [2, 3])
def test_arrays_in_several_buckets(result, count):
    for arrays in result("several_buckets", count):
        expected = [[key * count + sum(range(count))] * (5 * key + 1) for key in range(9)]
        assert [array.tolist() for array in arrays] == expected


def test_a_parameter_that_one_worker_uses_is_updated_on_all(result):
    assert result("used_on_one_worker") == [[[-2, -4, 0]] * 2] * 2


def test_workers_that_pass_their_own_batch_sizes_stay_together(result):
    for weight, (warning,) in result("own_batch_sizes"):
        assert weight.tolist() == [-2 / 4] * 2
        assert "all use worker 0's" in warning


def test_a_value_set_on_worker_0_reaches_all(result):
    np.testing.assert_array_equal(result("set_on_worker_0"), 48)


def test_an_optimizer_that_adds_noise_keeps_the_workers_equal(result):
    first, second = result("noisy_optimizer")
    assert first.all()
    np.testing.assert_array_equal(first, second)


def test_an_overflow_on_one_worker_skips_the_step_on_all(result):
    np.testing.assert_array_equal(result("overflow_on_one_worker"), -2)


def test_module(result):
    x = np.arange(8.0).reshape(4, 2)
    expected = 1 - 0.01 * (x.sum(1) - x[:, 0]) @ x / 4
    np.testing.assert_allclose(result("module"), [[expected]] * 2, rtol=1e-6)


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ("widths", r"starting a Trainer.*dense\d+_bias.*\(3,\) on worker 0, but \(4,\) on worker 1.*same model"),
        ("deferred widths", r"starting a Trainer.*\(3,\) on worker 0, but \(4,\) on worker 1"),
        ("depths", r"starting a Trainer: worker 0 has nothing, where worker 1 has parameter 'dense"),
        ("channels", r"SyncBatchNorm's forward pass: worker 0 has 2 channels, where worker 1 has 502 channels"),
        ("keys", r"worker 0 has key 0 as float32 \(2,\), where worker 1 has key 1"),
        ("calls", r"worker 0 is initializing keys, but worker 1 is waiting at a barrier"),
        ("rates", r"worker 0 has learning rate 1, where worker 1 has learning rate 2"),
    ],
)
def test_workers_that_differ_all_get_an_error(result, case, message):
    for errors in result("mismatches"):
        assert re.search(message, errors[case])


@pytest.mark.skipif("listeners" not in FOR_TWO, reason="there is no ss command")
def test_one_machine_listens_on_loopback_only(result):
    addresses = [address for own in result("listeners") for address in own]
    assert {address.rpartition(":")[0] for address in addresses} == {"127.0.0.1"}
