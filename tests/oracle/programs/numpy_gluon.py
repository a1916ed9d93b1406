"""``mx.npx``, and Gluon in NumPy mode.

The files in ``numpy_models`` are what ``_export_model`` writes on MXNet 1.9.1 and on Regluon.
"""

import functools
import pickle
import tempfile
from pathlib import Path

import numpy as onp

import mxnet as mx
from mxnet import autograd, gluon, np, npx
from mxnet.gluon import nn, rnn
from mxnet.gluon.data.vision import transforms
from tests.oracle import program, raised
from tests.oracle.blocks import normal

_MODELS = Path(__file__).with_name("numpy_models")


def _in_numpy_mode(function):
    @functools.wraps(function)
    def run(*args):
        npx.set_np()
        try:
            return _described(function(*args))
        finally:
            npx.reset_np()

    return run


def _described(value):
    """Each array with the name of its class."""
    if isinstance(value, dict):
        return {key: _described(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_described(each) for each in value]
    return [type(value).__name__, value.asnumpy()] if isinstance(value, mx.nd.NDArray) else value


def _normal(*shape):
    return np.array(normal(*shape))


def _ints(*values):
    return np.array(values, dtype="int32")


def _scalar():
    return np.array(1.0)


class _Drawn(mx.init.Initializer):
    """Values that depend on the size alone, and so not on the order of the parameters."""

    def _init_weight(self, name, arr):
        arr[:] = np.array(onp.sin(onp.arange(arr.size) * 1.7 + 1).reshape(arr.shape) / 2, dtype=arr.dtype)


class _Applied(gluon.HybridBlock):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def hybrid_forward(self, F, *args):
        return self.function(F.npx, *args)


_OPERATORS = {
    "activation": lambda: (lambda X, x: X.activation(x, "softrelu"), _normal(2, 2)),
    "arange_like": lambda: (lambda X, x: X.arange_like(x, start=1, axis=1), _normal(2, 3)),
    "batch_dot": lambda: (lambda X, a: X.batch_dot(a, a, transpose_b=True), _normal(2, 1, 3)),
    "batch_flatten": lambda: (lambda X, x: X.batch_flatten(x), _normal(3)),
    "batch_norm": lambda: (lambda X, x, *rest: X.batch_norm(x, *rest), _normal(3, 2), *(np.ones(2) for _ in "1234")),
    "cast": lambda: (lambda X, x: X.cast(x, "bool"), np.array([0, 2])),
    "constraint_check": lambda: (lambda X, x: X.constraint_check(x > 0, "positive"), np.ones(2)),
    "convolution": lambda: (
        lambda X, x, w: [
            X.convolution(x, w, kernel=(2,), num_filter=1, no_bias=True),
            X.deconvolution(x, w, kernel=(2,), num_filter=1),
        ],
        _normal(1, 1, 3),
        _normal(1, 1, 2),
    ),
    "embedding": lambda: (lambda X, x, w: X.embedding(x, w, 2, 3), _scalar(), _normal(2, 3)),
    "empty": lambda: (lambda X, x: [X.relu(x), X.softmax(x)], np.ones((0, 2))),
    "fully_connected": lambda: (lambda X, x: X.fully_connected(x, x, num_hidden=2, no_bias=True), _normal(2, 3)),
    "gather_nd": lambda: (lambda X, x, at: X.gather_nd(x, at), _normal(2, 3), _ints([1, 0], [2, 1])),
    "image": lambda: (
        lambda X, x: [X.image.to_tensor(x), X.image.flip_left_right(x)],
        np.array(onp.arange(12).reshape(2, 2, 3), dtype="uint8"),
    ),
    "integers": lambda: (lambda X, x: [X.relu(x), X.one_hot(x, 3)], _ints(-1, 2)),
    "layer_norm": lambda: (lambda X, x, g: X.layer_norm(x, g, g), _normal(2, 3), _normal(3)),
    "multibox_prior": lambda: (lambda X, x: X.multibox_prior(x, sizes=[0.5], ratios=[1, 2]), _normal(1, 1, 1, 2)),
    "pick": lambda: (lambda X, x, at: [X.pick(x, at), X.pick(x, at, keepdims=True)], _normal(2, 3), _ints(2, 0)),
    "pooling": lambda: (lambda X, x: X.pooling(x, kernel=(2, 2)), _normal(1, 1, 3, 3)),
    "reshape_like": lambda: (lambda X, a, b: X.reshape_like(a, b), _ints(1, 2), _normal(2, 1)),
    "roi_pooling": lambda: (
        lambda X, x, boxes: X.roi_pooling(x, boxes, (1, 2), 1),
        _normal(1, 1, 3, 3),
        np.array([[0, 0, 0, 2, 1]]),
    ),
    "scalar": lambda: (
        lambda X, x: [
            *(X.relu(x), X.sigmoid(x), X.one_hot(x, 3), X.smooth_l1(x, 1)),
            *(X.erf(x), X.gamma(x), X.gammaln(x)),
            X.erfinv(x / 2),
        ],
        _scalar(),
    ),
    "sequence_mask": lambda: (
        lambda X, x, n: X.sequence_mask(x, n, True, -9, axis=1),
        _normal(2, 3),
        _ints(1, 2),
    ),
    "slice": lambda: (lambda X, x: X.slice(x, (1,), (3,)), _normal(4)),
    "topk": lambda: (lambda X, x: [X.topk(x), *X.topk(x, k=2, ret_typ="both")], _normal(4)),
}


@program(cases=list(_OPERATORS))
@_in_numpy_mode
def operator(name):
    function, *inputs = _OPERATORS[name]()
    block = _Applied(function)
    block.hybridize()
    return function(npx, *inputs), block(*inputs)


@_in_numpy_mode
def errors():
    classic, dense, hybrid = mx.nd.ones((2, 2)), nn.Dense(2, in_units=2), nn.Dense(2, in_units=2)
    dense.initialize()
    hybrid.initialize()
    hybrid.hybridize()
    return [
        raised(lambda: npx.relu(classic)),
        raised(lambda: npx.softmax([1, 2])),
        raised(lambda: npx.constraint_check(np.ones(2) > 1, "too small")),
        raised(dense, classic),
        raised(hybrid, classic),
        raised(mx.nd.save, "unwritten.params", np.ones(2)),
        raised(npx.save, "unwritten.params", classic),
        raised(gluon.Parameter("weight", shape=(0, 2)).initialize),
        raised(gluon.Parameter("weight", shape=(-1, 2)).initialize),
    ]


@_in_numpy_mode
def printed_forms():
    blocks = [nn.Dense(2), nn.Conv2D(4, 3, groups=2), nn.Conv2DTranspose(2, 3), nn.BatchNorm(), nn.LayerNorm()]
    blocks += [nn.InstanceNorm(), rnn.LSTM(3), rnn.GRUCell(3)]
    known = [gluon.utils.shape_is_known(shape) for shape in (None, (), (0, 2), (-1, 2))]
    return [[repr(block), repr(block.collect_params())] for block in blocks], known


@_in_numpy_mode
def parameters():
    params = gluon.ParameterDict()
    scalar = params.get("scalar", shape=(), init=mx.init.Normal(1e-9))
    late = params.get("late", shape=(-1, 2), init=_Drawn())
    params.get("late", shape=(3, -1))
    constant = params.get_constant("constant", [1, 2])
    params.initialize(ctx=[mx.cpu(0), mx.cpu(1)])
    drawn = late.data().copy()
    late.set_data(np.ones((3, 2)))
    params.reset_ctx(mx.cpu(1))
    late.cast("float64")
    return (
        scalar.data(),
        scalar.grad(),
        drawn,
        late.list_data(),
        late.grad(),
        constant.data(),
        type(late.var()).__name__,
    )


class _Residual(gluon.HybridBlock):
    def __init__(self):
        super().__init__()
        with self.name_scope():
            self.conv, self.norm = nn.Conv2D(2, 3, padding=1, use_bias=False), nn.BatchNorm()
            self.scale = self.params.get("scale_weight", shape=(1,))

    def hybrid_forward(self, F, x, scale):
        return F.npx.relu(self.norm(self.conv(x)) + x) * F.np.tanh(scale)


def _chain(*blocks):
    chain = nn.HybridSequential()
    chain.add(*blocks)
    return chain


def _model():
    return _chain(nn.Conv2D(2, 2, activation="tanh"), _Residual(), nn.Flatten(), nn.Dense(8), nn.Dense(3))


def _export_model(path):
    with mx.name.NameManager():
        net = _model()
        net.initialize(_Drawn())
        net.hybridize()
        net(np.ones((1, 1, 3, 3)))
    net.export(str(path))
    return net


_LAYERS = {
    "model": lambda: (_model(), _normal(3, 1, 3, 3)),
    "dense": lambda: (_chain(nn.Dense(3, "relu", flatten=False), nn.LayerNorm(), nn.Dropout(0)), _normal(2, 2, 3)),
    "images": lambda: (_chain(nn.Conv2DTranspose(2, 2), nn.MaxPool2D(), nn.GlobalAvgPool2D()), _normal(1, 1, 3, 3)),
    "activations": lambda: (_chain(nn.LeakyReLU(0.1), nn.PReLU(), nn.ELU(), nn.SELU(), nn.Swish()), _normal(2, 3)),
    "embedding": lambda: (nn.Embedding(3, 2), _ints([2, 0], [1, 2])),
    "lambda": lambda: (_chain(nn.Dense(2), nn.HybridLambda(lambda F, x: F.np.exp(x))), _normal(2, 3)),
    "lstm": lambda: (rnn.LSTM(2, 2, bidirectional=True), _normal(3, 2, 2)),
}


@program(cases=[f"{name} {mode}" for name in _LAYERS for mode in ("eager", "hybridized")])
@_in_numpy_mode
def training(case):
    name, mode = case.split()
    net, x = _LAYERS[name]()
    net.initialize(_Drawn())
    net.hybridize(mode == "hybridized")
    trainer = gluon.Trainer(net.collect_params(), "sgd", {"learning_rate": 0.1, "momentum": 0.9})
    for _ in range(2):
        with autograd.record():
            y = net(x)
            loss = (y - 1) ** 2
        loss.backward()
        trainer.step(2)
    return y, [param.data() for param in net.collect_params().values()]


_LOSSES = {
    "l2": lambda: (gluon.loss.L2Loss(), _normal(2, 3), _normal(6), _normal(2, 3) > 0),
    "l2 of a vector": lambda: (gluon.loss.L2Loss(), _normal(3), _ints(1, 2, 3)),
    "l2 in float64": lambda: (gluon.loss.L2Loss(), _normal(3), _normal(3).astype("float64")),
    "l1": lambda: (gluon.loss.L1Loss(weight=2), _normal(2, 3), _normal(2, 3), _scalar()),
    "softmax": lambda: (gluon.loss.SoftmaxCrossEntropyLoss(), _normal(2, 3), _ints(2, 0), _ints([1], [0])),
    "dense labels": lambda: (gluon.loss.SoftmaxCELoss(sparse_label=False), _normal(2, 3), _normal(2, 3)),
    "sigmoid": lambda: (gluon.loss.SigmoidBCELoss(), _normal(2, 3), np.array([[0, 1, 1], [1, 0, 0]]), _normal(3)),
}


@program(cases=list(_LOSSES))
@_in_numpy_mode
def loss(name):
    block, *inputs = _LOSSES[name]()
    eager = block(*inputs)
    block.hybridize()
    return eager, block(*inputs)


@program(cases=["mxnet", "regluon"])
@_in_numpy_mode
def exported_model(writer):
    net = gluon.SymbolBlock.imports(f"{_MODELS / writer}-symbol.json", ["data"], f"{_MODELS / writer}-0000.params")
    return net(_normal(2, 1, 3, 3))


@_in_numpy_mode
def files():
    arrays = {"scalar": _scalar(), "empty": np.ones((0, 2)), "integers": _ints(1, 2)}
    net = _chain(nn.Dense(2, in_units=1))
    net.initialize(_Drawn())
    with tempfile.TemporaryDirectory() as folder:
        npx.save(f"{folder}/named", arrays)
        npx.save(f"{folder}/one", arrays["integers"])
        net.save_parameters(f"{folder}/net")
        other = _chain(nn.Dense(2))
        other.load_parameters(f"{folder}/net")
        contents = [Path(folder, name).read_bytes().hex() for name in ("named", "one", "net")]
        loaded = npx.load(f"{folder}/named"), npx.load(f"{folder}/one"), other[0].weight.data()
    return contents, loaded, bytes(_ints(1).__getstate__()["handle"]).hex(), pickle.loads(pickle.dumps(_scalar()))


@_in_numpy_mode
def classes_that_callbacks_get():
    seen = {}

    def note(who, array):
        seen[who] = type(array).__name__

    class Initializer(mx.init.Initializer):
        def _init_weight(self, name, arr):
            note("initializer", arr)

    class Optimizer(mx.optimizer.Optimizer):
        def update(self, index, weight, grad, state):
            note("optimizer", grad)

    class Layer(nn.Dense):
        def hybrid_forward(self, F, x, weight, bias):
            note("subclass", weight)
            return F.np.exp(super().hybrid_forward(F, x, weight, bias))

    net = Layer(2, activation="relu", in_units=2)
    net.initialize(Initializer())
    net.act.register_forward_hook(lambda block, args, output: note("hook", output))
    with autograd.record():
        y = net(np.ones((1, 2)))
    y.backward()
    gluon.Trainer(net.collect_params(), Optimizer()).step(1)
    return seen, y, rnn.LSTM(2).begin_state(1)


@_in_numpy_mode
def custom_operator():
    seen = []

    class Double(mx.operator.CustomOp):
        def forward(self, is_train, req, in_data, out_data, aux):
            seen.append(type(in_data[0]).__name__)
            self.assign(out_data[0], req[0], in_data[0] * 2)

    @mx.operator.register("double_in_numpy_mode")
    class Prop(mx.operator.CustomOpProp):
        def create_operator(self, ctx, shapes, dtypes):
            return Double()

    return mx.nd.Custom(mx.nd.ones(2), op_type="double_in_numpy_mode").asnumpy(), seen


@_in_numpy_mode
def several_contexts():
    contexts = [mx.cpu(0), mx.cpu(1)]
    net = nn.Dense(1, in_units=2)
    net.initialize(_Drawn(), contexts)
    trainer = gluon.Trainer(net.collect_params(), "adam")
    parts = gluon.utils.split_and_load(normal(4, 2), contexts)
    with autograd.record():
        losses = [net(part) ** 2 for part in parts]
    autograd.backward(losses)
    trainer.step(4)
    return parts, net.weight.list_data(), gluon.utils.split_and_load(onp.ones(2), contexts[:1])


@_in_numpy_mode
def loading_data():
    images = np.array(onp.arange(96).reshape(2, 4, 4, 3), dtype="uint8")
    steps = transforms.Compose([transforms.Resize(2), transforms.ToTensor(), transforms.Normalize(0.5, 2)])
    dataset = gluon.data.ArrayDataset(images, np.array([3, 4])).transform_first(steps)
    return list(gluon.data.DataLoader(dataset, 2)), list(gluon.data.DataLoader([(1, 2.0, onp.ones(2))] * 2, 2))


@_in_numpy_mode
def images():
    pixels = onp.arange(48, dtype="uint8").reshape(4, 4, 3)
    content = mx.recordio.unpack(mx.recordio.pack_img((0, 0, 0, 0), pixels, quality=1, img_fmt=".png"))[1]
    image = mx.image.imdecode(content)
    return image, mx.image.imresize(image, 2, 2), mx.image.center_crop(image, (2, 2)), mx.image.resize_short(image, 2)


@_in_numpy_mode
def metrics():
    scores, labels = np.array([[0.25, 0.75], [0.5, 0.125]]), np.array([1, 1])
    metric = mx.metric.create(["ce", "f1"])
    metric.update([labels], [scores])
    return metric.get()
