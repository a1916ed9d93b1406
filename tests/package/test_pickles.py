"""Old pickles load and work, and new ones name only MXNet's public modules.

Release 1bbb88f wrote ``old_pickles``, with ``python -m tests.package.picklable FOLDER``.
"""

import io
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import mxnet as mx
from tests.oracle.public_names import recorded
from tests.package import picklable

OLD = Path(__file__).parent / "old_pickles"
PUBLIC = {entry["module"] for entry in recorded()}


def load_and_list_modules(data):
    modules = set()

    class Reader(pickle.Unpickler):
        def find_class(self, module, name):
            modules.add(module)
            return super().find_class(module, name)

    return Reader(io.BytesIO(data)).load(), modules


@pytest.mark.parametrize("path", sorted(OLD.iterdir()), ids=lambda path: path.stem)
def test_old_pickles_work(path):
    _, use, expected = picklable.KINDS[path.stem]
    np.testing.assert_allclose(use(pickle.loads(path.read_bytes())), expected, rtol=1e-6)


def test_an_old_pickle_loads_before_mxnet_is_imported():
    program = "import pickle, sys; print(pickle.load(sys.stdin.buffer).forward()[0].asnumpy().tolist())"
    output = subprocess.check_output(
        [sys.executable, "-c", program], input=(OLD / "executor_of_loop.pickle").read_bytes()
    )
    assert output.strip() == b"[[1.0, 2.0], [4.0, 6.0]]"


def test_an_old_module_takes_a_monitor():
    module = pickle.loads((OLD / "new_module.pickle").read_bytes())
    module.install_monitor(monitor := mx.mon.Monitor(1, stat_func=mx.nd.sum, pattern="fc_output"))
    monitor.tic()
    module.forward(mx.io.DataBatch([mx.nd.array(picklable.X)]))
    assert [float(value) for _, _, value in monitor.toc()] == [6 + 14]


@pytest.mark.parametrize("kind", picklable.KINDS)
def test_new_pickles_work_and_name_only_public_modules(kind):
    make, use, expected = picklable.KINDS[kind]
    copy, modules = load_and_list_modules(pickle.dumps(make()))
    assert {module for module in modules if module.startswith(("mxnet", "torch"))} - PUBLIC == set()
    np.testing.assert_allclose(use(copy), expected, rtol=1e-6)


def test_a_copied_executor_does_not_continue_a_recorded_pass():
    executor = picklable.executor()
    executor.forward(is_train=True, data=mx.nd.array(picklable.X))
    copy = pickle.loads(pickle.dumps(executor))
    assert copy.outputs[0].asnumpy().tolist() == picklable.TWICE_THE_SUMS
    with pytest.raises(mx.MXNetError, match="copied"):
        copy.backward()
