"""Faults that are planted in an export are found, and ties are not taken for faults."""

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet._core.export import saving, verification
from mxnet._core.export.evaluation import each_result
from mxnet._core.export.judging import as_numpy
from mxnet._core.graph.ir import Value
from mxnet._core.imperative.array import tensor_from_numpy
from tests.mxnet._core.export.sources import of_block, of_symbol
from tests.regluon.export.running import normal, scale_weight, small_network


def spoil(monkeypatch, target, factor, weight="1.0.weight"):
    module = saving.exporter("onnx" if target.suffix else "pytorch")
    write = module.write

    def faulty(source, path, **options):
        notes = write(source, path, **options)
        scale_weight(path, weight, factor)
        return notes

    monkeypatch.setattr(module, "write", faulty)


def test_a_small_fault_is_named_and_earlier_files_stay(target, monkeypatch):
    net, x = small_network(), normal(1, 3, 8, 8)
    files = regluon.export(net, x, target).files
    before = [file.read_bytes() for file in files]
    spoil(monkeypatch, target, 1.002)
    with pytest.raises(
        regluon.ExportMismatch, match=r"first layer that differs is '1\.0', whose Convolution"
    ) as caught:
        regluon.export(net, x, target)
    assert caught.value.layer == "1.0"
    assert [file.read_bytes() for file in files] == before
    assert {each for each in target.parent.rglob("*") if each.is_file()} == set(files)


def test_the_command_exits_with_1_on_a_mismatch(target, monkeypatch, tmp_path, capsys):
    from regluon.cli import main

    net = small_network()
    net.hybridize()
    net(mx.nd.ones((1, 3, 8, 8)))
    net.export(str(tmp_path / "old"))
    command = ["regluon", "export", str(tmp_path / "old"), "-o", str(target), "--shape", "1,3,8,8"]

    def status(*more):
        monkeypatch.setattr("sys.argv", [*command, *more])
        with pytest.raises(SystemExit) as caught:
            main()
        return caught.value.code, "".join(capsys.readouterr())

    code, text = status("--dynamic", "2=height", "--dynamic", "data:3")
    assert (code, "data (batch, 3, height, size3)" in text) == (0, True)
    code, text = status("--dynamic", "height")
    assert (code, "[INPUT:]AXIS[=NAME]" in text) == (2, True)
    spoil(monkeypatch, target, 1.01, "conv0_weight" if target.suffix else "conv0.weight")
    code, text = status()
    assert (code, "'conv0_fwd'" in text, "Nothing was written" in text) == (1, True, True)


class Imitation:
    """An export that runs a graph, and lets ``change(key, values, is_watched)`` alter each result."""

    def __init__(self, source, change=lambda key, values, is_watched: values, hidden=()):
        self.source, self.change, self.hidden = source, change, hidden

    def keys(self):
        return set(self.source.keys.values()) - set(self.hidden)

    def run(self, inputs):
        return self.watch(inputs, ())[0]

    def watch(self, inputs, keys):
        source, seen = self.source, {}
        given = {Value(node): weight.tensor for node, weight in source.weights.items()}
        given.update(zip(map(Value, source.inputs), map(tensor_from_numpy, inputs), strict=True))
        for value, tensor in each_result(source.nodes, given):
            key = source.keys[value]
            as_numpy(tensor)[...] = seen[key] = self.change(key, as_numpy(tensor).copy(), bool(keys))
        return [seen[source.keys[value]] for value in source.outputs], {key: seen[key] for key in keys}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda key, x, watched: x * 1.01 if key == "1.2/Activation" and len(x) > 1 else x, r"\(2, 3, 8, 8\).*'1\.2'"),
        (lambda key, x, watched: x * 1.01 if key == "1.2/Activation" and not watched else x, "once the runtime"),
        (lambda key, x, watched: x * np.nan if key == "2/Pooling" else x, "'2'"),
        (lambda key, x, watched: x[0, 0, 0, 99], "fails with IndexError"),
    ],
    ids=["second_batch_size", "unwatched_run", "nan", "failure"],
)
def test_finds_what_shows_only_in_one_run(change, message):
    source = of_block(small_network(), normal(1, 3, 8, 8))
    assert len(verification.verify(source, Imitation(source)).judged) == len(source.nodes)
    with pytest.raises(regluon.ExportMismatch, match=message):
        verification.verify(source, Imitation(source, change))


def test_a_large_model_is_watched_in_stretches(monkeypatch):
    monkeypatch.setattr(verification, "_WATCHED_ELEMENTS", 50)
    source = of_block(small_network(), normal(1, 3, 8, 8))
    fault = Imitation(source, lambda key, x, watched: x + 0.01 if key == "1.1/BatchNorm" else x, ["1.1/BatchNorm"])
    assert len(verification.verify(source, Imitation(source)).judged) == len(source.nodes)
    with pytest.raises(regluon.ExportMismatch, match=r"'1\.2'"):
        verification.verify(source, fault)


def detector(boxes, threshold):
    graph = mx.sym.contrib.box_nms(mx.sym.identity(mx.sym.var("data"), name="scores"), threshold, name="nms")
    return of_symbol(graph, {"data": np.float32([boxes])}, dynamic_batch=False)


def test_scores_that_rounding_reorders_are_no_fault():
    source = detector([[0, 0.5, 0, 0, 4, 4], [0, 0.5, 0, 0, 4, 5]], 0.5)

    def nudge(key, values, is_watched):
        values[0, 1, 1] += 1e-7 * key.startswith("scores")
        return values

    assert Imitation(source, nudge).run([each.numpy() for each in source.example])[0][0, 0, 5] == 5
    assert verification.verify(source, Imitation(source, nudge)).worst < 1e-6


def test_an_overlap_at_the_threshold_is_no_fault_but_another_threshold_is():
    boxes = [[0, 0.5, 0, 0, 4, 4], [0, 0.5, 0, 0, 4, 8], [0, 0.5, 9, 9, 10, 10]]  # the first two overlap by a half
    assert verification.verify(detector(boxes, 0.5), Imitation(detector(boxes, 0.4999999))).judged
    with pytest.raises(regluon.ExportMismatch, match="'nms'"):
        verification.verify(detector(boxes, 0.51), Imitation(detector(boxes, 0.4999999)))


def test_a_sum_that_cancels_gets_the_allowance_of_its_terms():
    terms = np.float32([[1e4, -1e4, 0.5]]) + np.float32(0.25)
    source = of_symbol(mx.sym.sum(mx.sym.var("data"), 1, name="sum"), {"data": terms}, dynamic_batch=False)
    assert verification.verify(source, Imitation(source, lambda key, x, watched: x + 1e-3)).judged
    with pytest.raises(regluon.ExportMismatch):
        verification.verify(source, Imitation(source, lambda key, x, watched: x + 1))


def test_a_random_layer_is_named_as_not_verified(tmp_path):
    net = mx.gluon.nn.HybridSequential()
    net.add(mx.gluon.nn.HybridLambda(lambda F, x: F.Dropout(x, mode="always")), mx.gluon.nn.Activation("tanh"))
    assert "draw random numbers: 0." in regluon.export(net, normal(4, 8), tmp_path / "net").notes[-1]
