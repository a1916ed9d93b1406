"""Buckets take turns with the memory for activations."""

import gc
import weakref

import pytest

import mxnet as mx


def of_length(length):
    return mx.io.DataBatch([mx.nd.ones((2, length))], bucket_key=length, provide_data=[("data", (2, length))])


@pytest.fixture
def module():
    scaled = mx.sym.broadcast_mul(mx.sym.var("data"), mx.sym.var("scale_weight", shape=(1, 1)))
    module = mx.mod.BucketingModule(lambda length: (mx.sym.make_loss(scaled), ["data"], None), 4)
    module.bind(of_length(4).provide_data)
    module.init_params()
    module.forward(of_length(4))
    return module


def test_only_the_current_bucket_holds_its_activations(module):
    recorded = weakref.ref(module._curr_module._exec_group.execs[0]._heads[0]._g)
    module.forward(of_length(3))
    gc.collect()
    assert recorded() is None


def test_preparing_the_next_bucket_leaves_the_pass_whole(module):
    module.prepare(of_length(3))
    module.backward()
    assert module._curr_module._exec_group.grad_arrays[0][0].asscalar() == 2 * 4


def test_backward_after_another_bucket_is_refused(module):
    module.forward(of_length(3))
    module.switch_bucket(4, None)
    with pytest.raises(mx.MXNetError, match="Another bucket"):
        module.backward()
    module.forward_backward(of_length(4))
    assert module._curr_module._exec_group.grad_arrays[0][0].asscalar() == 2 * 4
