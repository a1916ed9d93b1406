"""Every public callable explains itself and each parameter, and its examples run."""

import doctest
import inspect
import re

import numpy as np
import pytest

import mxnet as mx
import regluon
from tests.package.public_callables import public_callables

_ENTRY = re.compile(r"^(\*{0,2}\w+(?:, \*{0,2}\w+)*)(?: : .*)?\n    +\S", re.MULTILINE)
_FEW = 2  # up to this many parameters may be explained in prose


def own_doc(value):
    return inspect.cleandoc(value.__doc__ or "")


def parameters_of(value):
    parameters = inspect.signature(value).parameters.values() if not _has_builtin_constructor(value) else ()
    return [each.name for each in parameters if each.kind is not each.VAR_KEYWORD and each.name not in ("self", "cls")]


def _has_builtin_constructor(value):
    return inspect.isclass(value) and not (inspect.isfunction(value.__init__) or inspect.isfunction(value.__new__))


def unexplained(value):
    doc, parameters = own_doc(value), parameters_of(value)
    section = doc.partition("Parameters\n----------\n")[2]
    explained = {name.lstrip("*") for names in _ENTRY.findall(section) for name in names.split(", ")}
    if len(parameters) <= _FEW:
        explained |= set(re.findall(r"\w+", " ".join(re.findall(r"``(.+?)``", doc))))
    return [name for name in parameters if name not in explained]


@pytest.mark.parametrize("path", public_callables())
def test_it_explains_itself_and_each_parameter(path):
    value = public_callables()[path]
    assert own_doc(value), "It has no docstring."
    assert not re.search(r"^ *\{\w+\}$", own_doc(value), re.MULTILINE), "A shared passage was not filled in."
    assert unexplained(value) == []


def _with_examples():
    """Operators share one example between ``mx.nd``, ``mx.sym`` and the methods."""
    examples = {}
    for path, value in public_callables().items():
        if sources := tuple(each.source for each in doctest.DocTestParser().get_examples(own_doc(value))):
            examples.setdefault(sources, path)
    return list(examples.values())


@pytest.mark.parametrize("path", _with_examples())
def test_its_example_runs(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"mx": mx, "np": np, "regluon": regluon, "__name__": "__main__"}
    test = doctest.DocTestParser().get_doctest(own_doc(public_callables()[path]), names, path, None, 0)
    report = []
    runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    assert runner.run(test, out=report.append).failed == 0, "".join(report)
