"""An export is a side of a comparison."""

import pytest

import mxnet as mx
import regluon
from tests.regluon.export.running import normal, scale_weight, small_network


def test_agrees_and_then_names_a_changed_layer(target):
    net, x = small_network(), normal(3, 3, 8, 8)
    regluon.export(net, x[:1], target)
    report = regluon.compare(net, x, "cpu", target)
    assert report.verdict in ("same", "rounding")
    assert {"0", "1.0", "1.1", "3"} <= {row.layer for row in report.rows}
    scale_weight(target, "1.0.weight", 1.01)
    report = regluon.compare(net, x, target, "reference")
    assert (report.verdict, report.first.layer, report.departs) == ("different", "1.0", "a")


def test_a_checkpoint_with_a_loss_head(target, tmp_path):
    hidden = mx.sym.tanh(mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=3, no_bias=True, name="fc"))
    prefix, x = str(tmp_path / "old"), normal(2, 4)
    weights = {"fc_weight": mx.nd.array(normal(3, 4))}
    mx.model.save_checkpoint(prefix, 0, mx.sym.SoftmaxOutput(hidden, name="softmax"), weights, {})
    regluon.export(prefix, x, target)
    assert regluon.compare(prefix, x, "cpu", target)
    scale_weight(target, "fc_weight" if target.suffix else "fc.weight", 1.01)
    assert regluon.compare(prefix, x, "cpu", target).first.layer == "fc"


def test_only_predictions_can_be_compared(tmp_path):
    net, x = small_network(), normal(1, 3, 8, 8)
    regluon.export(net, x, tmp_path / "net.onnx")
    for side, options in (("cpu,train", {}), ("cpu", {"backward": True})):
        with pytest.raises(regluon.ComparisonError, match="compared by its predictions"):
            regluon.compare(net, x, side, tmp_path / "net.onnx", **options)
    (tmp_path / "net.onnx").write_bytes(b"\xff not a model")
    for path in (tmp_path / "net.onnx", tmp_path):
        with pytest.raises(regluon.ComparisonError, match="Cannot run the export"):
            regluon.compare(net, x, "cpu", path)
