"""A checkpoint as training left it, with a loss head and a fixed gamma, compares or says how to cut it."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import sym
from regluon.comparison.engine import run_comparison
from regluon.comparison.inputs import draw_inputs
from regluon.comparison.results import ComparisonError
from tests.regluon.comparison.helpers import REAL, needs_wheel, where

DATA = draw_inputs(["4,3,8,8"])
HEADS = {
    "softmax": lambda x: sym.SoftmaxOutput(x, name="softmax"),
    "svm": lambda x: sym.SVMOutput(x, sym.var("y"), name="svm"),
    "linear": lambda x: sym.LinearRegressionOutput(x, sym.var("y")),
    "logistic": lambda x: sym.LogisticRegressionOutput(x, sym.var("y") * 0.5),
    "absolute": lambda x: sym.MAERegressionOutput(x, name="mae"),
    "made": lambda x: sym.MakeLoss(sym.square(x - sym.var("label"))),
    "reshaped": lambda x: sym.SoftmaxOutput(x, sym.var("softmax_label").reshape((-1,))),
    "unmarked": lambda x: sym.MakeLoss(sym.square(sym.broadcast_sub(x, sym.var("y")))),
}


def save(folder, head, **norm):
    x = sym.BatchNorm(sym.Convolution(sym.var("data"), num_filter=4, kernel=(3, 3), name="conv"), name="bn", **norm)
    x = sym.FullyConnected(sym.Pooling(x, kernel=(3, 3), stride=(2, 2), pool_type="max"), num_hidden=5, name="fc")
    draw = np.random.default_rng(0).uniform
    args, _, aux = x.infer_shape(data=DATA[0].shape)
    args = {name: mx.nd.array(draw(-0.3, 0.3, shape)) for name, shape in zip(x.list_arguments(), args, strict=True)}
    aux = {name: mx.nd.array(draw(1, 2, shape)) for name, shape in zip(x.list_auxiliary_states(), aux, strict=True)}
    del args["data"]
    mx.model.save_checkpoint(str(folder / "it's"), 7, HEADS[head](x), args, aux)
    return str(folder / "it's")


@pytest.mark.parametrize("head", ["softmax", "svm", "linear", "logistic", "absolute", "made"])
def test_labels_may_be_left_out_and_a_fault_is_still_found(tmp_path, head):
    model = save(tmp_path, head)
    result = run_comparison(model, DATA, "hybrid", "reference", steps=1)
    assert result.verdict == "rounding"
    assert any("Labels that were not given are zeros" in note for note in result.notes)
    result = run_comparison(model, DATA, "cpu", "batchnorm=mxnet-cudnn", steps=1)
    assert where(result) == ("bn", "running_var", "forward", 0)


@pytest.mark.parametrize(("head", "label", "shape"), [("reshaped", "softmax_label", (4, 1)), ("unmarked", "y", (4, 5))])
def test_both_remedies_for_an_unknown_label_work(tmp_path, head, label, shape):
    model = save(tmp_path, head)
    with pytest.raises(ComparisonError, match=f"in the order data, {label}. Or cut") as caught:
        run_comparison(model, DATA, "predict", "predict,reference")
    exec(str(caught.value).partition("-cut: ")[2], {"mx": mx})
    assert mx.sym.load(f"{model}-cut-symbol.json").list_outputs() == ["fc_output"]
    assert run_comparison(f"{model}-cut", DATA, "predict", "predict,reference").verdict == "rounding"
    result = run_comparison(model, [*DATA, np.ones(shape, "float32")], "cpu", "reference", steps=1)
    assert (result.verdict, any("Labels" in note for note in result.notes)) == ("rounding", False)


def test_a_second_data_input_is_not_taken_for_a_label(tmp_path):
    side = sym.var("side")
    graph = sym.LinearRegressionOutput(sym.var("data") + side, side + sym.var("y"))
    mx.model.save_checkpoint(str(tmp_path / "net"), 0, graph, {"unused": mx.nd.ones(1)}, {})
    with pytest.raises(ComparisonError, match=r"takes 3 inputs \(data, side, y\), but got 1"):
        run_comparison(str(tmp_path / "net"), DATA, "cpu", "cpu")


@needs_wheel
@pytest.mark.parametrize(
    ("head", "label", "norm", "a", "b"),
    [
        ("softmax", None, {}, "predict", "predict"),
        ("softmax", None, {}, "predict", "predict,hybrid"),
        ("svm", None, {"use_global_stats": True}, "batchnorm=mxnet-cpu", "train"),
        ("softmax", "4", {}, "batchnorm=mxnet-cpu", "train"),
        ("linear", "4,5", {}, "batchnorm=mxnet-cpu", "train"),
        ("made", "4,5", {}, "batchnorm=mxnet-cpu", "train"),
    ],
)
def test_a_real_mxnet_raises_no_alarm(tmp_path, head, label, norm, a, b):
    inputs = [*DATA, *draw_inputs([label] if label else [])]
    assert where(run_comparison(save(tmp_path, head, **norm), inputs, a, f"{b},{REAL}")) is None
