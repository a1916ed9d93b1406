"""Running an exported folder, and watching its values, also after it was edited."""

import sys

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core.export import pytorch
from mxnet._core.export.source import ExportError
from tests.mxnet._core.export.pytorch.exporting import exported, normal
from tests.mxnet._core.export.sources import of_symbol

X, WEIGHT = normal(3, 4), normal(4, 4, seed=1)
LINEAR = X @ WEIGHT.T
VALUES = {
    "fc/FullyConnected": LINEAR,
    "relu/Activation": LINEAR.clip(0),
    "tanh/tanh": np.tanh(LINEAR.clip(0)),
    "twice/_mul_scalar": 2 * np.tanh(LINEAR.clip(0)),
}


@pytest.fixture
def folder(tmp_path):
    graph = mx.sym.FullyConnected(mx.sym.var("x"), num_hidden=4, no_bias=True, name="fc")
    graph = mx.sym.tanh(mx.sym.Activation(graph, act_type="relu", name="relu"), name="tanh")
    graph = mx.sym._internal._mul_scalar(graph, scalar=2, name="twice")
    return exported(of_symbol(graph, {"x": X}, {"fc_weight": WEIGHT}), tmp_path).path.parent


def edit(folder, old, new):
    code = (folder / "model.py").read_text()
    assert old in code
    (folder / "model.py").write_text(code.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "first_wrong"),
    [
        ("inplace=True", "inplace=True", None),
        ("        x = torch.tanh(x)", "        size = x.shape\n        x = torch.tanh(x)", None),
        ("torch.tanh(x)", "torch.sigmoid(x)", "tanh/tanh"),
        ("F.relu(x, inplace=True)", "F.elu(x)", "relu/Activation"),
    ],
)
def test_watching_finds_the_edit(folder, old, new, first_wrong):
    edit(folder, old, new)
    model = pytorch.load(folder)
    outputs, seen = model.watch([X], model.keys())
    assert seen.keys() == VALUES.keys()
    assert next((key for key in VALUES if not np.allclose(seen[key], VALUES[key], atol=1e-5)), None) == first_wrong
    np.testing.assert_array_equal(outputs[0], model.run([X])[0])


def test_layers_show_after_their_class_was_renamed(folder):
    edit(folder, "Net", "Other")
    assert pytorch.load(folder).watch([X], VALUES)[1].keys() == {"fc/FullyConnected"}


def test_loading_leaves_no_trace(folder):
    state, modules = torch.get_rng_state(), set(sys.modules)
    pytorch.load(folder).keys()
    assert torch.equal(state, torch.get_rng_state())
    assert set(sys.modules) == modules
    assert sorted(each.name for each in folder.iterdir()) == ["model.py", "model.safetensors"]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: (folder / "model.py").unlink(), "lacks model.py"),
        (lambda folder: (folder / "model.safetensors").write_bytes(b"cut"), "model.safetensors is damaged"),
        (lambda folder: edit(folder, "def load", "def load load"), "could not be read: SyntaxError"),
        (lambda folder: edit(folder, "nn.Linear(4", "nn.Linear(5"), r"(?s)could not be loaded at line \d+.*fc.weight"),
        (lambda folder: edit(folder, "torch.tanh", "tanh"), r"could not be run at line \d+: NameError"),
    ],
)
def test_damage_is_explained(folder, damage, message):
    damage(folder)
    with pytest.raises(ExportError, match=message):
        pytorch.load(folder).run([X])
