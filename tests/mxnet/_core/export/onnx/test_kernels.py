"""Where ONNX Runtime lacks a kernel, or has ways of its own."""

import numpy as np
import onnx
import pytest

import mxnet as mx
from mxnet._core.export import onnx as exporter
from mxnet._core.export.onnx.builder import Builder, Unsupported
from mxnet._core.export.onnx.kernels import fit_to_kernels
from mxnet._core.export.source import UnsupportedOperators
from tests.mxnet._core.export.onnx.exporting import exported, normal, of_function
from tests.oracle.compare import assert_same

F = mx.sym


def test_a_missing_float64_kernel_is_noted(tmp_path):
    x = normal(1, 1, 2, 2, dtype="float64")
    source = of_function(lambda x: F.Pooling(x, global_pool=True, pool_type="avg"), x)
    (note,) = exporter.write(source, tmp_path / "net.onnx")
    assert "no float64 kernel for GlobalAveragePool" in note
    assert_same(exporter.load(tmp_path / "net.onnx").run([x]), [x.mean(keepdims=True)], 1e-6)


@pytest.mark.parametrize("dtype", ["int8", "int32", "int64"])
def test_integers_stay_exact(dtype, tmp_path):
    x = np.iinfo(dtype).max - np.arange(8, dtype=dtype).reshape(2, 1, 2, 2)
    source = of_function(lambda x: [F.space_to_depth(x, 2), F.depth_to_space(x.reshape((0, 4, 1, 1)), 2), x.sort()], x)
    assert_same(exported(source, tmp_path).run([x]), [x.reshape(2, 4, 1, 1), x, np.sort(x)])


def test_a_cast_that_would_lose_digits_is_refused():
    builder = Builder(20)
    builder.add("Erf", builder.ints([2**60 + 1]))
    with pytest.raises(Unsupported, match="no Erf for int64"):
        fit_to_kernels(builder, [builder.steps.pop()])


def test_an_opset_without_a_kernel_is_an_obstacle(tmp_path):
    source = of_function(lambda x, r: F.contrib.ROIAlign(x, r, (1, 1), 1.0), normal(1, 1, 2, 2), np.zeros((1, 5), "f"))
    with pytest.raises(UnsupportedOperators, match="no RoiAlign after opset 21"):
        exporter.write(source, tmp_path / "net.onnx", 22)


def test_padded_zeros_can_win_a_pooling(tmp_path):
    x = np.full((1, 1, 2, 2), -1, "float32")
    source = of_function(lambda x: F.Pooling(x.pad("constant", (0, 0, 0, 0, 1, 0, 0, 0)), kernel=(2, 2)), x)
    assert exported(source, tmp_path).run([x])[0].ravel().tolist() == [0, -1]
    # The axes keep ONNX Runtime 1.20 from folding the zeros away.
    assert len(onnx.load(tmp_path / "net.onnx").graph.node[0].input) == 4


def test_nan_sorts_after_infinity(tmp_path):
    x = np.array([[np.nan, np.inf, 1, np.nan, np.inf, -np.inf]], "float32")
    (order,) = exported(of_function(F.argsort, x), tmp_path).run([x])
    assert order.tolist() == [[5, 2, 1, 4, 0, 3]]
