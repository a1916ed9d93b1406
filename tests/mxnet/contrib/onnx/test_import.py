"""What a program does with an imported model, and what it is told about a file that cannot be imported."""

import inspect
import sys

import numpy as np
import onnx
import pytest

import mxnet as mx
from mxnet.contrib.onnx import get_model_metadata, import_model, import_to_gluon
from tests.mxnet.contrib.onnx.models import assert_same, imported, model_of, on_onnxruntime, random, saved

X = random(3, 2, 2, 2)


@pytest.fixture
def model():
    """It is fixed to a batch of one, lists a weight as an input, and uses ``w`` twice."""
    body = (
        "n = BatchNormalization(x, g, b, m, v) p = Gather<axis=1>(n, order) f = Reshape(p, s) "
        "c = Constant<value=float[8]{1,2,3,4,5,6,7,8}>() h = MatMul(f, w) k = Mul(h, c) y = Gemm<transB=1>(k, w)"
    )
    weights = {"g": (2,), "b": (2,), "m": (2,), "v": np.float32([1, 2]), "w": (8, 8), "s": [1, -1], "order": [1, 0]}
    return model_of(13, "float[8,8] w, float[1,2,2,2] x", body, "float[n,8] y", **weights)


def row_by_row(model):
    return [np.concatenate([on_onnxruntime(model, {"x": row[None]})[0] for row in X])]


def test_metadata_leaves_out_the_weights(model, tmp_path):
    expected = {"input_tensor_data": [("x", (1, 2, 2, 2), 1)], "output_tensor_data": [("y", (0, 8))]}
    assert get_model_metadata(saved(model, tmp_path)) == expected


def test_a_module_runs_another_batch_size_and_trains_only_the_weights(model, tmp_path):
    symbol, arguments, states = import_model(saved(model, tmp_path))
    assert (set(arguments), set(states)) == ({"g", "b", "w", "c", "order"}, {"m", "v"})
    before = {name: array.asnumpy() for name, array in arguments.items()}
    module = mx.mod.Module(symbol, data_names=["x"], label_names=None)
    module.bind([("x", X.shape)])
    module.set_params(arguments, states)
    module.init_optimizer(optimizer_params={"learning_rate": 0.1, "wd": 0.1})
    batch = mx.io.DataBatch([mx.nd.array(X)])
    module.forward(batch, is_train=False)
    assert_same([module.get_outputs()[0].asnumpy()], row_by_row(model))
    mean = 0.9 * states["m"].asnumpy() + 0.1 * X.mean((0, 2, 3))
    module.forward(batch, is_train=True)
    module.backward([mx.nd.ones((3, 8))])
    module.update()
    after, states = module.get_params()
    np.testing.assert_allclose(states["m"].asnumpy(), mean, rtol=1e-5)
    assert {name for name in before if (after[name].asnumpy() != before[name]).any()} == {"g", "b", "w"}


def test_a_block_is_saved_and_loaded(model, tmp_path):
    block = import_to_gluon(saved(model, tmp_path), mx.cpu())
    assert {name for name, each in block.params.items() if each.grad_req != "null"} == {"g", "b", "w"}
    block(mx.nd.array(X))
    block.export(str(tmp_path / "net"))
    loaded = mx.gluon.SymbolBlock.imports(tmp_path / "net-symbol.json", "x", tmp_path / "net-0000.params")
    assert_same([loaded(mx.nd.array(X)).asnumpy()], row_by_row(model))


def test_a_shared_weight_gets_the_gradients_of_both_uses(tmp_path):
    model = model_of(13, "float[n,2] x", "t = Transpose(w) a = MatMul(x, t) y = MatMul(a, w)", w=(3, 2))
    block, x = import_to_gluon(saved(model, tmp_path), mx.cpu()), random(4, 2)
    with mx.autograd.record():
        y = block(mx.nd.array(x))
    y.backward()
    w, outer = block.params["w"].data().asnumpy().astype(float), x.T @ np.ones((4, 2))
    np.testing.assert_allclose(block.params["w"].grad().asnumpy(), w @ (outer + outer.T), rtol=1e-4)


def test_external_data_is_found_beside_the_model_or_reported(model, tmp_path):
    expected, path = row_by_row(model), tmp_path / "model.onnx"
    onnx.save(model, path, save_as_external_data=True, location="weights.bin", size_threshold=0)
    assert_same([import_to_gluon(path, mx.cpu())(mx.nd.array(X)).asnumpy()], expected)
    (tmp_path / "weights.bin").write_bytes(b"cut")
    with pytest.raises(ValueError, match="keeps its weights in another file"):
        import_model(path)
    (tmp_path / "weights.bin").unlink()
    with pytest.raises(ValueError, match=r"keeps its weights in another file.*weights\.bin"):
        import_model(path)
    assert get_model_metadata(path)["input_tensor_data"] == [("x", (1, 2, 2, 2), 1)]


def test_a_statistic_that_was_merged_with_a_weight_gets_its_own_array(tmp_path):
    body = "v = Identity(one) y = BatchNormalization(x, one, zero, zero, v)"
    model = model_of(13, "float[n,2] x", body, one=np.float32([1, 1]), zero=np.float32([0, 0]))
    _, arguments, states = import_model(saved(model, tmp_path))
    assert (list(arguments), list(states)) == (["one", "zero"], ["zero_state", "v_state"])


def test_a_block_takes_an_input_of_which_only_the_fixed_shape_is_used():
    run = imported(model_of(13, "float[2,1] like, float[2] x", "s = Shape(like) y = Reshape(x, s)"))
    with pytest.warns(UserWarning, match="does not use its input at position 0"):
        assert run(random(2, 1), np.float32([3, 4]))[0].tolist() == [[3], [4]]


def test_names_stay_data():
    model = model_of(13, "float[n] x", "y = Mul(x, w)", w=np.float32([2]))
    x, w = 'in\'put\n"0"', "{w}/é: 1); raise SystemExit #"
    model.graph.input[0].name, model.graph.initializer[0].name, model.graph.node[0].name = x, w, x + w
    model.graph.node[0].input[:] = x, w
    assert imported(model)(np.float32([1, 2]))[0].tolist() == [2, 4]


def test_everything_that_cannot_be_imported_is_listed_at_once(tmp_path):
    body = (
        "a = Det(x) b = Det(x) c = LRN<size=2>(x) d = MaxPool<kernel_shape=[2,2], dilations=[2,2]>(c) "
        "e, f = MaxPool<kernel_shape=[1,1]>(d) g = com.example.Relu(x) h = Relu<slope=1>(x) "
        "i = RNN<hidden_size=1, clip=1.0>(s, w, w) unused = Mish(x)"
    )
    model = model_of(18, "float[1,1,4,4] x, float[1,1,1] s", body, "a, b, f, g, h, i", w=(1, 1, 1))
    with pytest.raises(NotImplementedError) as caught:
        import_model(saved(model, tmp_path))
    lines = str(caught.value).splitlines()
    assert lines[1:6] == [
        "  Det: the operator is not supported (at 'a', 'b')",
        "  LRN: size=2 is not supported, only odd sizes (at 'c')",
        "  MaxPool: dilations=[2, 2] is not supported (at 'd')",
        "  MaxPool: output 1 is not supported (at 'e')",
        "  com.example.Relu: the operator is not supported (at 'g')",
    ]
    assert "slope" in lines[6]
    assert "RNN: the attribute clip is not supported (at 'i')" in str(caught.value)
    assert "Mish" not in str(caught.value)


def test_an_index_out_of_range_is_an_error():
    run = imported(model_of(13, "int64[n] x", "y = Gather(w, x)", w=np.float32([5, 6, 7])))
    assert run(np.int64([-1, 0]))[0].tolist() == [7, 5]
    with pytest.raises(mx.MXNetError):
        run(np.int64([3]))


@pytest.mark.parametrize("read", [import_model, get_model_metadata])
def test_a_damaged_file_is_named(read, model, tmp_path):
    whole, path = model.SerializeToString(), tmp_path / "bad.onnx"
    for content in b"", whole[:100], whole[:-6], b"version https://git-lfs.github.com/spec/v1\n":
        path.write_bytes(content)
        with pytest.raises(ValueError, match=r"bad\.onnx' is (damaged|empty)"):
            read(path)


def test_a_tensor_that_nothing_gives_is_named():
    with pytest.raises(ValueError, match="the node 'y' needs 'lost'"):
        imported(model_of(13, "float[1] x", "y = Add(x, lost)"))


def test_without_onnx_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnx", None)
    with pytest.raises(ImportError, match=r"regluon\[export\]"):
        import_model("model.onnx")


def test_export_model_hands_on_every_argument(monkeypatch):
    monkeypatch.setattr(mx.onnx, "export_model", dict)
    names = list(inspect.signature(mx.contrib.onnx.export_model).parameters)
    assert mx.contrib.onnx.export_model(*range(11)) == dict(zip(names, range(11), strict=True))
