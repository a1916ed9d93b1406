import copy
import pickle

import numpy as np
import pytest

import mxnet as mx
from mxnet.gluon import Constant, Parameter, ParameterDict


def ones(ctx=None, **options):
    param = Parameter("w", shape=(2,), **options)
    param.initialize(mx.init.One(), ctx=ctx)
    return param


def backward_of(param, factor):
    with mx.autograd.record():
        loss = param.data() * factor
    loss.backward()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda param: pickle.loads(pickle.dumps(param))])
def test_a_copy_has_gradients_of_its_own(clone):
    original = ones(mx.cpu(1))
    other = clone(original)
    backward_of(other, 3)
    assert other.grad(mx.cpu(1)).asnumpy().tolist() == [3, 3]
    assert original.grad().asnumpy().tolist() == [0, 0]


def test_freezing_and_thawing():
    param = ones()
    param.grad_req = "null"
    with pytest.raises(mx.MXNetError):
        backward_of(param, 2)
    param.grad_req = "add"
    backward_of(param, 2)
    backward_of(param, 3)
    assert param.grad().asnumpy().tolist() == [5, 5]


def test_moving_to_a_gpu_keeps_value_and_gradient(gpu):
    param = ones()
    param.reset_ctx(gpu)
    backward_of(param, 2)
    assert (param.data().context, param.grad().context) == (gpu, gpu)
    assert param.grad().asnumpy().tolist() == [2, 2]
    with pytest.raises(RuntimeError, match=r"'w' was not initialized on context cpu\(0\)"):
        param.data(mx.cpu())


@pytest.mark.parametrize("dtype, value", [("float16", 60000), ("int8", 100), ("float32", 0.1)])
def test_equal_copies_are_saved_exactly(dtype, value):
    param = ones([mx.cpu(i) for i in range(3)], dtype=dtype, grad_req="null")
    param.set_data(np.full(2, value, dtype))
    np.testing.assert_array_equal(param._reduce().asnumpy(), np.full(2, value, dtype), strict=True)


def test_a_value_set_while_deferred_is_copied_and_cast():
    param = Parameter("w", shape=(0,), dtype="float64", allow_deferred_init=True)
    param.initialize()
    value = mx.nd.array([1, 2])
    param.set_data(value)
    value[:] = 0
    param._finish_deferred_init()
    np.testing.assert_array_equal(param.data().asnumpy(), np.array([1.0, 2.0]), strict=True)


@pytest.mark.parametrize(
    "mistake",
    [
        lambda param: param.cast("float17"),
        lambda param: param.reset_ctx([]),
        lambda param: param.initialize(ctx="gpu", force_reinit=True),
        lambda param: param.set_data([5, 5]),
    ],
)
def test_a_refused_change_loses_nothing(mistake):
    param = ones()
    with pytest.raises(TypeError):
        mistake(param)
    assert (param.dtype, param.data().asnumpy().tolist()) == (np.float32, [1, 1])


def test_a_second_initialize_needs_force():
    param = ones()
    with pytest.warns(UserWarning, match="force_reinit"):
        param.initialize(mx.init.Zero())
    assert param.data().asnumpy().tolist() == [1, 1]
    param.initialize(mx.init.Zero(), force_reinit=True)
    assert param.data().asnumpy().tolist() == [0, 0]


def test_mixed_initializer_chooses_by_name():
    params = ParameterDict()
    for name, init in [("a_weight", None), ("b_weight", None), ("c_weight", "ones")]:
        params.get(name, shape=1, init=init)
    params.initialize(mx.init.Mixed(["a_", ".*"], [mx.init.Constant(2), mx.init.Constant(3)]))
    assert [param.data().asscalar() for param in params.values()] == [2, 3, 1]


def test_constant_stays_untrained():
    constant = Constant("c", [[1, 2]])
    with pytest.warns(UserWarning, match="never trained"):
        constant.grad_req = "write"
    constant.initialize()
    assert (constant.grad_req, constant.data().asnumpy().tolist()) == ("null", [[1, 2]])


def test_a_constant_is_shared_only_with_the_same_value():
    params = ParameterDict()
    assert params.get_constant("c", [1, 2]) is params.get_constant("c", np.array([1, 2]))
    with pytest.raises(AssertionError, match="another value"):
        params.get_constant("c", [1, 3])
