"""The code of whole blocks: its structure, its names and how it trains."""

import ast
import copy
import subprocess
import sys

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core.export import pytorch
from mxnet._core.export.source import UnsupportedOperators
from mxnet.gluon import HybridBlock, nn, rnn
from tests.mxnet._core.export.pytorch.exporting import exported, normal
from tests.mxnet._core.export.sources import of_block, of_symbol
from tests.mxnet._core.ops.running import as_list


def chain(*layers):
    net = nn.HybridSequential()
    net.add(*layers)
    return net


class Net(HybridBlock):
    def __init__(self, function, **children):
        super().__init__()
        self.function = function
        for name, child in children.items():
            setattr(self, name, child)

    def hybrid_forward(self, F, x):
        return self.function(self, F, x)


class Residual(HybridBlock):
    def __init__(self, width):
        super().__init__()
        self.body = chain(nn.Conv2D(width, 3, padding=1), nn.BatchNorm(), nn.Activation("relu"), nn.Conv2D(2, 1))

    def hybrid_forward(self, F, x):
        return F.Activation(x + self.body(x), act_type="relu")


class Scaled(HybridBlock):
    def __init__(self):
        super().__init__()
        self.scale = self.params.get("scale", shape=(1, 4))
        self.shift = self.params.get_constant("shift", [[1, 2, 3, 4]])

    def hybrid_forward(self, F, x, scale, shift):
        return F.broadcast_add(F.broadcast_mul(x, scale), shift)


def export(net, x, folder):
    mx.random.seed(0)
    net.initialize(mx.init.Uniform(0.5))
    return exported(of_block(net, x), folder)


def assert_same(net, model, x, array=mx.nd.array):
    """The outputs, and the gradient of the input. The source's own operators are tested against MXNet's."""
    data, tensor = array(x), torch.tensor(x, requires_grad=True)
    data.attach_grad()
    with mx.autograd.record(train_mode=False):
        wanted = as_list(net(data))
        squares = [each * each for each in wanted]
    mx.autograd.backward(squares, train_mode=False)
    found = as_list(model(tensor))
    sum(each.square().sum() for each in found).backward()
    for ours, theirs in zip([*found, tensor.grad], [*wanted, data.grad], strict=True):
        np.testing.assert_allclose(ours.detach(), theirs.asnumpy(), rtol=1e-4, atol=1e-4, strict=True)


def shared_weights():
    first = nn.Dense(4, in_units=4)
    return chain(first, nn.Dense(4, in_units=4, activation="tanh", params=first.params))


def shared_block():
    norm = nn.BatchNorm()
    return chain(chain(nn.Dense(4), norm), chain(nn.Dense(4), norm))


def looped(self, F, x):
    def step(item, state):
        new = self.dense(item) + state
        return new * 2, new

    return F.contrib.foreach(step, x.transpose((1, 0, 2)), F.zeros_like(x.sum(axis=1)))


def repeated(self, F, x):
    def step(count, state):
        return state, (count + 1, self.dense(state))

    steps, (_, last) = F.contrib.while_loop(lambda count, _: count < 2, step, (F.zeros((1,)), x), max_iterations=2)
    return steps, last


MODELS = {
    "residual": (lambda: chain(Residual(3), Residual(5), nn.GlobalAvgPool2D(), nn.Dense(2)), (2, 5, 5)),
    "other axes": (lambda: chain(nn.BatchNorm(axis=-1), nn.InstanceNorm(axis=2), nn.LayerNorm(axis=1)), (3, 4, 5)),
    "lstm": (lambda: rnn.LSTM(3, 2, bidirectional=True, layout="NTC"), (5, 4)),
    "projection": (lambda: chain(rnn.LSTM(3, projection_size=2, layout="NTC"), rnn.GRU(2, layout="NTC")), (5, 4)),
    "unrolled": (lambda: Net(lambda s, F, x: s.cell.unroll(3, x, merge_outputs=True)[0], cell=rnn.LSTMCell(2)), (3, 4)),
    "called twice": (
        lambda: Net(lambda s, F, x: s.part(s.part(x).reshape((0, 2, 2))), part=chain(nn.Dense(4), nn.PReLU())),
        (4,),
    ),
    "own weights": (lambda: chain(Scaled(), nn.Dropout(0), Scaled()), (4,)),
    "shared weights": (shared_weights, (4,)),
    "shared block": (shared_block, (4,)),
    "detached": (
        lambda: Net(lambda s, F, x: s.a(F.BlockGrad(s.b(x))) + x, a=nn.Activation("relu"), b=nn.Dense(4)),
        (4,),
    ),
    "new arrays": (lambda: Net(lambda s, F, x: F.broadcast_add(s.a(x), F.arange(4) + F.ones(4)), a=nn.Dense(4)), (4,)),
    "foreach": (lambda: Net(looped, dense=nn.Dense(4, in_units=4)), (3, 4)),
    "while": (lambda: Net(repeated, dense=nn.Dense(4, in_units=4)), (4,)),
    "cond": (lambda: Net(lambda s, F, x: F.contrib.cond(F.sum(x) > 5, lambda: x * 2, lambda: F.exp(x))), (4,)),
}


@pytest.mark.parametrize("name", MODELS)
def test_models_agree_at_other_batch_sizes_and_in_double(name, tmp_path):
    build, shape = MODELS[name]
    net = build()
    model = export(net, normal(2, *shape), tmp_path).model
    assert not model.training
    for batch in (1, 3):
        assert_same(net, model, normal(batch, *shape))
    wide = as_list(copy.deepcopy(model).double()(torch.tensor(normal(2, *shape)).double()))
    assert {each.dtype for each in wide} == {torch.float64}


def test_numpy_model(tmp_path):
    def function(self, F, x):
        y = F.npx.reshape(self.dense(x), (-2, -6, 2, -1))
        return F.np.concatenate([F.np.tanh(y).sum(axis=1), 1 - F.np.maximum(x, 0.1) ** 2], axis=1)

    with mx.util.np_shape(True), mx.util.np_array(True):
        net = Net(function, dense=nn.Dense(6))
        assert_same(net, export(net, mx.np.array(normal(2, 4)), tmp_path).model, normal(3, 4), mx.np.array)


def test_like_blocks_share_a_class_and_keys_follow_the_paths(tmp_path):
    model = export(MODELS["residual"][0](), normal(2, 2, 5, 5), tmp_path).model
    assert type(model[0]) is type(model[1])
    assert type(model[0]).__name__ == "Residual"
    assert [type(each).__name__ for each in model[1].body] == ["Conv2d", "BatchNorm2d", "ReLU", "Conv2d"]
    assert model.state_dict()["1.body.0.weight"].shape == (5, 2, 3, 3)
    assert model.state_dict()["3.weight"].shape == (2, 2)
    assert model(torch.zeros(1, 2, 9, 7)).shape == (1, 2)


def test_shared_stays_shared_and_frozen_stays_frozen(tmp_path):
    model = export(shared_weights(), normal(2, 4), tmp_path).model.double()
    assert model[0].weight is model[1].weight
    model = export(shared_block(), normal(2, 4), tmp_path).model.double()
    assert model[0][1] is model[1][1]

    net = chain(nn.Dense(4), nn.BatchNorm(scale=False), Scaled(), nn.Dense(2))
    net[0].collect_params().setattr("grad_req", "null")
    model = export(net, normal(2, 4), tmp_path).model
    trained = {name for name, each in model.named_parameters() if each.requires_grad}
    assert trained == {"1.bias", "2.scale", "3.weight", "3.bias"}
    assert dict(model.named_buffers())["2.shift"].tolist() == [[1, 2, 3, 4]]


@pytest.mark.parametrize("is_frozen", [False, True])
def test_running_statistics_move_as_stated(is_frozen, tmp_path):
    x = normal(6, 3)
    folder = export(chain(nn.BatchNorm(momentum=0.75, use_global_stats=is_frozen)), x, tmp_path)
    folder.model.train()(torch.tensor(x))
    share = 0 if is_frozen else 0.25
    np.testing.assert_allclose(folder.model[0].running_mean, share * x.mean(0), atol=1e-6)
    np.testing.assert_allclose(folder.model[0].running_var, 1 - share + share * x.var(0, ddof=1), atol=1e-6)
    assert ("unbiased" in folder.path.read_text()) != is_frozen


def test_a_layer_in_a_loop_keeps_its_name(tmp_path):
    model = export(MODELS["foreach"][0](), normal(2, 3, 4), tmp_path).model
    assert list(model.state_dict()) == ["dense.weight", "dense.bias"]


def test_embeddings_clip_their_indices(tmp_path):
    net, x = chain(nn.Embedding(3, 2)), np.array([[-1, 0.9, 2, 7]], np.float32)
    np.testing.assert_array_equal(
        export(net, x, tmp_path).run([x])[0], net[0].weight.data().asnumpy()[None, [0, 0, 2, 2]]
    )


def test_multipliers_are_stated(tmp_path):
    net = nn.Dense(2)
    net.bias.lr_mult = 2
    assert "lr_mult" in export(net, normal(2, 3), tmp_path).path.read_text()
    assert "lr_mult" not in export(nn.Dense(2), normal(2, 3), tmp_path).path.read_text()


def test_long_lines_are_broken(tmp_path):
    x = normal(2, 40)
    folder = export(Net(lambda s, F, x: list(x.split(40))[::-1]), x, tmp_path)
    assert max(map(len, folder.path.read_text().splitlines())) <= 120
    np.testing.assert_array_equal(np.hstack(folder.run([x])), x[:, ::-1])


HOSTILE = [
    '"""\nraise SystemExit\n"""',
    "a'b",
    "a-b",
    "a_b",
    "class",
    "forward",
    "training",
    "层",
    "ﬁ",
    "fi",
    "0",
    "__x",
]
HOSTILE += ["torch", "self", "F", "_modules", "a.b", "_v0_", "x" * 300, "\\", "weight"]


def test_hostile_names_stay_data(tmp_path):
    def function(self, F, x):
        return F.add_n(*(child(x) for child in self._children.values()))

    net = type("nn\n'", (Net,), {})(function)
    for name in HOSTILE:
        net.register_child(type(name, (nn.Dense,), {})(2, activation="tanh", prefix=f"{name}_"), name)
    x, graph, weights = normal(2, 2), mx.sym.var(HOSTILE[0]), {}
    folder = export(net, x, tmp_path)
    assert_same(net, folder.model, x)

    wanted = x
    for seed, name in enumerate(HOSTILE):
        graph = mx.sym.FullyConnected(graph, num_hidden=2, no_bias=True, name=name).tanh()
        weights[f"{name}_weight"] = normal(2, 2, seed=seed)
        wanted = np.tanh(wanted @ weights[f"{name}_weight"].T)
    flat = exported(of_symbol(graph, {HOSTILE[0]: x}, weights), tmp_path)
    np.testing.assert_allclose(flat.run([x])[0], wanted, atol=1e-4)
    for code in (folder.path.read_text(), flat.path.read_text()):
        assert code.isascii()
        assert not any(isinstance(each, ast.Raise) for each in ast.walk(ast.parse(code)))


def test_all_obstacles_are_listed_before_writing(tmp_path):
    graph = mx.sym.image.resize(mx.sym.image.resize(mx.sym.var("x"), size=3, name="one"), size=2, name="two")
    with pytest.raises(UnsupportedOperators, match="_image_resize in one, two"):
        pytorch.write(of_symbol(graph, {"x": normal(2, 4, 4, 3)}), tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.clients
def test_loads_elsewhere_without_mxnet(tmp_path):
    folder = export(MODELS["residual"][0](), normal(2, 2, 5, 5), tmp_path).path.parent
    program = "import sys; sys.modules['mxnet'] = None; sys.path.append(sys.argv[1]); import model, torch; "
    program += "print(list(model.load()(torch.zeros(3, 2, 4, 4)).shape))"
    assert subprocess.check_output([sys.executable, "-c", program, folder], cwd="/", text=True) == "[3, 2]\n"
