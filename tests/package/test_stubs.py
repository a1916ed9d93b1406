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


def test_each_front_end_documents_its_own_parameters_before_the_examples():
    def entries(function):
        section = function.__doc__.partition("Parameters\n----------\n")[2].partition("\n\nExamples\n")[0]
        return [line.partition(" : ")[0] for line in section.splitlines() if not line.startswith(" ")]

    assert entries(mx.nd.expand_dims) == ["data", "axis", "out", "name"]
    assert entries(mx.sym.expand_dims) == ["data", "axis", "name", "attr", "out"]
    assert entries(mx.nd.negative) == ["data", "out", "name"]
