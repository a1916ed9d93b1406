"""Training after ``amp.init``: types, values and loss scaling."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import autograd, gluon, nd, sym
from mxnet.contrib import amp
from tests.mxnet.contrib.amp import small_net
from tests.mxnet.contrib.amp.small_net import LABELS, ROUNDING, X, assert_within, type_of, wide


def check_a_step(target, hybridized, ctx):
    amp.init(target)
    net, criterion = small_net.build(ctx), gluon.loss.SoftmaxCrossEntropyLoss()
    net.hybridize(hybridized)
    criterion.hybridize(hybridized)
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 1})
    amp.init_trainer(trainer)
    before = small_net.values_of(net)
    with autograd.record():
        scores = net(nd.array(X, ctx))
        loss = criterion(scores, nd.array(LABELS, ctx))
        with amp.scale_loss(loss / 64, trainer) as scaled:
            scaled.backward()
    trainer.step(1 / 64)

    assert (type_of(scores), type_of(loss)) == (target, "float32")
    assert {type_of(param.data()) for param in net.collect_params().values()} == {"float32"}
    after, (expected, mean, variance) = small_net.values_of(net), small_net.scores(before, True)
    assert_within(wide(scores), expected, 4 * ROUNDING[target])
    for index, statistic in ((3, mean), (4, variance)):
        assert_within(after[index] - 0.9 * before[index], 0.1 * statistic, 2 * ROUNDING[target])
    for index in (0, 1, 2, 5, 6):
        assert_within(before[index] - after[index], small_net.gradient(before, index), 8 * ROUNDING[target])


@pytest.mark.parametrize("hybridized", [False, True])
def test_a_step(target, hybridized):
    check_a_step(target, hybridized, mx.cpu())


@pytest.mark.parametrize("hybridized", [False, True])
def test_a_step_on_a_gpu(target, hybridized, gpu):
    check_a_step(target, hybridized, gpu)


@pytest.mark.parametrize("hybridized", [False, True])
def test_statistics_are_summed_and_kept_in_float32(target, hybridized):
    """In 16 bits, the sum would overflow or stall, and the mean of 96 and 96.5 would not be bfloat16."""
    amp.init(target)
    norm = gluon.nn.BatchNorm(momentum=0.5, in_channels=2)
    norm.initialize()
    norm.hybridize(hybridized)
    x = nd.array(np.tile([96, 96.5], (512, 2, 2, 1))).astype(target)
    with autograd.record():
        y = norm(x)
    assert type_of(y) == target
    np.testing.assert_allclose(norm.running_mean.data().asnumpy(), 96.25 / 2, rtol=1e-6)
    np.testing.assert_allclose(norm.running_var.data().asnumpy(), (1 + 0.25**2) / 2, rtol=1e-5)


CALLS = {
    "product": (lambda F, low, full: F.FullyConnected(full, full, num_hidden=2, no_bias=True), None),
    "any type": (lambda F, low, full: F.relu(low), None),
    "alike": (lambda F, low, full: low + low, None),
    "widest": (lambda F, low, full: F.concat(low, full), "float32"),
    "exponential": (lambda F, low, full: F.exp(low), "float32"),
    "reduction": (lambda F, low, full: low.sum(), "float32"),
    "softmax": (lambda F, low, full: F.softmax(low), "float32"),
    "condition met": (lambda F, low, full: F.Activation(low, "softrelu"), "float32"),
    "condition not met": (lambda F, low, full: F.Activation(low, "tanh"), None),
    "integers": (lambda F, low, full: full.astype("int32").sum(), "int32"),
    "float64": (lambda F, low, full: F.exp(full.astype("float64")), "float64"),
}


@pytest.mark.parametrize("name", CALLS)
def test_the_type_of_a_result(target, name):
    call, expected = CALLS[name]
    arrays = {"low": nd.ones((2, 2)).astype(target), "full": nd.ones((2, 2))}
    amp.init(target)
    graph = call(sym, sym.var("low"), sym.var("full"))
    eager, compiled = call(nd, *arrays.values()), nd.CachedOp(graph)(*[arrays[each] for each in graph.list_inputs()])
    assert type_of(eager) == type_of(compiled) == (expected or target)
    np.testing.assert_array_equal(wide(eager), wide(compiled))


def test_given_lists_replace_the_usual_ones():
    amp.init("float16", target_precision_ops=["exp"], fp32_ops=["relu"])
    x = nd.ones((2, 2))
    assert type_of(nd.exp(x)) == "float16"
    assert type_of(nd.relu(x.astype("float16"))) == "float32"
    assert type_of(nd.FullyConnected(x, x, num_hidden=2, no_bias=True)) == "float32"


def test_only_the_first_init_counts():
    amp.init("float16")
    with pytest.warns(UserWarning, match="called before"):
        amp.init("bfloat16")
    assert type_of(nd.FullyConnected(nd.ones((1, 1)), nd.ones((1, 1)), num_hidden=1, no_bias=True)) == "float16"


class Line:
    """``w * x`` in float16, from ``w = 1``."""

    def __init__(self, contexts=None):
        amp.init()
        self.net = gluon.nn.Dense(1, in_units=1, use_bias=False)
        self.net.initialize(mx.init.One(), contexts)
        self.trainer = gluon.Trainer(self.net.collect_params(), "sgd", {"learning_rate": 1})
        amp.init_trainer(self.trainer)

    def backward(self, slope, x=1):
        with autograd.record():
            losses = [self.net(nd.array([[x]], ctx)).sum() * slope for ctx in self.net.weight.list_ctx()]
            with amp.scale_loss(losses, self.trainer) as scaled:
                autograd.backward(scaled)

    @property
    def weights(self):
        return [each.asscalar() for each in self.net.weight.list_data()]


def test_scaling_saves_a_gradient_that_float16_would_lose():
    line = Line()
    line.backward(2.0**-30)
    line.trainer.step(2.0**-29)
    assert line.weights == [0.5]


@pytest.mark.parametrize("devices", [1, 2])
def test_steps_are_skipped_until_the_scale_fits(devices):
    line, scales = Line([mx.cpu(index) for index in range(devices)]), []
    while line.weights[0] == 1:
        scales.append(line.trainer._amp_loss_scaler.loss_scale)
        line.backward(2)
        line.trainer.step(8 * devices)
        assert len(scales) < 10
    assert scales[-1] == 2**14  # twice this is the last power of two below 65504
    assert line.weights == [0.75] * devices


def test_unscale_gives_the_true_gradient_and_the_same_step():
    line = Line()
    line.backward(0.25)
    assert line.net.weight.grad().asscalar() == 2**14
    amp.unscale(line.trainer)
    assert line.net.weight.grad().asscalar() == 0.25
    line.trainer.step(1)
    line.backward(0.125)
    line.trainer.step(1)
    assert line.weights == [0.625]


def test_a_loss_head_is_scaled_too():
    line = Line()
    with autograd.record():
        head = nd.LinearRegressionOutput(line.net(nd.ones((1, 1))), nd.array([[0.75]]))
        with amp.scale_loss(head, line.trainer) as scaled:
            scaled.backward()
    line.trainer.step(1)
    assert line.weights == [0.75]


def test_gradients_that_are_never_finite_warn():
    line = Line()
    with pytest.warns(UserWarning, match="every step is skipped"):
        for _ in range(90):
            line.backward(float("nan"))
            line.trainer.step(1)
    assert line.weights == [1]


def test_calls_out_of_order_name_the_missing_one():
    trainer = gluon.Trainer(small_net.build().collect_params(), "sgd")
    with pytest.raises(AssertionError, match=r"amp\.init\(\)"):
        amp.init_trainer(trainer)
    amp.init()
    with pytest.raises(AttributeError, match="init_trainer"), amp.scale_loss(nd.ones(1), trainer):
        pass
    with pytest.raises(TypeError, match=r"gluon\.Trainer, got SGD"):
        amp.init_trainer(mx.optimizer.SGD())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target_dtype": "int8"}, "'float16' or 'bfloat16', got 'int8'"),
        ({"fp32_ops": "exp"}, "list of names"),
        ({"fp32_ops": ["expp"]}, "expp, but no operator"),
        ({"fp32_ops": ["exp"], "target_precision_ops": ["exp"]}, "exp is in both"),
        ({"conditional_fp32_ops": [("Activation", "kind", ["relu"])]}, "has no 'kind'"),
    ],
)
def test_init_refuses(arguments, message):
    with pytest.raises(AssertionError, match=message):
        amp.init(**arguments)
    assert not amp.amp._amp_initialized
