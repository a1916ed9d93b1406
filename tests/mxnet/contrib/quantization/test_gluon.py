"""``quantize_net``: the models and the data that it takes, and the block that it gives."""

import copy
import logging
import subprocess

import numpy as np
import pytest

import mxnet as mx
from mxnet._core.graph.ir import nodes_of as graph_nodes
from mxnet.contrib.quantization import quantize_net, quantize_net_v2
from mxnet.gluon import nn
from mxnet.gluon.data import ArrayDataset, DataLoader
from tests.mxnet.contrib.quantization.helpers import (
    error,
    initialized,
    int8_layers,
    nodes_of,
    normal,
    range_of,
    small_network,
)
from tests.regluon.comparison.helpers import REAL, needs_wheel

X = normal(16, 3, 8, 8)
LAYERS = ["first_fwd", "pool_fwd", "second_fwd", "hidden_fwd", "last_fwd"]


@pytest.fixture(scope="module")
def net():
    return small_network(X)


def naive(net, *inputs, **options):
    return quantize_net_v2(net, calib_data=[inputs], calib_mode="naive", **options)


@pytest.mark.parametrize("granularity", ["tensor-wise", "channel-wise"])
@pytest.mark.parametrize(("mode", "dtype"), [("naive", "auto"), ("naive", "int8"), ("none", "auto")])
def test_it_is_close_to_float(net, mode, dtype, granularity):
    small = quantize_net_v2(net, dtype, quantize_granularity=granularity, calib_data=[X], calib_mode=mode)
    assert int8_layers(small) == LAYERS
    assert 0 < error(small(X), net(X)) < 0.05


@pytest.mark.parametrize("hybridized", [False, True])
def test_the_float_network_is_left_as_it_was(hybridized):
    net = small_network(X)
    net.hybridize(hybridized)
    before, compiled = net(X).asnumpy(), net._cached_op
    with mx.autograd.record():
        small = naive(net, X)
    for param in small.collect_params().values():
        param.data()[:] = 0
    assert (net._active, net._cached_op) == (hybridized, compiled)
    np.testing.assert_array_equal(net(X).asnumpy(), before)


def test_it_is_saved_loaded_and_copied(net, tmp_path):
    small = naive(net, X, exclude_layers=["second"])
    small.export(tmp_path / "net")
    loaded = mx.gluon.SymbolBlock.imports(tmp_path / "net-symbol.json", "data", tmp_path / "net-0000.params")
    for other in loaded, copy.deepcopy(small):
        np.testing.assert_array_equal(other(X).asnumpy(), small(X).asnumpy())
    with pytest.raises(ValueError, match="quantized already"):
        naive(loaded, X)


IN_MXNET = """
import mxnet as mx
x = mx.nd.load("x")[0]
floats, ours = (mx.gluon.SymbolBlock.imports(n + "-symbol.json", "data", n + "-0000.params") for n in ("a", "b"))
own = mx.contrib.quantization.quantize_net(floats, calib_data=mx.io.NDArrayIter(x, batch_size=16), calib_mode="naive")
mx.nd.save("results", [ours(x), own(x)])
"""


@needs_wheel
def test_mxnet_runs_it_as_it_runs_its_own(tmp_path):
    net = small_network(X)
    net.optimize_for(X)
    net.export(tmp_path / "a")
    naive(net, X).export(tmp_path / "b")
    mx.nd.save(str(tmp_path / "x"), X)
    subprocess.run([REAL.removeprefix("python="), "-c", IN_MXNET], cwd=tmp_path, check=True)
    assert error(*mx.nd.load(str(tmp_path / "results"))) < 0.01


def test_nodes_keep_their_layers(net):
    layers = {node.name: node.layer for node in graph_nodes(naive(net, X)._cached_graph[1]._outputs)}
    assert layers["quantized_sg_mkldnn_conv_bn_act_0"] == ("first", "0.0")
    assert layers["quantized_pool_fwd"] == ("pool", "0.3")


def test_it_runs_on_a_gpu(net, gpu):
    assert error(naive(net, X, ctx=gpu)(X.as_in_context(gpu)), net(X)) < 0.05


SOURCES = {
    "labelled loader": lambda: DataLoader(ArrayDataset(X, np.arange(16)), 4),
    "loader": lambda: DataLoader(X, 4),
    "iterator": lambda: mx.io.NDArrayIter({"image": X}, np.arange(16), 4),
    "generator": lambda: (X[start : start + 4].asnumpy().astype("float64") for start in range(0, 16, 4)),
}


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize(("asked", "seen"), [(None, 16), (3, 4)])
def test_calibration_reads_whole_batches_up_to_the_number_asked_for(net, source, asked, seen):
    small = quantize_net(net, calib_data=SOURCES[source](), calib_mode="naive", num_calib_examples=asked)
    values = X.asnumpy()[:seen]
    assert range_of(small, "data_quantize") == pytest.approx((values.min(), values.max()))


@pytest.mark.parametrize("shapes", [[mx.io.DataDesc("data", X.shape)], [("data", X.shape)]])
def test_shapes_are_enough_without_calibration_even_before_the_first_call(shapes):
    net = nn.Dense(4)
    net.initialize()
    assert 0 < error(quantize_net(net, data_shapes=shapes)(X), net(X)) < 0.03


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"calib_data": []}, "no batches"),
        ({"calib_data": DataLoader(X[:3], 4, last_batch="discard")}, "no batches"),
        ({"calib_data": [np.zeros((0, 3, 8, 8))]}, "only empty batches"),
        ({"calib_data": X}, "must be a DataIter"),
        ({"calib_data": [["text"]]}, "must hold arrays"),
        ({"calib_data": [X, X * np.nan]}, "'data' has NaN"),
        ({"calib_data": [X, X / 0], "calib_mode": "entropy"}, "'data' has NaN or infinity"),
        ({"num_calib_examples": 0}, "positive"),
        ({"calib_mode": "customize"}, "needs a LayerOutputCollector"),
        ({"exclude_layers": "first"}, "exclude_layers must be a list"),
        ({"data_shapes": [X.shape]}, "data_shapes must be"),
        ({"ctx": [mx.cpu()]}, "one context"),
    ],
)
def test_bad_arguments(net, options, message):
    with pytest.raises(ValueError, match=message):
        quantize_net(net, **{"calib_data": [X], "calib_mode": "naive", **options})


def test_only_hybrid_blocks_are_taken():
    with pytest.raises(ValueError, match="HybridSequential"):
        naive(nn.Sequential(), X)


def test_a_weight_that_is_not_finite_is_named():
    net = nn.Dense(2, in_units=2, prefix="bad_")
    net.initialize(mx.init.Constant(np.inf))
    with pytest.raises(ValueError, match="'bad_weight' has NaN or infinity"):
        quantize_net(net, data_shapes=[("data", (1, 2))])


@pytest.mark.parametrize(
    ("options", "excluded"),
    [
        *[
            ({"exclude_layers": [name]}, ["first_fwd"])
            for name in ("first_fwd", "first", "norm_fwd", "0.0", "sg_mkldnn_conv_bn_act_0")
        ],
        ({"exclude_layers": ["0"]}, LAYERS[:3]),
        ({"exclude_layers_match": ["st_"]}, ["first_fwd", "last_fwd"]),
        ({"exclude_layers_match": ["con"]}, ["second_fwd"]),
        ({"exclude_layers_match": ["sg_mkldnn_fully"]}, LAYERS[3:]),
        ({"exclude_operators": ["FullyConnected", "Pooling"]}, ["pool_fwd", *LAYERS[3:]]),
        ({"exclude_operators": ["_sg_mkldnn_conv"], "quantize_mode": "smart"}, LAYERS[:3]),
    ],
)
def test_exclusions(net, options, excluded):
    assert int8_layers(naive(net, X, **options)) == [name for name in LAYERS if name not in excluded]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"exclude_layers": ["frist_fwd"]}, "'frist_fwd' .did you mean 'first_fwd'"),
        ({"exclude_layers_match": ["first.*"]}, "pattern 'first.*'"),
        ({"exclude_operators": ["Dense"]}, "operator 'Dense'"),
        ({"LayerOutputCollector": object()}, "'customize' only"),
    ],
)
def test_what_has_no_effect_warns(net, options, message):
    with pytest.warns(UserWarning, match=message):
        assert int8_layers(naive(net, X, **options)) == LAYERS


def test_excluding_everything_gives_the_float_results(net):
    with pytest.warns(UserWarning, match="No layer is quantized"):
        assert error(naive(net, X, exclude_layers=["0", "1", "2"])(X), net(X)) < 1e-5


def test_the_logger_is_told_of_each_layer(net, caplog):
    with caplog.at_level(logging.INFO):
        naive(net, X, exclude_layers=["pool"], logger=logging)
    assert {"pool_fwd stays in float32", "sg_mkldnn_conv_1 runs in int8"} <= set(caplog.messages)


def test_uint8_does_not_lose_negative_values(net):
    with pytest.warns(UserWarning, match="negative values in 'data'"):
        assert error(naive(net, X, quantized_dtype="uint8")(X), net(X)) < 0.05
    with pytest.warns(UserWarning, match="any negative value in 'data' into 0"):
        quantize_net(net, "uint8", calib_data=[X])
    assert nodes_of(naive(net, X.abs(), quantized_dtype="uint8"))["data_quantize"]["attrs"]["out_type"] == "uint8"


def test_channel_wise_scales_keep_a_small_row_beside_a_large_one():
    x, net = normal(32, 8), nn.Dense(2, in_units=8, use_bias=False)
    net.initialize()
    net.weight.set_data(normal(2, 8, seed=1) * mx.nd.array([[1], [1000]]))
    one, each = (naive(net, x, quantize_granularity=kind)(x)[:, 0] for kind in ("tensor-wise", "channel-wise"))
    assert error(each, net(x)[:, 0]) < 0.02 < 0.5 < error(one, net(x)[:, 0])


class Siamese(nn.HybridBlock):
    def __init__(self):
        super().__init__()
        self.tower = nn.Dense(4, activation="tanh")

    def hybrid_forward(self, F, left, right, doubled=False):
        assert doubled is False
        return self.tower(left), [self.tower(right / 100), left]


def test_shared_weights_with_several_inputs_and_outputs():
    left, right = normal(32, 8), normal(32, 8, seed=1) * 100
    net = initialized(Siamese(), left, right)
    small = quantize_net(net, calib_data=[(left, right, mx.nd.zeros(32))], calib_mode="naive")
    assert sum(name.endswith("weight_quantize") for name in small.collect_params()) == 1
    (first, (second, same)), (wanted_first, (wanted_second, _)) = small(left, right), net(left, right)
    assert max(error(first, wanted_first), error(second, wanted_second)) < 0.03
    assert error(same, left) == 0
    with pytest.raises(ValueError, match="takes 2 inputs, but the data has 1"):
        naive(net, left)


class Tied(nn.HybridBlock):
    def __init__(self):
        super().__init__(prefix="")
        self.words = nn.Embedding(1000, 16, prefix="words_")
        self.scores = nn.Dense(
            1000, in_units=16, flatten=False, use_bias=False, params=self.words.params, prefix="out_"
        )

    def hybrid_forward(self, F, first, second):
        return self.scores(self.words(F.flatten(F.concat(first, second))))


@pytest.mark.parametrize("dtype", ["float32", "int32"])
@pytest.mark.parametrize(("mode", "layers"), [("full", ["words_fwd", "out_fwd"]), ("smart", ["out_fwd"])])
def test_indices_are_never_rounded(dtype, mode, layers):
    ids = [mx.nd.array(each, dtype=dtype) for each in np.random.RandomState(0).randint(1000, size=(2, 8, 3))]
    net = initialized(Tied(), *ids)
    small = naive(net, *ids, quantize_mode=mode)
    assert int8_layers(small) == layers
    assert error(small(*ids), net(*ids)) < 0.02


def test_boxes_and_scores_do_not_share_a_scale():
    class Detector(nn.HybridBlock):
        def __init__(self):
            super().__init__(prefix="")
            self.scores = nn.Dense(1, flatten=False, activation="sigmoid", prefix="scores_")

        def hybrid_forward(self, F, features, boxes):
            return F.contrib.box_nms(F.concat(self.scores(features), boxes, dim=2), 1, coord_start=1, score_index=0)

    inputs = normal(1, 4, 8), mx.nd.cumsum(normal(1, 4, 4).abs(), axis=2) * 500
    net = initialized(Detector(), *inputs)
    assert error(naive(net, *inputs)(*inputs)[0, :, 0], net(*inputs)[0, :, 0]) < 0.02


def test_numpy_arrays():
    with mx.np_shape(True), mx.np_array(True):
        x = X.as_np_ndarray()
        net = small_network(x)
        got = naive(net, x)(x)
        assert isinstance(got, mx.np.ndarray)
        assert 0 < error(got, net(x)) < 0.05


def test_dropout_is_left_out_and_what_mxnet_cannot_run_in_int8_stays_in_float():
    x, net = normal(8, 3, 6), nn.HybridSequential()
    net.add(nn.Conv1D(4, 3), mx.gluon.rnn.LSTM(8), nn.Dense(8, prefix="a_"), nn.Dropout(0.5), nn.Dense(3, prefix="b_"))
    small = naive(initialized(net, x), x, exclude_layers=["3"])
    assert int8_layers(small) == ["a_fwd", "b_fwd"]
    assert [name.startswith("quantized_") for name in nodes_of(small)][-2:] == [True, True]
    assert error(small(x), net(x)) < 0.03
