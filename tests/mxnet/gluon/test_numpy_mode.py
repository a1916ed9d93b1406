"""Gluon in NumPy mode, where MXNet 1.9.1 refuses or fails. The rest is in tests/oracle/programs/numpy_gluon.py.

The classic layers are held to MXNet's results by their own programs, so they serve as the reference here.
"""

import pickle
import random
import threading
from pathlib import Path

import numpy as onp
import pytest

import mxnet as mx
import regluon
from mxnet import autograd, gluon, np, npx
from mxnet._core import modes
from mxnet._frontend.array_classes import as_classic, as_numpy
from mxnet.contrib import amp
from mxnet.gluon import contrib, loss, nn, rnn
from mxnet.gluon.block.arguments import leaves
from mxnet.gluon.data.vision import transforms
from tests.oracle.programs import numpy_gluon
from tests.oracle.programs.numpy_gluon import _chain, _Drawn


@pytest.fixture(autouse=True)
def numpy_mode():
    npx.set_np()
    yield
    npx.reset_np()


def wave(*shape):
    return onp.cos(onp.arange(onp.prod(shape)) * 0.9).reshape(shape).astype("float32")


def assert_numpy(arrays, expected):
    arrays, expected = list(leaves(arrays)), list(leaves(expected))
    assert [type(array) for array in arrays] == [np.ndarray] * len(expected)
    for array, wanted in zip(arrays, as_classic(expected), strict=True):
        wanted = wanted.asnumpy() if isinstance(wanted, mx.nd.NDArray) else onp.asarray(wanted)
        assert array.shape == wanted.shape
        onp.testing.assert_allclose(array.asnumpy(), wanted, rtol=1e-4, atol=1e-5)


class Unrolled(gluon.HybridBlock):
    def __init__(self, cell, steps=3, dynamic=False):
        super().__init__()
        self.cell, self.steps, self.dynamic = cell, steps, dynamic

    def hybrid_forward(self, F, x, lengths=None):
        if self.dynamic:
            return contrib.rnn.rnn_cell.dynamic_unroll(self.cell, x, None, layout="NTC", valid_length=lengths)
        return self.cell.unroll(self.steps, x, merge_outputs=True, valid_length=lengths)


def filled(container, *blocks):
    for block in blocks:
        container.add(block)
    return container


IMAGES, SEQUENCES, ROWS, SIGNS = wave(2, 4, 3, 3), wave(2, 3, 2), wave(2, 3), onp.array([1, -1], "float32")
LENGTHS, CHANCES = onp.array([2, 3], "float32"), abs(wave(2, 3)) / 2
BLOCKS = {
    "group norm": (lambda: _chain(nn.GroupNorm(2), nn.InstanceNorm(), nn.GELU(), nn.BatchNormReLU()), IMAGES),
    "padding": (lambda: _chain(nn.ReflectionPad2D(1), nn.AvgPool2D(), nn.HybridLambda("tanh")), IMAGES),
    "pixel shuffle": (lambda: contrib.nn.PixelShuffle2D(2), IMAGES),
    "synchronized": (contrib.nn.SyncBatchNorm, IMAGES),
    "deformable": (lambda: contrib.cnn.ModulatedDeformableConvolution(2, 2), IMAGES),
    "branches": (lambda: filled(contrib.nn.HybridConcurrent(), nn.Dense(2), contrib.nn.Identity()), ROWS),
    "eager branches": (lambda: filled(contrib.nn.Concurrent(), nn.Dense(2), nn.Lambda("relu")), ROWS),
    "residual unit": (lambda: gluon.model_zoo.vision.BasicBlockV1(4, 1), IMAGES),
    "layer without states": (lambda: _chain(rnn.GRU(2, layout="NTC"), rnn.LSTM(2)), SEQUENCES),
    "one step": (lambda: Unrolled(rnn.RNNCell(2), 1), wave(2, 1, 2)),
    "lstm cell": (lambda: Unrolled(rnn.LSTMCell(2)), SEQUENCES, LENGTHS),
    "bidirectional": (lambda: Unrolled(rnn.BidirectionalCell(rnn.GRUCell(2), rnn.RNNCell(1))), SEQUENCES, LENGTHS),
    "stack": (
        lambda: Unrolled(filled(rnn.HybridSequentialRNNCell(), rnn.ResidualCell(rnn.GRUCell(2)), rnn.DropoutCell(0))),
        SEQUENCES,
    ),
    "zoneout": (lambda: Unrolled(rnn.ZoneoutCell(contrib.rnn.LSTMPCell(3, 2), 1e-9, 1e-9)), SEQUENCES),
    "variational": (lambda: Unrolled(contrib.rnn.VariationalDropoutCell(rnn.RNNCell(2), 1e-9, 1e-9)), SEQUENCES),
    "convolutional cell": (lambda: Unrolled(contrib.rnn.Conv1DGRUCell((2, 3), 1, 1, 1)), wave(2, 3, 2, 3)),
    "dynamic": (lambda: Unrolled(rnn.GRUCell(2, input_size=2), dynamic=True), SEQUENCES, LENGTHS),
    "huber": (lambda: loss.HuberLoss(0.5), ROWS, CHANCES),
    "hinge": (loss.HingeLoss, ROWS, CHANCES, CHANCES),
    "squared hinge": (loss.SquaredHingeLoss, ROWS, CHANCES),
    "logistic": (loss.LogisticLoss, ROWS, CHANCES),
    "probabilities": (lambda: loss.SigmoidBCELoss(from_sigmoid=True), CHANCES, CHANCES, CHANCES, CHANCES),
    "divergence": (lambda: loss.KLDivLoss(from_logits=False), ROWS, CHANCES),
    "poisson": (lambda: loss.PoissonNLLLoss(compute_full=True), ROWS, CHANCES * 9),
    "triplet": (loss.TripletLoss, ROWS, CHANCES, -CHANCES),
    "cosine": (loss.CosineEmbeddingLoss, ROWS, CHANCES, SIGNS),
    "sdml": (loss.SDMLLoss, ROWS, CHANCES),
    "ctc": (loss.CTCLoss, wave(2, 3, 3), onp.array([[0], [1]], "float32")),
}


def results_and_gradients(make, inputs, hybridized):
    block = make()
    block.initialize(_Drawn())
    if hybridized and isinstance(block, gluon.HybridBlock):
        block.hybridize()
    inputs[0].attach_grad()
    with autograd.record():
        results = list(leaves(block(*inputs)))
        heads = [result * result for result in results]
    autograd.backward(heads)
    return results, inputs[0].grad, [each.grad() for each in block.collect_params().values() if each.grad_req != "null"]


@pytest.mark.parametrize("hybridized", [False, True])
@pytest.mark.parametrize("name", BLOCKS)
def test_a_block_computes_what_it_does_on_classic_arrays(name, hybridized):
    make, *inputs = BLOCKS[name]
    actual = results_and_gradients(make, [np.array(each) for each in inputs], hybridized)
    npx.reset_np()
    assert_numpy(actual, results_and_gradients(make, [mx.nd.array(each) for each in inputs], False))


def test_a_loss_takes_scalars_and_booleans():
    assert_numpy(loss.L2Loss()(np.array(3), np.array(1)), onp.array(2))
    assert_numpy(loss.SigmoidBCELoss()(np.zeros(2), np.array([0, 1]) > 0), onp.log([2, 2]))


def test_operators_take_scalars():
    one = np.array(1)
    assert_numpy([npx.softmax(one), npx.log_softmax(one), npx.dropout(one), npx.arange_like(one)], [1, 0, 1, 0])
    assert_numpy([npx.leaky_relu(-one), npx.activation(one, "tanh")], [-0.25, onp.tanh(1)])
    assert_numpy(npx.shape_array(one), onp.ones(0))
    assert_numpy(npx.one_hot(np.array([0, 1]) > 0, 2), onp.eye(2))


def test_a_subclass_of_a_loss_may_call_forward():
    class Masked(loss.SoftmaxCELoss):
        def forward(self, pred, label, lengths):
            weights = npx.sequence_mask(np.ones((2, 2, 1), dtype="int32"), lengths, True, axis=1)
            return super().forward(pred, label, weights)

    actual = Masked()(np.zeros((2, 2, 3)), np.zeros((2, 2), dtype="int32"), np.array([1, 2]))
    assert_numpy(actual, onp.log(3) * onp.array([0.5, 1]))


@pytest.mark.parametrize("hybridized", [False, True])
def test_the_other_class_gets_an_error_that_names_the_conversion(hybridized):
    def trained(x):
        net = nn.Dense(2)
        net.initialize()
        net.hybridize(hybridized)
        net(x)
        return net

    with pytest.raises(TypeError, match=r"mx\.np parameters.*as_np_ndarray"):
        trained(np.ones((1, 2)))(mx.nd.ones((1, 2)))
    npx.reset_np()
    with pytest.raises(TypeError, match=r"classic parameters.*set_np.*as_nd_ndarray"):
        trained(mx.nd.ones((1, 2)))(np.ones((1, 2)))


def test_a_traced_block_may_not_return_both_classes():
    block = nn.HybridLambda(lambda F, x: [x + 1, x.as_nd_ndarray() + 1])
    block.hybridize()
    with pytest.raises(TypeError, match=r"both classic and mx\.np"):
        block(np.ones(2))


def test_a_hybridized_block_gives_the_class_that_it_returns():
    block = nn.HybridLambda(lambda F, x: x.as_nd_ndarray() + 1)
    block.hybridize()
    assert type(block(np.ones(2))) is mx.nd.NDArray
    x = mx.sym.var("x").as_np_ndarray()
    assert_numpy(mx.nd.CachedOp(x + 1)(np.ones(2)), onp.full(2, 2))
    assert_numpy(gluon.SymbolBlock(x + 1, x)(np.ones(2)), onp.full(2, 2))


def test_parameters_keep_their_class_in_a_thread_without_the_mode():
    net, results = nn.Dense(1, weight_initializer="ones"), []
    net.initialize()
    worker = threading.Thread(target=lambda: results.append(net(np.ones((1, 3)))))
    worker.start()
    worker.join()
    assert_numpy([results, net.weight.data()], [onp.array([[3]]), onp.ones((1, 3))])


@pytest.mark.parametrize("init", ["ones", "uniform", "orthogonal", "xavier", "msraprelu", "bilinear"])
def test_an_initializer_draws_what_it_does_for_classic_arrays(init):
    def drawn():
        mx.random.seed(1)
        param = gluon.Parameter("weight", shape=(2, 1, 2, 2), init=init)
        param.initialize()
        return param.data()

    actual = drawn()
    npx.reset_np()
    assert_numpy(actual, drawn())


def test_a_scalar_parameter_is_trained_and_saved(tmp_path):
    params = gluon.ParameterDict()
    scale = params.get("scale", shape=(), init="ones")
    params.initialize()
    with autograd.record():
        y = scale.data() * 3
    y.backward()
    gluon.Trainer(params, "sgd", {"learning_rate": 1}).step(np.array(2))
    params.save(tmp_path / "scale")
    params.zero_grad()
    assert_numpy([npx.load(tmp_path / "scale")["scale"], scale.grad()], [-0.5, 0])


@pytest.mark.parametrize("options", [{}, {"update_on_kvstore": False}, {"compression_params": {"type": "2bit"}}])
def test_a_trainer_sums_over_contexts_and_resumes(options, tmp_path):
    contexts = [mx.cpu(0), mx.cpu(1)]
    weight = gluon.Parameter("weight", shape=(2,), init="zeros")
    weight.initialize(ctx=contexts)
    trainer = gluon.Trainer([weight], "sgd", {"learning_rate": 1, "momentum": 0.5}, **options)
    for _ in range(2):
        with autograd.record():
            heads = [copy * 0.5 for copy in weight.list_data()]
        autograd.backward(heads)
        trainer.step(1)
        trainer.save_states(tmp_path / "states")
        trainer.load_states(tmp_path / "states")
    assert_numpy(weight.list_data(), [onp.full(2, -2.5)] * 2)


def test_optimizer_states_may_hold_numpy_arrays():
    updater = mx.optimizer.get_updater(mx.optimizer.SGD())
    updater.set_states(pickle.dumps({0: np.ones(2)}))
    assert_numpy(updater.states[0], onp.ones(2))


def test_a_store_pulls_into_numpy_arrays():
    store, out = mx.kv.create("local"), np.zeros(2)
    store.init(0, np.zeros(2))
    store.pushpull(0, [np.ones(2), np.ones(2)], out)
    assert_numpy(out, onp.full(2, 2))


def test_utilities():
    grads = [np.array([6]), np.array(8)]
    assert_numpy([gluon.utils.clip_global_norm(grads, 5, check_isfinite=False), grads], [10, onp.array([3]), 4])
    assert gluon.utils.clip_global_norm(grads, 9) == pytest.approx(5)
    assert_numpy(gluon.utils.split_data(np.array(ROWS), 3, batch_axis=1), onp.split(ROWS, 3, axis=1))
    assert_numpy(mx.io.NDArrayIter(np.array(ROWS)).next().data, ROWS[:1])


def test_a_function_and_grad_give_numpy_arrays():
    class Tripled(autograd.Function):
        def forward(self, x):
            return x * 3

        def backward(self, grad):
            return np.multiply(grad, 3)

    x = np.ones(2)
    x.attach_grad()
    with autograd.record():
        y = Tripled()(x)
    assert_numpy([y, autograd.grad(y, [x])], [onp.full(2, 3)] * 2)


def test_metrics():
    metric = mx.metric.CompositeEvalMetric([mx.metric.Accuracy(), mx.metric.Perplexity(None)])
    metric.update([np.array([1, 1])], [np.array([[0.2, 0.8], [0.8, 0.2]])])
    assert metric.get()[1] == pytest.approx([0.5, 2.5])


@pytest.mark.parametrize("options", [{}, {"num_workers": 1}, {"num_workers": 1, "thread_pool": True}])
def test_a_loader_gives_numpy_arrays(options):
    samples = [(np.array(row), np.array(index), index) for index, row in enumerate(ROWS)]
    assert_numpy(list(gluon.data.DataLoader(samples, 2, **options)), [ROWS, onp.arange(2), onp.arange(2)])


def test_augmenters_and_transforms_do_what_they_do_on_classic_arrays():
    def augmented(image):
        for seed in random.seed, onp.random.seed, mx.random.seed:
            seed(0)
        options = dict.fromkeys(["brightness", "contrast", "saturation", "hue", "pca_noise", "rand_gray"], 0.99)
        steps = [mx.image.HorizontalFlipAug(1), *mx.image.CreateAugmenter((3, 4, 4), 6, mean=True, std=True, **options)]
        blocks = [transforms.RandomResizedCrop(6), transforms.CenterCrop(5), transforms.CropResize(0, 0, 4, 4, 3)]
        blocks += [transforms.RandomColorJitter(0.5), transforms.Cast(), transforms.ToTensor(), transforms.Rotate(30)]
        boxed, objects = image, onp.array([[0, 0.1, 0.1, 0.9, 0.9]], "float32")
        for step in mx.image.DetHorizontalFlipAug(1), mx.image.DetRandomPadAug(), mx.image.DetRandomCropAug():
            boxed, objects = step(boxed, objects)
        return mx.image.SequentialAug(steps)(image), transforms.Compose(blocks)(image), boxed

    image = mx.nd.array(onp.arange(192).reshape(8, 8, 3), dtype="uint8")
    actual = augmented(as_numpy(image))
    npx.reset_np()
    assert_numpy(actual, augmented(image))


def test_image_files_are_read_as_numpy_arrays(tmp_path):
    pixels = onp.arange(12, dtype="uint8").reshape(2, 2, 3)
    (tmp_path / "class").mkdir()
    record = mx.recordio.pack_img((0, 0, 0, 0), pixels[..., ::-1], quality=1, img_fmt=".png")
    (tmp_path / "class" / "a.png").write_bytes(mx.recordio.unpack(record)[1])
    assert_numpy(gluon.data.vision.ImageFolderDataset(tmp_path)[0][0], pixels)
    batch = mx.image.ImageIter(1, (3, 2, 2), imglist=[[7, "class/a.png"]], path_root=tmp_path).next()
    assert_numpy([batch.data, batch.label], [pixels.transpose(2, 0, 1)[None], onp.array([7])])


class Residual(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        self.first, self.second = (_chain(nn.Conv2D(4, 3, padding=1), nn.BatchNorm()) for _ in range(2))

    def hybrid_forward(self, F, x):
        relu = F.npx.relu if isinstance(x, np.ndarray | mx.sym.np._Symbol) else F.relu
        return relu(self.second(relu(self.first(x))) + x)


@pytest.mark.parametrize("training", [False, True])
def test_a_residual_unit_fuses_as_the_classic_one_does(training):
    def compiled(x):
        net = Residual()
        net.initialize(_Drawn())
        text = regluon.explain(net, x, training=training)
        net.hybridize()
        return text, results_and_gradients(Residual, [x], True) if training else net(x)

    text, actual = compiled(np.array(IMAGES))
    npx.reset_np()
    classic_text, expected = compiled(mx.nd.array(IMAGES))
    assert ("fuse_batch_norm (2)" if training else "fuse_convolution (3)") in text
    assert text.splitlines()[1] == classic_text.splitlines()[1]
    assert len(text.splitlines()) == len(classic_text.splitlines())
    assert_numpy(actual, expected)


@pytest.mark.parametrize("training", [False, True])
def test_a_clip_is_fused(training):
    def make():
        return _chain(nn.Conv2D(2, 1), nn.BatchNorm(), nn.HybridLambda(lambda F, x: F.np.clip(x, None, 0.25)))

    net, x = make(), np.array(IMAGES)
    net.initialize(_Drawn())
    assert ("fuse_batch_norm" if training else "fuse_convolution") in regluon.explain(net, x, training=training)
    eager = net(x)
    net.hybridize()
    assert_numpy(net(x), eager)
    assert_numpy(results_and_gradients(make, [x], True), results_and_gradients(make, [x], False))


@pytest.mark.parametrize("make", [nn.BatchNorm, lambda: nn.Conv2D(4, 1)])
def test_a_sum_that_promotes_is_not_fused(make):
    class Sum(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.layer = make()

        def hybrid_forward(self, F, x):
            return F.npx.relu(self.layer(x) + x.astype("float64"))

    net = Sum()
    net.initialize(_Drawn())
    eager = net(np.array(IMAGES))
    net.hybridize()
    assert net(np.array(IMAGES)).dtype == onp.float64
    assert_numpy(net(np.array(IMAGES)), eager)


def test_export_writes_the_files_that_mxnet_was_shown(tmp_path):
    numpy_gluon._export_model(tmp_path / "regluon")
    shown = Path(numpy_gluon._MODELS)
    assert (tmp_path / "regluon-symbol.json").read_text() == (shown / "regluon-symbol.json").read_text()
    ours, mxnets = npx.load(tmp_path / "regluon-0000.params"), npx.load(shown / "mxnet-0000.params")
    assert ours.keys() == mxnets.keys()
    assert_numpy([ours[name] for name in mxnets], list(mxnets.values()))


@pytest.mark.parametrize("hybridized", [False, True])
def test_mixed_precision(hybridized, monkeypatch):
    class Net(gluon.HybridBlock):
        def __init__(self):
            super().__init__()
            self.dense = nn.Dense(1, use_bias=False, weight_initializer="ones")

        def hybrid_forward(self, F, x):
            y = self.dense(x)
            return F.npx.relu(y * 2).reshape((-1,)), F.np.exp(y), y.sum(), y**2

    monkeypatch.setattr(amp.amp, "_amp_initialized", False)
    amp.init("bfloat16")
    try:
        net = Net()
        net.initialize()
        net.hybridize(hybridized)
        trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 1})
        amp.init_trainer(trainer)
        with autograd.record():
            narrow, *wide = net(np.array([[1, 2]]))
            with amp.scale_loss(wide[1], trainer) as scaled:
                scaled.backward()
        trainer.step(1)
    finally:
        modes.change(precision=None)
    assert [each.dtype for each in (narrow, *wide)] == [amp.amp.bfloat16, *[onp.float32] * 3]
    assert_numpy(net.dense.weight.data(), onp.array([[0, -1]]))
