"""A Module's optimizer states, to and from MXNet. Run this file with the real wheel to write its files anew."""

import pickle
import tempfile
from pathlib import Path

import mxnet as mx
from tests.oracle import program
from tests.oracle.symbolic import batches, network, ready, values

_FILES = Path(__file__).with_name("module_states")
_TWO = [mx.cpu(0), mx.cpu(1)]
# Each way to train keys its states differently: by number, by name, and by a number per copy.
_LAYOUTS = {"one": (mx.cpu(), "local"), "store": (_TWO, "device"), "copies": (_TWO, None)}
_MOMENTUM = {"learning_rate": 0.3, "momentum": 0.9}


def _train(module, layout):
    module.fit(batches(), kvstore=_LAYOUTS[layout][1], optimizer_params=_MOMENTUM, num_epoch=1)
    return module


def _save(prefix, layout):
    _train(ready(network(), context=_LAYOUTS[layout][0]), layout).save_checkpoint(prefix, 1, save_optimizer_states=True)


@program(cases=list(_LAYOUTS), tol=1e-4)
def resumes_from_the_files_of_mxnet(layout):
    module = mx.mod.Module.load(str(_FILES / layout), 1, load_optimizer_states=True, context=_LAYOUTS[layout][0])
    return _train(module, layout).get_params()


@program(cases=list(_LAYOUTS), tol=1e-4)
def writes_the_states_that_mxnet_writes(layout):
    with tempfile.TemporaryDirectory() as folder:
        _save(f"{folder}/model", layout)
        states = pickle.loads(Path(folder, "model-0001.states").read_bytes())
    return {repr(key): values(state) for key, state in states.items() if not str(key).startswith("__")}


def loaded_states_keep_their_keys():
    module = mx.mod.Module.load(str(_FILES / "store"), 1, load_optimizer_states=True)
    module.bind(batches().provide_data, batches().provide_label)
    module.init_optimizer(optimizer_params=_MOMENTUM)
    return module._updater.states


if __name__ == "__main__":
    _FILES.mkdir(exist_ok=True)
    for name in _LAYOUTS:
        _save(str(_FILES / name), name)
