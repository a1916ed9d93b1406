"""``mx.onnx.export_model`` takes its arguments in each of MXNet's forms."""

import numpy as np
import onnx
import pytest

import mxnet as mx
from tests.regluon.export.running import normal, run_export

WEIGHT = normal(2, 3, 1, 1)
GRAPH = mx.sym.Convolution(mx.sym.var("data"), kernel=(1, 1), num_filter=2, no_bias=True, name="conv")


def sizes(path):
    return [
        [each.dim_param or each.dim_value for each in value.type.tensor_type.shape.dim]
        for value in onnx.load(path).graph.input
    ]


@pytest.mark.parametrize("form", ["files", "dict", "prefixed", "pair"])
def test_forms_of_the_graph_and_its_weights(tmp_path, form):
    weights, path, x = {"conv_weight": mx.nd.array(WEIGHT)}, tmp_path / "net.onnx", normal(5, 3, 2, 2)
    mx.model.save_checkpoint(str(tmp_path / "net"), 0, GRAPH, weights, {})
    given = {
        "files": (str(tmp_path / "net-symbol.json"), str(tmp_path / "net-0000.params")),
        "dict": (GRAPH, weights),
        "prefixed": (GRAPH, {"arg:conv_weight": weights["conv_weight"]}),
        "pair": (GRAPH, [weights, {}]),
    }[form]
    assert mx.contrib.onnx.export_model(*given, [(1, 3, 2, 2)], np.float32, str(path)) == str(path)
    np.testing.assert_allclose(run_export(path, x)[0], np.einsum("nchw,oc->nohw", x, WEIGHT[..., 0, 0]), atol=1e-6)


def test_dynamic_axes_and_inner_shapes(tmp_path):
    path, weights = tmp_path / "net.onnx", {"conv_weight": mx.nd.array(WEIGHT)}
    options = {"input_shape": [(1, 3, 4, 4)], "input_type": [np.float32], "onnx_file_path": path, "dynamic": True}
    mx.onnx.export_model(GRAPH, weights, dynamic_input_shapes=[(1, 3, None, "width")], **options)
    assert sizes(path) == [[1, 3, "size1", "width"]]
    mx.onnx.export_model(mx.sym.relu(GRAPH), weights, run_shape_inference=True, **options)
    assert sizes(path) == [["batch", 3, "size2", "size3"]]
    assert len(onnx.load(path).graph.value_info) == 1


def test_inputs_go_by_their_numbers_and_come_back_from_import(tmp_path):
    path = str(tmp_path / "net.onnx")
    mx.onnx.export_model(
        mx.sym.broadcast_sub(mx.sym.var("data1"), mx.sym.var("data0")), {}, [(2, 1), (2, 3)], onnx_file_path=path
    )
    assert sizes(path) == [["batch", 1], ["batch", 3]]
    net = mx.onnx.import_to_gluon(path, mx.cpu())
    assert net(mx.nd.ones((1, 1)), mx.nd.array([[1, 2, 4]])).asnumpy().tolist() == [[0, 1, 3]]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((GRAPH, {}, [(1, 3, 2, 2)]), mx.MXNetError, "data, conv_weight"),
        ((GRAPH, {"conv_weight": WEIGHT}, None), ValueError, "in_shapes"),
        ((GRAPH, {"conv_weight": WEIGHT}, (1, 3, 2, 2)), ValueError, "in_shapes"),
        ((GRAPH, {"conv_weight": WEIGHT}, [(1, 5, 2, 2)]), mx.MXNetError, "conv"),
        ((GRAPH, 3, [(1, 3, 2, 2)]), ValueError, "params must be"),
        ((mx.gluon.nn.Dense(1), {}, [(1, 3)]), ValueError, r"regluon\.export"),
    ],
)
def test_bad_arguments(tmp_path, arguments, error, message):
    with pytest.raises(error, match=message):
        mx.onnx.export_model(*arguments, onnx_file_path=tmp_path / "net.onnx")
    assert not list(tmp_path.iterdir())


def test_operator_support():
    assert {"Convolution", "_contrib_box_nms", "_npi_matmul"} <= set(mx.onnx.get_operator_support())
    assert "Custom" not in mx.onnx.get_operator_support(20)
