"""Python 2 is found, except where Python 3 never goes."""

import pytest


@pytest.mark.parametrize(
    "line",
    [
        "print 'loss', loss",
        "print >>log, 'loss'",
        "raise ValueError, 'bad'",
        "mode = 0755",
        "size = 10L",
        "text = `x`",
        "f = lambda (a, b): a",
        "for i in xrange(3): pass",
        "isinstance(x, basestring)",
        "import cPickle as pickle",
        "from Queue import Queue",
        "from itertools import izip",
        "import urllib; urllib.urlretrieve(url)",
        "self.table.iteritems()",
        "table.has_key(1)",
    ],
)
def test_it_is_found(found, line):
    assert found(f"import os\n{line}\n") == [("python-2", 2)]


@pytest.mark.parametrize(
    "source",
    [
        "import sys\nif sys.version_info[0] == 2: import cPickle\nelse: import pickle",
        "import sys\nif sys.version_info >= (3, 0): text = str\nelse: text = unicode",
        "import sys\nOLD = sys.version_info.major < 3\ndef f(): return xrange if OLD else range",
        "import six\nif six.PY2 and isinstance(x, unicode): pass",
        "import six\ndef f(d):\n  if six.PY3: return d.items()\n  return d.iteritems()",
        "import six\nsix.iteritems(d)",
        "try: text = unicode\nexcept NameError: text = str",
        "try: chr(256)\nexcept ValueError: chr = unichr",
        "try: import queue\nexcept ImportError: import Queue as queue",
        "try: import cPickle as pickle\nexcept: import pickle",
        "from six.moves import xrange\nxrange(3)",
        "from builtins import range\nrange(3)",
        "from compat import *\nxrange(3)",
        "from functools import reduce\nreduce(f, xs)",
        "def f(long, cmp): return cmp(long)",
        "pattern = '\\d'",
    ],
)
def test_no_false_alarm(found, source):
    assert found(source) == []


def test_the_branch_that_python_3_takes_is_checked(found):
    assert found("import sys\nif sys.version_info[0] < 3: xrange\nelse: unicode") == [("python-2", 3)]


def test_a_module_of_the_project_may_have_an_old_name(found):
    assert found("import commands") == [("python-2", 1)]
    assert found("", "commands/__init__.py") == []


@pytest.mark.parametrize("source", ["x = (1,", "f(async=True)", "def f(): from os import *"])
def test_other_syntax_errors_are_not_blamed_on_python_2(found, source):
    assert found(source) == [("syntax", 1)]
