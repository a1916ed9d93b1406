"""Which NumPy arrays from_numpy shares, and which it copies."""

import gc
import weakref

import numpy as np
import pytest

import mxnet as mx

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize(
    "make",
    [lambda: np.zeros(4), lambda: np.zeros(6, "int32")[2:], lambda: np.frombuffer(bytearray(16), "float32")],
    ids=["owner", "view", "buffer"],
)
def test_an_array_and_its_views_are_shared_again(make):
    values = make()
    first, second, tail = mx.nd.from_numpy(values), mx.nd.from_numpy(values), mx.nd.from_numpy(values[2:])
    first[0], second[1], tail[0] = 1, 2, 3
    assert values.tolist() == first.asnumpy().tolist() == second.asnumpy().tolist() == [1, 2, 3, 0]
    assert not values.flags.writeable


def test_the_memory_lives_as_long_as_its_last_user():
    values = np.ones(3)
    mx.nd.from_numpy(values)
    second, alive = mx.nd.from_numpy(values), weakref.ref(values)
    del values
    gc.collect()
    assert alive() is not None
    del second
    gc.collect()
    assert alive() is None


def test_a_write_between_two_sharers_reads_the_old_values():
    values = np.arange(100.0)
    first, second = mx.nd.from_numpy(values), mx.nd.from_numpy(values)
    first[1:] = second[:-1]
    assert values.tolist() == [0, *range(99)]


def test_memory_that_is_read_only_for_another_reason_is_copied(tmp_path):
    protected = np.zeros(2)
    protected.flags.writeable = False
    np.save(tmp_path / "zeros.npy", protected)
    for values in protected, np.frombuffer(bytes(16)), np.load(tmp_path / "zeros.npy", mmap_mode="r"):
        for _ in range(2):
            array = mx.nd.from_numpy(values)
            array += 1
            assert array.asnumpy().tolist() == [1, 1] and values.tolist() == [0, 0]
