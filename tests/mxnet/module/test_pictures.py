"""mx.viz, where it departs from MXNet or draws."""

import importlib.util
import re

import pytest

import mxnet as mx
from tests.oracle.symbolic import network

needs_graphviz = pytest.mark.skipif(not importlib.util.find_spec("graphviz"), reason="graphviz is not installed")


def test_a_summary_counts_the_real_weights_once(capsys):
    data, weight = mx.sym.var("data"), mx.sym.var("weight")
    dense = [mx.sym.FullyConnected(data, weight, num_hidden=2, no_bias=no_bias) for no_bias in (False, True)]
    mx.viz.print_summary(mx.sym.Group(dense), {"data": (1, 3, 4)})
    assert f"Total params: {2 * 3 * 4 + 2}\n" in capsys.readouterr().out


@needs_graphviz
def test_a_picture_has_each_layer_and_the_shapes_between_them():
    source = mx.viz.plot_network(network(), shape={"data": (8, 5)}).source
    layers = re.findall(r'^\tn\d+ \[label="?([^"\s]+)', source, re.MULTILINE)
    assert layers == ["data", "FullyConnected", "Activation", "FullyConnected", "softmax_label", "softmax"]
    assert re.findall(r"(n\d+ -> n\d+) \[label=(\d+)", source) == [
        ("n1 -> n0", "5"),
        ("n2 -> n1", "4"),
        ("n3 -> n2", "4"),
        ("n5 -> n3", "3"),
    ]
    assert "first_weight" in mx.viz.plot_network(network(), hide_weights=False).source


@needs_graphviz
def test_names_stay_text():
    source = mx.viz.plot_network(mx.sym.var('<b>"\\N&amp;</b>')).source
    assert r'label="<b>\"\\N&amp;amp;</b>"' in source


@needs_graphviz
def test_repeated_names_warn_and_stay_apart():
    net = mx.sym.relu(mx.sym.relu(mx.sym.var("data"), name="twice"), name="twice")
    with pytest.warns(RuntimeWarning, match="same name.*twice"):
        assert mx.viz.plot_network(net).source.count("label=twice") == 2
