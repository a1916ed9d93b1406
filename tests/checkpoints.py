"""The published checkpoints in the shared folder, with their expected outputs."""

import json
import shutil

import numpy as np

# MXNet 1.9.1's Module drops a ReLU whose convolution has a second reader, in its oneDNN fusion. Its Gluon does not, nor
# its Module under MXNET_SUBGRAPH_BACKEND=NONE. These expected outputs came from the faulty path, so they are those of
# the graph without the ReLUs after these convolutions.
_DROPPED_RELUS = {"lffd-plate": ("conv4", "conv11", "conv14")}


def published(shared, name, folder):
    """The prefix of a copy in ``folder``, the input, and the outputs expected of that copy by name."""
    source = shared / "checkpoints" / name
    graph = json.loads((source / "model-symbol.json").read_text())
    for node in graph["nodes"]:
        if node["op"] == "Activation" and graph["nodes"][node["inputs"][0][0]]["name"] in _DROPPED_RELUS.get(name, ()):
            node.update(op="_copy", attrs={})
    (folder / "model-symbol.json").write_text(json.dumps(graph))
    shutil.copyfile(source / "model-0000.params", folder / "model-0000.params")
    expected = dict(np.load(source / "expected.npz"))
    return str(folder / "model"), expected.pop("data").astype("float32"), expected


def assert_expected(outputs, expected):
    assert sorted(outputs) == sorted(expected)
    for name, values in expected.items():
        np.testing.assert_allclose(outputs[name].asnumpy(), values, rtol=1e-4, atol=1e-5 * np.abs(values).max())
