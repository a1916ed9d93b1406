"""No shortcut and no cache changes what a call does, in any mode, whichever mode came before."""

import contextlib
import itertools
import threading

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet._core import modes, profiling
from mxnet._core.imperative import eager
from mxnet.contrib.amp._policy import make_policy
from mxnet.ndarray.ndarray import _resulting_shape


@contextlib.contextmanager
def changed(**changes):
    earlier = modes.change(**changes)
    try:
        yield
    finally:
        modes.change(**{name: getattr(earlier, name) for name in changes})


MODES = {
    "none": contextlib.nullcontext,
    "recording": lambda: mx.autograd.record(train_mode=False),
    "training": mx.autograd.train_mode,
    "numpy_shapes": mx.np_shape,
    "numpy_arrays": mx.np_array,
    "precision": lambda: changed(precision=make_policy("float16", None, None, None, strict=True)),
    "profile_operators": lambda: changed(profile_operators=True),
    "profile_graphs": lambda: changed(profile_graphs=True),
    "settings": lambda: regluon.settings(batchnorm="mxnet-cudnn", kernels="torch"),
}


def test_every_mode_has_a_case():
    assert MODES.keys() - {"none"} == set(modes.NAMES)
    for name in modes.NAMES:
        before = modes.thread.modes
        with MODES[name]():
            assert getattr(modes.thread.modes, name) != getattr(before, name)
        assert modes.thread.modes is before


def observed(mode, function, *arrays):
    """All that a program can see of a call."""
    arrays, events = [array.copy() for array in arrays], []
    for array in arrays:
        array.attach_grad()
    mx.random.seed(1)
    with pytest.MonkeyPatch.context() as patch, MODES[mode]():
        patch.setattr(profiling.switches, "sink", events.append)
        try:
            result = function(*arrays)
        except mx.MXNetError:
            return "an error"
    is_recorded = result._entry is not None
    values = [(each.shape, each.dtype, each.asnumpy().tobytes()) for each in (result, *arrays)]
    return values, is_recorded, [event.name for event in events]


def add_in_place(x, y):
    x += y
    return x


def scale_in_place(x, y):
    x *= 0.5
    return x


internal = mx.nd._internal
# Each shortcut, and the same call without it.
SHORTCUTS = {
    "sum": (lambda x, y: x + y, mx.nd.broadcast_add),
    "power": (lambda x, y: x**y, mx.nd.broadcast_power),
    "comparison": (lambda x, y: x > y, mx.nd.broadcast_greater),
    "function": (mx.nd.maximum, mx.nd.broadcast_maximum),
    "number": (lambda x, y: x**0.5, lambda x, y: internal._power_scalar(x, scalar=0.5)),
    "number on the left": (lambda x, y: 0.5 * x, lambda x, y: internal._mul_scalar(x, scalar=0.5)),
    "in place": (add_in_place, lambda x, y: mx.nd.broadcast_add(x, y, out=x)),
    "number in place": (scale_in_place, lambda x, y: internal._mul_scalar(x, scalar=0.5, out=x)),
    "element": (lambda x, y: x[1], lambda x, y: x[(1,)]),
    "rows": (lambda x, y: x[1:], lambda x, y: x[(slice(1, None),)]),
}


@pytest.mark.parametrize("dtype", ["float16", "float32"])
@pytest.mark.parametrize("shortcut", SHORTCUTS)
@pytest.mark.parametrize("mode", MODES)
def test_a_shortcut_does_what_the_call_path_does(mode, shortcut, dtype):
    arrays = mx.nd.array([300, 2, 0.1], dtype=dtype), mx.nd.array([2, 3, 0.3], dtype=dtype)
    short, long = SHORTCUTS[shortcut]
    assert observed(mode, short, *arrays) == observed(mode, long, *arrays)


def layers(F, x, weight, *statistics):
    y = F.Convolution(x, weight, kernel=(3, 3), num_filter=2, no_bias=True)
    return F.Dropout(F.BatchNorm(y, *statistics, fix_gamma=False), p=0.5)


def empty_or_open(F, x, *others):
    """With NumPy's shapes, the 0 is an empty axis. Without, a graph infers it."""
    return F.elemwise_add(x, F.zeros((0, 2, 4, 4)))


def eagerly(function):
    def make():
        eager._calls.clear()
        _resulting_shape.cache_clear()
        return lambda *arrays: function(mx.nd, *arrays)

    return make


def compiled(function, count):
    def make():
        graph = mx.nd.CachedOp(function(mx.sym, *(mx.sym.var(f"x{index}") for index in range(count))))
        return lambda *arrays: graph(*arrays[:count])

    return make


# Each empties a cache, and gives a function that goes through it.
CACHES = {
    "calls": eagerly(layers),
    "checked shapes": eagerly(lambda F, *arrays: F._internal._zeros(shape=())),
    "views": eagerly(lambda F, x, *arrays: x.reshape(0, -1)),
    "programs": compiled(layers, 6),
    "programs with open shapes": compiled(empty_or_open, 1),
}


@pytest.mark.parametrize("cache", CACHES)
@pytest.mark.parametrize(("earlier", "mode"), list(itertools.permutations(MODES, 2)))
def test_a_cache_filled_in_another_mode_changes_nothing(earlier, mode, cache):
    shapes = (3, 2, 4, 4), (2, 2, 3, 3), *[(2,)] * 4
    arrays = [mx.nd.array(np.random.uniform(0.5, 1, shape)) for shape in shapes]
    cold = observed(mode, CACHES[cache](), *arrays)
    function = CACHES[cache]()
    observed(earlier, function, *arrays)
    assert observed(mode, function, *arrays) == cold


@pytest.mark.parametrize("mode", MODES)
def test_cached_weights_follow_the_mode(mode):
    shapes = (3, 2, 4, 4), (2, 2, 3, 3), *[(2,)] * 4
    arrays = [mx.nd.array(np.random.uniform(0.5, 1, shape)) for shape in shapes]
    cold, warm = CACHES["programs"](), CACHES["programs"]()
    warm(*arrays)
    results = []
    for function in cold, warm:
        mx.random.seed(1)
        with MODES[mode]():
            results.append(function(*arrays).asnumpy())
    np.testing.assert_array_equal(*results)


@pytest.mark.parametrize("zeros", [(0.0, -0.0), (-0.0, 0.0), (0, -0.0), (np.float32(0), np.float32(-0.0))], ids=repr)
def test_the_sign_of_a_zero_attribute_counts(zeros):
    x = mx.nd.ones(1)
    for zero in zeros * 2:
        graph = mx.nd.CachedOp(mx.sym.SequenceMask(mx.sym.var("x"), mx.sym.var("n"), True, zero))
        results = [
            internal._mul_scalar(x, scalar=zero),
            mx.nd.full(1, zero),
            graph(mx.nd.ones((1, 1)), mx.nd.zeros(1)),
        ]
        assert [np.signbit(each.asscalar()) for each in results] == [np.signbit(zero)] * 3


def test_threads_share_some_modes_and_not_others():
    started, go, seen = threading.Event(), threading.Event(), []

    def look():
        seen.append(modes.thread.modes)
        started.set()
        go.wait()
        seen.append(modes.thread.modes)

    other = threading.Thread(target=look)
    other.start()
    started.wait()
    with MODES["profile_operators"](), MODES["settings"](), mx.autograd.record(), mx.np_shape():
        go.set()
        other.join()
    assert [(each.profile_operators, each.recording, each.training, each.numpy_shapes) for each in seen] == [
        (False, False, False, False),
        (True, False, False, False),
    ]
    assert dict(seen[1].settings)["kernels"] == "torch"


@pytest.mark.parametrize("workers", [{}, {"num_workers": 1}, {"num_workers": 1, "thread_pool": True}], ids=str)
def test_a_loaders_workers_have_the_modes_of_its_maker(workers):
    with mx.np_shape():
        loader = mx.gluon.data.DataLoader(mx.gluon.data.SimpleDataset(mx.nd.arange(4)), batch_size=2, **workers)
        assert [batch.shape for batch in loader] == [(2,), (2,)]
