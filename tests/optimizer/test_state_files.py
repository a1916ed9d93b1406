"""Saved optimizer states load as data, and name nothing that MXNet 1.9.1's NumPy lacks."""

import fractions
import pickle

import numpy as np
import pytest

import mxnet as mx
import regluon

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
