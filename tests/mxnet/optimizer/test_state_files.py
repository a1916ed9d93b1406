"""Saved optimizer states load as data, and name nothing that MXNet 1.9.1's NumPy lacks."""

import fractions
import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mxnet as mx
import regluon
from mxnet.optimizer import state_file

NUMPY_VALUES = {0: np.float32(0.1), 1: np.int64(3), 2: np.arange(6.0).reshape(2, 3).T, 3: np.bool_(True)}


class OwnSchedule(mx.lr_scheduler.LRScheduler):
    def __call__(self, num_update):
        return 0.125


def restored(contents):
    updater = mx.optimizer.get_updater(mx.optimizer.SGD())
    updater.set_states(contents)
    return updater


def saved(states, optimizer=None):
    updater = mx.optimizer.get_updater(optimizer or mx.optimizer.SGD())
    updater.states = states
    return updater.get_states(dump_optimizer=optimizer is not None)


@pytest.mark.parametrize("dumps", [saved, pickle.dumps])
def test_numpy_values_come_back(dumps):
    states = restored(dumps(NUMPY_VALUES)).states
    for key, value in NUMPY_VALUES.items():
        np.testing.assert_array_equal(states[key], value, strict=True)


@pytest.mark.parametrize("protocol", [4, 5])
@pytest.mark.parametrize("axes", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_every_layout_comes_back_from_each_default_protocol(protocol, axes):
    values = np.arange(24.0).reshape(2, 3, 4).transpose(axes)
    np.testing.assert_array_equal(restored(pickle.dumps({0: values}, protocol)).states[0], values, strict=True)


def test_no_private_module_of_numpy_is_named():
    assert b"core" in pickle.dumps(NUMPY_VALUES)
    assert b"core" not in saved(NUMPY_VALUES)


def test_a_programs_own_schedule_loads():
    assert restored(saved({}, mx.optimizer.SGD(lr_scheduler=OwnSchedule()))).optimizer.learning_rate == 0.125


def test_a_function_is_refused_by_name_and_not_run(tmp_path):
    class OpensAFile:
        def __reduce__(self):
            return open, (str(tmp_path / "opened"), "w")

    with pytest.raises(mx.MXNetError, match=r"refer to _?io\.open.*trust_pickles"):
        restored(pickle.dumps({0: OpensAFile()}))
    assert not (tmp_path / "opened").exists()


def test_other_classes_load_only_with_the_setting():
    contents = saved({0: fractions.Fraction(1, 3)})
    with pytest.raises(mx.MXNetError, match=r"fractions\.Fraction"):
        restored(contents)
    with regluon.settings(trust_pickles=True):
        assert restored(contents).states == {0: fractions.Fraction(1, 3)}


@pytest.mark.parametrize("contents", [b"", b"text", pickle.dumps([1]), pickle.dumps({0: np.array([None])})])
def test_other_data_is_refused(contents):
    with pytest.raises(mx.MXNetError, match="Expected optimizer states"):
        restored(contents)


def test_every_truncation_is_refused():
    contents = saved({0: mx.nd.ones(2)}, mx.optimizer.Adam())
    for length in range(0, len(contents), 13):
        with pytest.raises(mx.MXNetError):
            restored(contents[:length])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS"),
        (b"<html>404</html>", "HTML"),
        (b"", "empty"),
        (b"\x80\x04}r\xff\xff\xff\x7f.", "claims a size"),
        (b"\x80\x04\x8e" + (2**40).to_bytes(8, "little") + b".", "damaged"),
    ],
)
def test_bad_files_are_named_without_a_large_allocation(content, cause, tmp_path):
    (path := tmp_path / "trainer.states").write_bytes(content)
    tracemalloc.start()
    try:
        with pytest.raises(mx.MXNetError, match=f"trainer.states.*{cause}"):
            state_file.load(path)
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


@settings(max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 255)), min_size=1, max_size=3))
def test_a_changed_file_loads_or_gives_an_mxnet_error(changes):
    contents = bytearray(saved({0: (mx.nd.ones(2), mx.nd.ones(2))}, mx.optimizer.Adam()))
    for position, value in changes:
        contents[position % len(contents)] = value
    try:
        states, _ = state_file.loads(bytes(contents))
    except mx.MXNetError as error:
        assert str(error)
    else:
        assert isinstance(states, dict)


def test_a_damaged_schedule_is_named(tmp_path):
    schedule = mx.lr_scheduler.FactorScheduler(2, 0.5)
    updater = mx.optimizer.get_updater(mx.optimizer.SGD(lr_scheduler=schedule))
    del schedule.warmup_steps
    (tmp_path / "a.states").write_bytes(updater.get_states(dump_optimizer=True))
    with pytest.raises(mx.MXNetError, match=r"a\.states.*lr_scheduler"):
        state_file.load(tmp_path / "a.states")
