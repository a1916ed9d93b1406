"""Compiling and running graphs."""

import traceback

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet import autograd, nd, sym


def test_a_chain_of_ten_thousand_nodes():
    value = sym.var("x")
    for _ in range(10_000):
        value = value + 1
    x = nd.array([0.5])
    x.attach_grad()
    with autograd.record():
        y = nd.CachedOp(sym.load_json(value.tojson()))(x)
    y.backward()
    assert (y.asscalar(), x.grad.asscalar()) == (10_000.5, 1)


def test_one_program_serves_many_shapes_and_caches_stay_bounded():
    compiled = nd.CachedOp(sym.var("x").exp())
    for size in range(1, 101):
        assert compiled(nd.zeros(size)).asnumpy().tolist() == [1] * size
    assert len(compiled._graph._programs) == 1
    assert len(compiled._graph._by_inputs) <= 64


def test_an_open_shape_follows_each_input():
    compiled = nd.CachedOp(sym.ones((0, 2)) + sym.var("x"))
    for rows in [*range(1, 30), 1]:
        np.testing.assert_array_equal(compiled(nd.ones((rows, 2))).asnumpy(), np.full((rows, 2), 2))
    assert len(compiled._graph._programs) <= 16
    with pytest.raises(mx.MXNetError, match="incomplete"):
        nd.CachedOp(sym.ones((0, 2)))()


def test_only_an_input_that_is_passed_through_shares_memory():
    a = sym.var("a")
    doubled = a * 2
    x = nd.array([[1, 2]])
    outputs = nd.CachedOp(sym.Group([a, a.reshape((2,)), doubled, doubled, doubled.reshape((2,)), a * 2]))(x)
    for index, output in enumerate(outputs):
        output[:] = index
    assert [output.asnumpy().ravel().tolist() for output in outputs] == [[index] * 2 for index in range(6)]
    assert x.asnumpy().tolist() == [[0, 0]]


def test_random_numbers_come_in_the_eager_order():
    def compute(F, x):
        first, second = F.random.uniform_like(x), F.random.uniform_like(x)
        return second - 2 * first

    x = nd.zeros(4)
    mx.random.seed(1)
    eager = compute(nd, x)
    mx.random.seed(1)
    np.testing.assert_array_equal(nd.CachedOp(compute(sym, sym.var("x")))(x).asnumpy(), eager.asnumpy())


def test_gradients_pass_through_integers():
    x = nd.array([1.5, 2.5])
    x.attach_grad()
    with autograd.record():
        y = nd.CachedOp((sym.var("x").astype("int32") * 3).astype("float32"))(x)
    y.backward()
    assert (y.asnumpy().tolist(), x.grad.asnumpy().tolist()) == ([3, 6], [3, 3])


def test_repeats_are_merged_unless_switched_off():
    a = sym.var("a")
    compiled, x = nd.CachedOp(a.exp() + a.exp()), nd.array([0, 1])
    for disabled, calls in (([], 1), (["merge_repeats"], 2), ("all", 2)):
        with regluon.settings(disable_passes=disabled):
            np.testing.assert_allclose(compiled(x).asnumpy(), [2, 2 * np.e], rtol=1e-6)
        assert compiled.explain().count("op_exp(") == calls
    with regluon.settings(disable_passes=["typo"]), pytest.raises(ValueError, match=r"typo.*merge_repeats"):
        compiled(x)


def test_a_models_text_stays_text():
    name = 'x"\n    raise SystemExit  # \\'
    compiled = nd.CachedOp(sym.exp(sym.var(name), name=name))
    assert compiled(nd.zeros(1)).asscalar() == 1


def test_a_failure_at_run_time_names_its_node_and_line():
    compiled = nd.CachedOp(sym.take(sym.var("a"), sym.var("i"), mode="raise", name="lookup"))
    with pytest.raises(mx.MXNetError, match="take 'lookup'") as caught:
        compiled(nd.ones(2), nd.array([5]))
    assert "op_take(x0, x1" in "".join(traceback.format_exception(caught.value))


def test_inputs_after_a_shape_that_depends_on_values_are_checked():
    kept = sym.contrib.boolean_mask(sym.var("a"), sym.var("mask"))
    compiled = nd.CachedOp(sym.elemwise_add(kept, sym.exp(sym.contrib.boolean_mask(sym.var("b"), sym.var("other")))))
    ones, zeros = nd.ones(2), nd.zeros(2)
    assert compiled(ones, ones, zeros, ones).asnumpy().tolist() == [2, 2]
    with pytest.raises(mx.MXNetError, match=r"must have shape \(2,\), got \(1,\)"):
        compiled(ones, ones, zeros, nd.array([1, 0]))


def test_mixed_devices_are_refused(gpu):
    with pytest.raises(mx.MXNetError, match=r"gpu\(0\) and cpu\(0\).*as_in_context"):
        nd.CachedOp(sym.var("a") + sym.var("b"))(nd.ones(2, ctx=gpu), nd.ones(2))
