"""Aliases are followed, and what is built is asked of the installed package."""

import pytest

import mxnet as mx
from mxnet._core.errors import NotBuiltError

MX = "import mxnet as mx\n"


@pytest.mark.parametrize(
    "source",
    [
        "import mxnet\nmxnet.nd.planned()",
        "import mxnet.ndarray\nmxnet.ndarray.planned()",
        "import mxnet.ndarray as F\nF.planned()",
        "from mxnet import nd as arrays\narrays.planned()",
        "from mxnet.ndarray import planned as p\np()",
        "from mxnet import *\nnd.planned()",
        MX + "nd = mx.nd\nf = nd.planned\nf()",
        MX + "nd, sym = mx.nd, mx.sym\nsym.planned()",
        MX + "F = mx.nd if eager else mx.sym\nF.planned()",
        MX + "list(map(mx.nd.planned, xs))",
        MX + "class Mine(mx.nd.Planned): pass",
        MX + "y = [mx.nd.planned(x).sum() for x in xs]",
        MX + "def f(nd): pass\nnd = mx.nd\nnd.planned()",
        MX + "class A:\n  mx = 1\n  def f(self): mx.nd.planned()",
        "class A:\n  def hybrid_forward(self, F, x):\n    return F.planned(x)",
        "class A:\n  def hybrid_forward(self, ops, x):\n    return lambda: ops.planned(x)",
        "try:\n  import mxnet as mx\nexcept ImportError:\n  mx = None\nmx.nd.planned()",
        MX + "if mx.__version__ < '1.5':\n  raise RuntimeError\nmx.nd.planned()",
        MX + "import sys\nif sys.version_info[0] >= 3:\n  mx.nd.planned()",
        MX + "if args.version == 1 and args.dir and conversion:\n  mx.nd.planned()",
        "x.planned_method()",
    ],
)
def test_a_call_is_found_through_any_alias(found, source):
    assert found(source) == [("not-built", source.count("\n") + 1)]


@pytest.mark.parametrize(
    "source",
    [
        "from mxnet.ndarray import planned, Planned",
        MX + "isinstance(x, (mx.nd.Planned, int))",
        MX + "def f(mx): mx.nd.planned()",
        MX + "def f():\n  mx = other()\n  mx.nd.planned()",
        MX + "def f():\n  for _ in xs:\n    if again: mx.nd.planned()\n    mx = other()",
        MX + "mx = other()\nmx.nd.planned()",
        MX + "[mx.nd.planned() for mx in others]",
        MX + "with open(name) as mx: mx.nd.planned()",
        MX + "F = mx.nd if eager else other\nF.planned()",
        MX + "mx.nd.mine = f\nmx.nd.mine()",
        MX + "'mx.nd.planned()'  # mx.nd.planned()",
        "from . import mxnet as mx\nmx.nd.planned()",
        "def forward(self, F, x): F.planned(x)",
        "def hybrid_forward(self, F, x): F.array(x) if eager else F.var('x')",
        "class A:\n  def planned_method(self): pass\nA().planned_method()",
        MX + "try: mx.nd.planned()\nexcept NotImplementedError: pass",
        MX + "try: mx.nd.planned()\nexcept mx.base.MXNetError: pass",
        MX + "try: mx.nd.absent()\nexcept (KeyError, AttributeError): pass",
        MX + "try: f = mx.nd.dot\nexcept AttributeError: f = mx.nd.absent",
        "try: from mxnet.gluon import metric\nexcept ImportError: from mxnet import metric\nmetric.Accuracy()",
        MX + "if hasattr(mx.nd, 'absent'): mx.nd.absent()",
        MX + "hasattr(mx.nd, 'absent') and mx.nd.absent()",
        MX + "NEW = hasattr(mx.nd, 'absent')\ndef f():\n  if NEW: mx.nd.absent()",
        MX + "def f():\n  if not hasattr(mx.nd, 'absent'): return\n  mx.nd.absent()",
        MX + "if mx.__version__ >= '2': mx.gluon.metric.Accuracy()",
        MX + "v = tuple(map(int, mx.__version__.split('.')))\nif v > (2,): mx.nd.absent()",
        MX + "f = mx.nd.planned(x) if mx.is_np_array() else x",
        MX + "with pytest.raises(AttributeError): mx.nd.absent",
        MX + "mx.npx.set_np(array=False); mx.nd.ones(1).tostype('default')",
        MX + "x = " + " + ".join(["mx.nd.ones(1)"] * 400),
    ],
    ids=lambda source: source[-60:],
)
def test_no_false_alarm(found, source):
    assert found(source) == []


def test_a_function_sees_what_is_imported_below_it(found):
    assert found("def f():\n  nd.planned()\nfrom mxnet import nd") == [("not-built", 2)]


@pytest.mark.parametrize("handler", ["except KeyError: pass", "except Exception: raise", "finally: pass"])
def test_a_handler_that_does_not_help_is_no_guard(found, handler):
    assert found(f"{MX}try: mx.nd.planned()\n{handler}") == [("not-built", 2)]


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("from mxnet.base import _LIB", "c-api"),
        ("mx.base.check_call(0)", "c-api"),
        ("import mxnet._ctypes.ndarray", "c-api"),
        ("mx.gluon.block._absent", "private-name"),
        ("from mxnet.gluon import metric", "missing-name"),
        ("mx.nd.NDArray.absent", "missing-name"),
        ("mx.rtc.CudaModule(source)", "not-built"),
        ("mx.kv.create('horovod')", "not-built"),
        ("mx.kv.create('dist_async')", "not-built"),
        ("module.fit(data, kvstore='dist_async')", "not-built"),
    ],
)
def test_what_cannot_run(found, line, kind):
    assert found(MX + line) == [(kind, 2)]


def test_a_name_is_no_finding_once_it_is_built(found, monkeypatch):
    monkeypatch.setattr(mx.nd, "planned", lambda: None)
    assert found(MX + "mx.nd.planned()") == []


@pytest.mark.parametrize(
    "line",
    [
        "mx.np.ones(2)",
        "mx.npx.set_np()",
        "mx.use_np(lambda: 0)()",
        "mx.nd.ones((2, 2)).tostype('csr')",
        "mx.nd.zeros((2, 2), stype='row_sparse')",
        "mx.nd.sparse.zeros('csr', (2, 2))",
        "mx.nd.ones((2, 2)).attach_grad(stype='row_sparse')",
        "mx.nd.ones(2).as_np_ndarray()",
        "mx.operator.NumpyOp()",
        "mx.base.c_str('text')",
        "mx.notebook.callback.PandasLogger(1)",
        "mx.nd.contrib.dgl_adjacency(mx.nd.ones((2, 2)))",
        "mx.nd.contrib.backward_quadratic()",
    ],
)
def test_the_verdict_is_what_running_the_line_gives(found, line):
    try:
        exec(line, {"mx": mx})
        expected = []
    except NotBuiltError:
        expected = [("not-built", 2)]
    finally:
        mx.npx.reset_np()
    assert found(MX + line) == expected


@pytest.mark.parametrize(
    ("line", "kinds"),
    [
        ("mx.gluon.nn.BatchNorm()", ["batchnorm"]),
        ("build(norm_layer=mx.gluon.nn.BatchNorm)", ["batchnorm"]),
        ("mx.sym.BatchNorm(x, use_global_stats=True)", []),
        ("mx.gluon.contrib.nn.SyncBatchNorm()", ["batchnorm", "sync-batchnorm"]),
        ("mx.random.seed(1)", ["seed"]),
        ("import random; random.seed(1)", []),
        ("mx.gluon.nn.Embedding(2, 2, sparse_grad=True)", []),
        ("mx.gluon.Trainer(p, 'lars', kvstore='dist_sync')", ["distributed", "lars"]),
        ("mx.gluon.Trainer(p, 'sgd', kvstore='device')", []),
        ("loss.backward(train_mode=False)", ["backward-mode"]),
        ("mx.io.ImageRecordIter(shuffle=True)", ["record-order"]),
        ("mx.io.ImageRecordIter(shuffle=False)", []),
        ("mx.sym.LeakyReLU(x, act_type='selu')", ["true-gradient"]),
        ("mx.sym.contrib.MultiBoxTarget(minimum_negative_samples=3)", ["ignored-argument"]),
        ("mx.sym.contrib.MultiBoxTarget(minimum_negative_samples=0)", []),
    ],
)
def test_departures(found, line, kinds):
    assert found(MX + line) == [(kind, 2) for kind in kinds]


def test_a_sparse_gradient_is_no_departure(found):
    assert found(MX + "mx.gluon.nn.Embedding(2, 2, sparse_grad=True)") == []
