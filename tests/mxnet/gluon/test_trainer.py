"""Resuming, moving between contexts, and the Trainer's errors. ``tests/oracle/programs/trainer.py`` has the rest."""

import numpy as np
import pytest

import mxnet as mx

OPTIMIZERS = {name for name in mx.optimizer.Optimizer.opt_registry if not name.startswith("_")}

ONE, OTHER, TWO = [mx.cpu(0)], [mx.cpu(1)], [mx.cpu(0), mx.cpu(1)]
START = np.array([[1.0, -2.0], [3.0, 0.5]])


def start(name, contexts, values=START, **options):
    weight = mx.gluon.Parameter("weight", shape=values.shape)
    weight.initialize(mx.init.Constant(values), ctx=contexts)
    schedule = mx.lr_scheduler.FactorScheduler(2, 0.5, base_lr=0.1)
    arguments = {"learning_rate": 0.1, "lr_scheduler": schedule}
    arguments |= {"momentum": 0.9} if name in ("sgd", "nag", "lars", "dcasgd") else {}
    arguments |= {"batch_scale": 2} if name == "lbsgd" else {}
    return weight, mx.gluon.Trainer([weight], name, arguments, **options)


def backward(copies):
    with mx.autograd.record():
        losses = [copy * copy for copy in copies]
    mx.autograd.backward(losses)


def train(weight, trainer, steps):
    for _ in range(steps):
        backward(weight.list_data())
        trainer.step(len(weight.list_ctx()))
    first, *others = (copy.asnumpy() for copy in weight.list_data())
    assert all(np.array_equal(first, other) for other in others)
    return first


def resumed(name, path, before, after, **options):
    weight, trainer = start(name, before, **options)
    halfway = train(weight, trainer, 3)
    trainer.save_states(path)
    weight, trainer = start("sgd", after, halfway, **options)
    trainer.load_states(path)
    return train(weight, trainer, 3)


@pytest.mark.parametrize("name", sorted(OPTIMIZERS - {"sgld"}))
def test_resumed_training_equals_unbroken_training(name, tmp_path):
    np.testing.assert_array_equal(resumed(name, tmp_path / "states", ONE, ONE), train(*start(name, ONE), 6))


@pytest.mark.parametrize("update_on_kvstore", [True, False])
@pytest.mark.parametrize(("before", "after"), [(ONE, OTHER), (OTHER, ONE), (ONE, TWO), (TWO, OTHER), (TWO, TWO)])
def test_resuming_on_other_contexts(before, after, update_on_kvstore, tmp_path):
    result = resumed("adam", tmp_path / "states", before, after, update_on_kvstore=update_on_kvstore)
    np.testing.assert_allclose(result, train(*start("adam", ONE), 6), rtol=1e-6)


@pytest.mark.parametrize("update_on_kvstore", [True, False])
def test_a_cpu_and_a_gpu_of_one_number(update_on_kvstore, gpu, tmp_path):
    result = resumed("adam", tmp_path / "states", [gpu], [mx.cpu(0), gpu], update_on_kvstore=update_on_kvstore)
    np.testing.assert_allclose(result, train(*start("adam", ONE), 6), rtol=1e-5)


def test_training_follows_reset_ctx(gpu):
    weight, trainer = start("adam", OTHER)
    train(weight, trainer, 3)
    weight.reset_ctx([gpu])
    np.testing.assert_allclose(train(weight, trainer, 3), train(*start("adam", ONE), 6), rtol=1e-5)


def test_a_context_without_data_adds_no_old_gradient():
    weight, trainer = start("ccsgd", TWO)
    first = train(weight, trainer, 1)
    backward(weight.list_data()[1:])
    trainer.step(1)
    for copy in weight.list_data():
        np.testing.assert_allclose(copy.asnumpy(), first - 0.1 * 2 * first, rtol=1e-6)
    with pytest.raises(UserWarning, match=r"`weight` on context cpu.*ignore_stale_grad=True"):
        trainer.step(1)


def test_step_inside_record():
    weight, trainer = start("adagrad", ONE)
    with mx.autograd.record():
        inside = train(weight, trainer, 2)
    np.testing.assert_array_equal(inside, train(*start("adagrad", ONE), 2))


def test_a_failed_save_or_load_loses_nothing(tmp_path):
    path, junk = tmp_path / "states", tmp_path / "junk"
    weight, trainer = start("adam", ONE)
    train(weight, trainer, 3)
    trainer.save_states(path)
    contents = path.read_bytes()
    trainer.optimizer.note = (each for each in ())
    with pytest.raises(TypeError, match="pickle"):
        trainer.save_states(path)
    assert path.read_bytes() == contents
    junk.write_bytes(contents[:-20])
    with pytest.raises(mx.MXNetError, match=r"Cannot load .*junk.*damaged"):
        trainer.load_states(junk)
    np.testing.assert_array_equal(train(weight, trainer, 3), train(*start("adam", ONE), 6))


@pytest.mark.parametrize("name", ["sgd", "adam", "adagrad", "adadelta"])
def test_states_of_another_model_are_refused(name, tmp_path):
    weight, trainer = start(name, ONE)
    train(weight, trainer, 1)
    trainer.save_states(tmp_path / "states")
    weight, trainer = start(name, ONE, START[:1])
    trainer.load_states(tmp_path / "states")
    with pytest.raises(mx.MXNetError, match=r"\(1, 2\)"):
        train(weight, trainer, 1)
    np.testing.assert_array_equal(weight.data().asnumpy(), START[:1])


def test_refusals():
    with pytest.raises(NotImplementedError, match=r"dist_async.*no servers.*dist_sync"):
        start("sgd", ONE, kvstore="dist_async")
    with pytest.raises(ZeroDivisionError, match="batch_size"):
        start("sgd", ONE)[1].step(0)
