"""Public classes report MXNet's module paths, pickle by them, and show their source."""

import importlib
import inspect
import json
import pickle
import subprocess
import sys

import pytest

import mxnet as mx
from mxnet._unbuilt import is_placeholder
from tests.oracle.class_paths import RECORDING

RECORDED = json.loads(RECORDING.read_text(encoding="utf-8"))


@pytest.mark.parametrize("path", RECORDED)
def test_classes_report_and_pickle_by_the_recorded_path(path):
    classes = {name: getattr(importlib.import_module(path), name) for name in RECORDED[path]}
    assert {name: klass.__module__ for name, klass in classes.items()} == dict.fromkeys(classes, path)
    for klass in classes.values():
        assert pickle.loads(pickle.dumps(klass)) is klass


def test_source_can_be_shown():
    classes = {getattr(importlib.import_module(path), name) for path, names in RECORDED.items() for name in names}
    written = {klass for klass in classes if not is_placeholder(klass)} - {mx.recordio.IRHeader}  # from namedtuple()
    assert mx.gluon.Block in written
    assert [klass for klass in written if f"class {klass.__name__}" not in inspect.getsource(klass)] == []


def test_other_classes_keep_their_own_file():
    class Mine(mx.gluon.Block):
        pass

    assert inspect.getfile(Mine) == __file__
    with pytest.raises(TypeError, match="built-in"):
        inspect.getfile(int)


@pytest.mark.clients
def test_paths_do_not_depend_on_what_else_is_imported():
    program = (
        "import mxnet as mx; hook = mx.gluon.Block().register_forward_hook(print); "
        "print(type(hook).__module__, mx.callback.BatchEndParam.__module__)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "mxnet.gluon.utils mxnet.model\n"
