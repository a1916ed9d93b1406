"""An int8 model as a side: the layer with planted outliers is named, and the remedy helps."""

import ast
import json
import re

import numpy as np
import pytest
from typer import Typer
from typer.testing import CliRunner

import mxnet as mx
import regluon
from mxnet.contrib.quantization import quantize_model, quantize_net
from mxnet.gluon import nn
from regluon.cli import compare
from tests.mxnet.contrib.quantization.helpers import error, initialized, normal, small_network

X = normal(16, 3, 8, 8)


def quantized(net, x=X, **options):
    return quantize_net(net, calib_data=[x], calib_mode="naive", **options)


def remedy_of(report):
    return ast.literal_eval(re.search(r"exclude_layers=(\[.*\])", report.causes[0].remedy)[1])


def with_an_outlying_weight():
    """The unit with the large weight is dead, so the weight does nothing but coarsen the others."""
    net = small_network(X)
    net[1].weight.data()[0] = 0
    net[2].weight.data()[:, 0] = 40
    return net


def with_an_outlying_channel():
    net = small_network(X)
    net[0][1].beta.data()[0] = 300
    net[0][4].weight.data()[:, 0] = 0
    return net


def test_a_sound_model_differs_by_rounding():
    net = small_network(X)
    small = quantized(net)
    report = regluon.compare(net, X, "cpu", small)
    assert (report.verdict, report.causes) == ("rounding", [])
    assert [row.layer for row in report.rows] == ["first_fwd", "pool_fwd", "second_fwd", "hidden_fwd", "last_fwd", ""]
    assert report.rows[0].own_error == pytest.approx(report.rows[0].difference, rel=0.01)
    assert report.rows[-1].difference == pytest.approx(error(small(X), net(X)), rel=0.01)
    assert all(row.layer in str(report) and row.layer in report.to_html() for row in report.rows)


def test_the_own_error_is_that_of_numpy():
    x, net = normal(64, 16), nn.HybridSequential()
    net.add(nn.Dense(16, use_bias=False), nn.Dense(8, use_bias=False))
    initialized(net, x)

    def rounded(values, levels):
        bound = np.abs(values).max()
        return np.clip(np.round(values / bound * levels), -128, 127) * bound / 127.5

    first, second = (layer.weight.data().asnumpy().astype("float64") for layer in net)
    hidden = x.asnumpy() @ first.T
    wanted = error(rounded(hidden, 127.5) @ rounded(second, 127).T, hidden @ second.T)
    row = regluon.compare(net, x, "cpu", quantized(net, x)).rows[1]
    assert row.own_error == pytest.approx(wanted, rel=0.03)
    assert row.difference > 1.1 * wanted


@pytest.mark.parametrize(
    ("build", "remedy"),
    [(with_an_outlying_weight, ["last_fwd"]), (with_an_outlying_channel, ["second_fwd", "pool_fwd", "first_fwd"])],
)
def test_the_planted_layer_is_named_and_excluding_it_helps(build, remedy):
    net = build()
    small = quantized(net)
    report = regluon.compare(net, X, "cpu", small)
    assert [row.layer for row in report.rows if row.status == "different"] == [report.first.layer] == remedy[:1]
    assert (remedy_of(report), report.rows[-1].status) == (remedy, "inherited")
    better = quantized(net, exclude_layers=remedy)
    assert error(better(X), net(X)) < 0.04 < 0.15 < error(small(X), net(X))
    assert regluon.compare(net, X, better, "cpu").verdict == "rounding"


class Reusing(nn.HybridBlock):
    def __init__(self):
        super().__init__(prefix="")
        self.shared, self.side = nn.Conv2D(3, 1, in_channels=3), nn.Conv2D(3, 1)

    def hybrid_forward(self, F, x):
        x = F.Activation(x + self.shared(self.shared(x)), "relu")
        left, right = (F.Pooling(x, kernel=(2, 2), pool_type=kind) for kind in ("max", "avg"))
        return F.concat(left, right), F.tanh(x) + self.side(x)


@pytest.mark.parametrize("mode", ["naive", "none"])
def test_every_name_excludes_its_layer_alone(mode):
    net = initialized(Reusing(), X)

    def rows(**options):
        return regluon.compare(net, X, "cpu", quantize_net(net, calib_data=[X], calib_mode=mode, **options)).rows[:-2]

    assert max(row.difference for row in rows()) < 0.05
    names = [row.layer for row in rows()]
    assert len(set(names)) == 6
    for name in names[:3]:
        assert [row.layer for row in rows(exclude_layers=[name])] == [each for each in names if each != name]


def test_the_command_compares_two_checkpoints_with_a_loss_head(tmp_path):
    net = with_an_outlying_weight()
    graph = mx.sym.SoftmaxOutput(net(mx.sym.var("data")), name="softmax")
    args = {name: param.data() for name, param in net.collect_params().items()}
    aux = {name: args.pop(name) for name in graph.list_auxiliary_states()}
    paths = [str(tmp_path / name) for name in ("float", "int8", "x.npz", "report.json")]
    mx.model.save_checkpoint(paths[0], 0, graph, args, aux)
    mx.model.save_checkpoint(paths[1], 0, *quantize_model(graph, args, aux, calib_mode="naive", calib_data=[X]))
    np.savez(paths[2], X.asnumpy())
    compare.register(app := Typer())
    done = CliRunner().invoke(app, [paths[0], "cpu", paths[1], "--input", paths[2], "--json", paths[3]])
    assert (done.exit_code, "exclude_layers=['last_fwd']" in done.output) == (1, True)
    saved = json.loads((tmp_path / "report.json").read_text())
    assert (saved["format"], saved["first"]["layer"], saved["b"]["dtype"]) == (1, "last_fwd", "int8")


def test_what_cannot_be_compared_says_why():
    net = small_network(X)
    small = quantized(net)
    for model, a, b, options, message in [
        (net, "cpu", net, {}, "has no quantized layer"),
        (small, "cpu", small, {}, "Give the float model first"),
        (net, small, small, {}, "such as cpu"),
        (net, "float16", small, {}, "compared with float32"),
        (net, "cpu", small, {"backward": True}, "only predicts"),
        (with_an_outlying_channel(), "cpu", small, {}, "differ in 'norm_beta'"),
        (initialized(nn.Dense(4), X), "cpu", small, {}, "no layer like 'first_fwd'"),
    ]:
        with pytest.raises(regluon.ComparisonError, match=message):
            regluon.compare(model, X, a, b, **options)
