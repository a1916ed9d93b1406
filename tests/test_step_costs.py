"""A training step keeps a GPU busy: it launches few kernels, and the host does not wait for them."""

import contextlib

import numpy as np
import pytest
import torch

import mxnet as mx
import regluon
from mxnet._core.kernels.batch_norm import Options, synchronized
from tests.device_costs import counted

OPTIMIZERS = {
    **{name: (name, {}) for name in ("adam", "adamax", "nadam", "adagrad", "adadelta", "ftrl", "ftml", "lamb")},
    **{name: (name, {"momentum": 0.9}) for name in ("sgd", "nag", "signum", "dcasgd", "lars", "lbsgd")},
    **{f"{name} without momentum": (name, {"momentum": 0}) for name in ("sgd", "nag", "signum", "dcasgd")},
    "rmsprop": ("rmsprop", {"clip_weights": 0.9}),
    "centered rmsprop": ("rmsprop", {"centered": True}),
    "accumulating lbsgd": ("lbsgd", {"batch_scale": 2}),
    "lbsgd with lars": ("lbsgd", {"warmup_strategy": "lars", "momentum": 0.9}),
    "lars without momentum": ("lars", {"eta": 0.5, "eps": 0.1}),
    "bounded lamb": ("lamb", {"lower_bound": 1.5, "upper_bound": 2}),
    "groupadagrad": ("groupadagrad", {"wd": 0}),
    "sgld": ("sgld", {}),
}


def arrays(count, ctx, dtype="float32", seed=0):
    random = np.random.default_rng(seed)
    return [mx.nd.array(random.normal(size=(2, 1 + size)), ctx, dtype) for size in range(count)]


def updater(name, count, **options):
    kind, own = OPTIMIZERS[name]
    optimizer = mx.optimizer.create(kind, clip_gradient=0.7, rescale_grad=0.5, **{"wd": 0.1, **own}, **options)
    optimizer.set_lr_mult({index: 1 + index / 4 for index in range(count)})
    optimizer.set_wd_mult({index: index % 2 for index in range(count)})
    return mx.optimizer.get_updater(optimizer)


@pytest.mark.parametrize("hybridized", [False, True])
def test_resnet50(gpu, hybridized):
    net = mx.gluon.model_zoo.vision.ResNetV1(
        mx.gluon.model_zoo.vision.BottleneckV1, [3, 4, 6, 3], [4, 8, 12, 16, 20], classes=2
    )
    net.initialize(mx.init.One(), ctx=gpu)
    net.hybridize(hybridized)
    images, labels = mx.nd.ones((2, 3, 4, 4), gpu), mx.nd.zeros(2, gpu)
    net(images)
    with counted() as passes:
        with mx.autograd.record():
            loss = mx.gluon.loss.SoftmaxCrossEntropyLoss()(net(images), labels)
        loss.backward()
    assert passes.calls_by_name["convolution"] + passes.calls_by_name["cudnn_convolution"] == 53
    for name in ("sgd", "nag", "adam"):
        trainer = mx.gluon.Trainer(net.collect_params(), name, {"wd": 1e-4, **OPTIMIZERS[name][1]})
        for number in range(2):  # the first makes the states
            for parameter in net.collect_params().values():
                parameter.data()._fresh_grad = True
            with counted() if number else contextlib.nullcontext() as update:
                trainer.step(2)
        assert update.calls > 0
        assert passes.calls + update.calls <= 600, (passes, update)
        assert passes.syncs + update.syncs == 0, (passes, update)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_an_update_costs_the_same_for_more_parameters(gpu, name):
    def cost(count):
        update = updater(name, count, multi_precision=True)
        operands = list(range(count)), arrays(count, gpu, "float16"), arrays(count, gpu, "float16")
        update(*operands)
        with counted() as costs:
            update(*operands)
        return costs

    few, more = cost(2), cost(4)
    assert few == more
    assert few.calls > 0
    assert few.syncs == 0


def lars_step(weight, grad, lr, wd):
    size, slope = np.linalg.norm(weight), np.linalg.norm(grad)
    trust = 0.5 * size / (0.5 * slope + wd * size + 0.1) if size and slope else 1
    return lr * trust * ((0.5 * grad).clip(-0.7, 0.7) + wd * weight)


def lbsgd_step(weight, grad, lr, wd):
    size, slope = np.linalg.norm(weight), np.linalg.norm(grad)
    boost = np.clip(size / np.sqrt(slope**2 + wd * size**2 + 1e-18), 0.01, 100)
    return lr * boost * ((0.5 * grad).clip(-0.7, 0.7) + wd * weight)


def lamb_step(weight, grad, lr, wd):
    grad = (0.5 * grad).clip(-0.7, 0.7)
    direction = grad / (abs(grad) + 1e-6) + wd * weight  # Adam's first
    length = np.linalg.norm(direction)
    return lr * (np.linalg.norm(weight).clip(1.5, 2) / length if length else 1) * direction


def group_step(weight, grad, lr, wd):
    grad = (0.5 * grad).clip(-0.7, 0.7)
    return lr * grad / np.sqrt(np.square(grad).mean(1, keepdims=True) + 1e-5)


FIRST_STEPS = {
    "lars without momentum": lars_step,
    "lbsgd with lars": lbsgd_step,
    "bounded lamb": lamb_step,
    "groupadagrad": group_step,
}


@pytest.mark.parametrize("name", FIRST_STEPS)
def test_each_layer_gets_its_own_factor(gpu, name):
    weights, grads = arrays(5, gpu), arrays(5, gpu, seed=1)
    weights[1][:] = grads[2][:] = 0
    expected = [
        weight - FIRST_STEPS[name](weight, grad.asnumpy(), 0.2 * (1 + index / 4), 0.1 * (index % 2))
        for index, (weight, grad) in enumerate(
            zip((each.asnumpy().astype(float) for each in weights), grads, strict=True)
        )
    ]
    updater(name, 5, learning_rate=0.2)(list(range(5)), grads, weights)
    for got, wanted in zip(weights, expected, strict=True):
        np.testing.assert_allclose(got.asnumpy(), wanted, rtol=1e-4, atol=1e-5)


@pytest.mark.parametrize("name", ["lars", "lbsgd with lars", "lamb", "groupadagrad"])
@pytest.mark.filterwarnings("ignore:.*multi_precision")
def test_later_steps_are_those_of_the_cpu(gpu, name):
    def trained(ctx):
        update = updater(name, 6, learning_rate=0.2, param_idx2name={0: "a_weight", 1: "a_bias", 3: "b_weight"})
        weights = [each.astype(dtype) for each, dtype in zip(arrays(6, ctx), "fffdde", strict=True)]
        for seed in range(1, 4):
            grads = [each.astype(like.dtype) for each, like in zip(arrays(6, ctx, seed=seed), weights, strict=True)]
            grads[2] = grads[2].tostype("row_sparse")
            update(list(range(6)), grads, weights)
            update.optimizer.set_learning_rate(0.1)
        return [each.asnumpy() for each in weights]

    for got, expected in zip(trained(gpu), trained(mx.cpu()), strict=True):
        np.testing.assert_allclose(got, expected, atol=5e-3 if got.dtype == np.float16 else 1e-6)


def test_the_noise_of_sgld_has_each_rate_as_its_variance(gpu):
    weights = [mx.nd.zeros((100, 100), gpu) for _ in range(3)]
    updater("sgld", 3, learning_rate=0.16)([0, 1, 2], [each.copy() for each in weights], weights)
    noise = np.stack([each.asnumpy().ravel() for each in weights])
    np.testing.assert_allclose(np.cov(noise), np.diag([0.16, 0.2, 0.24]), atol=0.015)
    np.testing.assert_allclose(noise.mean(1), 0, atol=0.02)


@pytest.mark.parametrize(
    ("options", "grad", "error", "message"),
    [({"wd": 0.1}, (2, 3), AssertionError, "no weight decay"), ({}, (3, 2), mx.MXNetError, r"\(3, 2\)")],
)
def test_group_adagrad_refuses_on_a_gpu_too(gpu, options, grad, error, message):
    update = mx.optimizer.get_updater(mx.optimizer.create("groupadagrad", **options))
    with pytest.raises(error, match=message):
        update(0, mx.nd.ones(grad, gpu), mx.nd.ones((2, 3), gpu))


@pytest.mark.parametrize("name", sorted(set(OPTIMIZERS) - {"lars", "sgld"}))
def test_parameters_together_move_as_they_do_alone(name):
    def mixed(seed):
        return [
            pair[index % 2]
            for index, pair in enumerate(zip(*(arrays(5, mx.cpu(), dtype, seed) for dtype in "fd"), strict=True))
        ]

    together, alone, update_all, update_one = mixed(0), mixed(0), updater(name, 5), updater(name, 5)
    for seed, first in enumerate([2, 0, 0], 1):  # so that the counts of updates differ
        grads = mixed(seed)
        update_all(list(range(first, 5)), grads[first:], together[first:])
        for index in range(first, 5):
            update_one(index, grads[index], alone[index])
    for got, expected in zip(together, alone, strict=True):
        np.testing.assert_allclose(got.asnumpy(), expected.asnumpy(), rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize("grad", [((3,), "float32"), ((2, 3), "float64")])
def test_a_gradient_that_does_not_fit_is_refused(grad):
    with pytest.raises(mx.MXNetError, match=r"Adamax needs .* parameter 0 .* got \(2, 3\) float32 on cpu"):
        updater("adamax", 1)(0, mx.nd.ones(grad[0], dtype=grad[1]), mx.nd.ones((2, 3)))


def test_clip_global_norm(gpu):
    grads = arrays(30, gpu)
    values = [grad.asnumpy().astype("float64") for grad in grads]
    norm = np.sqrt(sum(np.square(each).sum() for each in values))
    with counted() as costs:
        total = mx.gluon.utils.clip_global_norm(grads, 2, check_isfinite=False)
    assert costs.calls <= 12, costs
    assert costs.syncs == 0, costs
    np.testing.assert_allclose(total.asscalar(), norm, rtol=1e-6)
    for grad, before in zip(grads, values, strict=True):
        np.testing.assert_allclose(grad.asnumpy(), before * 2 / norm, rtol=1e-5)


def test_sync_batch_norm_does_not_wait(gpu):
    if mx.context.num_gpus() < 2:
        pytest.skip("needs two GPUs")
    random = np.random.default_rng(0)
    data, head = random.normal(3, 2, (2, 5, 4)).astype("float32")
    shards, heads = [], []
    for device, rows in ((mx.gpu(0), slice(2)), (mx.gpu(1), slice(2, 5))):
        x, gamma, beta, mean, variance, dy = (
            mx.nd.array(each, device)._t for each in (data[rows], *np.ones((4, 4)), head[rows])
        )
        shards.append(synchronized.Shard(x.requires_grad_(), gamma, beta, None, mean, variance))
        heads.append(dy)
    with counted() as costs, torch.enable_grad():
        outputs = [each.y for each in synchronized.normalize(shards, Options(1, 1e-5, 0.75, True), None)]
        grads = torch.autograd.grad(outputs, [shard.x for shard in shards], heads)
    assert costs.syncs == 0, costs

    data, head = data.astype("float64"), head.astype("float64")
    deviation = np.sqrt(data.var(0) + 1e-5)
    unit = (data - data.mean(0)) / deviation
    dx = (head - head.mean(0) - unit * (head * unit).mean(0)) / deviation
    for got, expected in ((outputs, unit + 1), (grads, dx)):
        np.testing.assert_allclose(np.concatenate([each.tolist() for each in got]), expected, atol=1e-5)
    for shard in shards:
        np.testing.assert_allclose(shard.running_var.tolist(), 0.75 + 0.25 * data.var(0), rtol=1e-6)


def run_recurrent(ctx, steps, mode, projection, lengths):
    """The costs, and then the outputs and gradients, of two bidirectional layers."""
    options = {"mode": mode, "state_size": 3, "num_layers": 2, "bidirectional": True, "state_outputs": True}
    options |= {"projection_size": projection, "use_sequence_length": lengths is not None}
    shapes = mx.sym.RNN(mx.sym.var("data"), **options).infer_shape(data=(steps, 4, 2))[0]
    random = np.random.default_rng(0)
    values = [random.normal(0, 0.5, shape) for shape in shapes[: 3 + (mode == "lstm")]]
    for column, length in enumerate(lengths or ()):
        values[0][length:, column] = np.nan  # padding must reach nothing
    inputs = [mx.nd.array(each, ctx, "float64") for each in values]
    for each in inputs:
        each.attach_grad()
    rest = [] if lengths is None else [mx.nd.array(lengths, ctx)]
    with counted() as costs:
        with mx.autograd.record():
            outputs = mx.nd.RNN(*inputs, *rest, **options)
        mx.autograd.backward(outputs, [each.detach().cos() for each in outputs])
    return costs, [each.asnumpy() for each in (*outputs, *(each.grad for each in inputs))]


@pytest.mark.parametrize(
    ("mode", "projection", "lengths", "is_fused"),
    [
        ("lstm", None, [2, 0, 3, 2], True),
        ("gru", None, [1, 4, 3, 2], True),
        ("lstm", 2, None, True),
        ("lstm", 2, [1, 4, 0, 2], True),
        ("lstm", 3, None, False),  # cuDNN's projection must narrow the state
        ("gru", None, [0, 0, 0, 0], False),
    ],
)
@pytest.mark.filterwarnings("ignore:LSTM with projections is not supported with oneDNN")
def test_recurrent_layers(gpu, mode, projection, lengths, is_fused):
    costs, results = run_recurrent(gpu, 4, mode, projection, lengths)
    with regluon.settings(kernels="reference"):
        expected = run_recurrent(mx.cpu(), 4, mode, projection, lengths)[1]
    for got, wanted in zip(results, expected, strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-10, equal_nan=False)
    if is_fused:
        assert costs == run_recurrent(gpu, 8, mode, projection, lengths and [2 * each for each in lengths])[0]
        assert costs.syncs == (lengths is not None), costs  # cuDNN takes the lengths from the host


@pytest.mark.parametrize("grad_req", ["write", "add"])
def test_gradients_reach_their_buffers_together(gpu, grad_req):
    variables = arrays(6, gpu)
    for each in variables:
        each.attach_grad(grad_req)
        each.grad[:] = 1
    with mx.autograd.record():
        heads = [each * number for number, each in enumerate(variables, 2)]
    with counted() as costs:
        mx.autograd.backward(heads)
    assert costs.calls_by_name["copy_"] + costs.calls_by_name["add_"] == 0, costs
    for number, each in enumerate(variables, 2):
        np.testing.assert_array_equal(each.grad.asnumpy(), number + (grad_req == "add"))
