"""The type stubs of the generated operators."""

import inspect

import mxnet as mx
from tools import write_stubs


def test_stubs_are_current():
    stale = [path.name for path, text in write_stubs.stubs().items() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run: python tools/write_stubs.py"


def test_help_shows_an_operators_arguments():
    assert list(inspect.signature(mx.nd.clip).parameters) == ["data", "a_min", "a_max", "out", "name", "kwargs"]
    assert list(inspect.signature(mx.sym.clip).parameters)[3:6] == ["name", "attr", "out"]
    assert "a_min" in mx.nd.clip.__doc__
