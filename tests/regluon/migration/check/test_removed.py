"""What needs ``regluon run`` is what fails on the installed NumPy and Python."""

import warnings

import pytest

START = "import numpy as np, mxnet as mx, collections, json, math, time\n"


@pytest.mark.parametrize(
    "line",
    [
        "np.zeros(1, np.float)",
        "np.zeros(1, np.bool)",
        "np.zeros(1, np.float32)",
        "from numpy import *; NaN",
        "from collections import Iterable",
        "collections.Mapping",
        "time.clock()",
        "import imp",
        "np.ones(1).tostring()",
        "np.fromstring(b'ab', 'u1')",
        "np.fromstring('1 2', sep=' ')",
        "np.array([1], copy=False)",
        "np.vstack(each for each in [[1]])",
        "np.reshape([1], newshape=1)",
        "json.loads('1', encoding='utf8')",
        "float(mx.nd.ones(2).sum().asnumpy())",
        "math.exp(mx.nd.ones(2).sum().asnumpy() / 2)",
        "float(mx.nd.ones(2).asnumpy().sum() / 2)",
    ],
)
def test_the_verdict_is_what_plain_python_gives(found, line):
    try:
        with warnings.catch_warnings(action="ignore"):
            exec(START + line, {})
        expected = []
    except (AttributeError, ImportError, NameError, TypeError, ValueError):
        expected = [("restored", 2)]
    assert found(START + line) == expected


@pytest.mark.parametrize(
    "line", ["np.loads(text)", "np.random.absent()", "from numpy.dual import inv", "import parser"]
)
def test_what_is_not_restored_cannot_run(found, line):
    assert found(START + line) == [("removed", 2)]


@pytest.mark.parametrize(
    "source",
    [
        "try: from collections.abc import Mapping\nexcept ImportError: from collections import Mapping",
        "np.float = float\nnp.float",
        "kind = np.float if np.__version__ < '1.20' else float",
        "def f(np): return np.float",
        "from xml.etree import ElementTree\nElementTree.tostring(e)",
    ],
)
def test_no_false_alarm(found, source):
    assert found(START + source) == []
