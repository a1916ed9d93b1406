"""Every pass, alone and with the others, against the graph without passes, on seeded random graphs."""

import functools

import numpy as np
import pytest

import regluon
from mxnet._core import modes
from mxnet._core.graph.passes import PASSES
from mxnet.contrib.amp._policy import make_policy
from mxnet.name import NameManager
from tests.mxnet._core.graph.random_graphs import RandomGraph, Run

SEEDS = range(14)
MODES = {"prediction": (False, False), "unrecorded training": (True, False), "training": (True, True)}
MODES["recorded prediction"] = (False, True)
# The passes that make what another one works on.
NEEDS = {
    "fuse_convolution": {"channels_last"},
    "pack_weights": {"channels_last"},
    "reuse_memory": {"channels_last", "fuse_convolution"},
    "fuse_depthwise": {"channels_last", "fuse_convolution", "pack_weights"},
    "absorb_weight_casts": {"channels_last"},
}
ON_CASTS = {"drop_idle_casts", "keep_cast_weights", "absorb_weight_casts"}
ON_INT8 = {"lower_int8"}  # tested with the int8 operators
ON_FLOAT32 = set(PASSES) - ON_CASTS - ON_INT8 - {"fuse_dense"}  # it needs larger batches: see test_dense_fusion.py
MIXED_ERRORS = {
    "float16": (4e-3, 0.015),
    "bfloat16": (0.03, 0.06),
}  # of values and of gradients, relative to their norm


@functools.cache
def graph_of(seed, mixed=None, smooth=False):
    modes.change(precision=make_policy(mixed, None, None, None, strict=True) if mixed else None)
    try:
        with NameManager():
            return RandomGraph(seed, smooth)
    finally:
        modes.change(precision=None)


def run(seed, mode, passes, *, mixed=None, smooth=False, **options):
    graph, (training, recorded) = graph_of(seed, mixed, smooth), MODES[mode]
    values = graph_of(seed, None, smooth).values_off_the_kinks(training)
    with regluon.settings(disable_passes=set(PASSES) - set(passes)):
        return Run(graph.symbol, values, graph.grad_req if recorded else {}, training, **options)


@functools.cache
def plain(seed, mode, smooth=False):
    with regluon.settings(kernels="reference"):
        return run(seed, mode, (), smooth=smooth, dtype="float64").results


def check(passes, seeds=SEEDS, ctx=None):
    """Compares with the plain graph in float64, and returns the passes that fired."""
    fired = set()
    for seed in seeds:
        for mode in MODES:
            found, expected = run(seed, mode, passes, ctx=ctx), plain(seed, mode)
            fired |= found.fired
            assert found.results.keys() == expected.keys()
            # A gradient that cancels to 0 keeps the rounding of its terms.
            largest = max(np.abs(each).max() for each in expected.values())
            for name, value in expected.items():
                allowed = 2e-5 * np.abs(value).max() + 2e-6 * largest
                error = np.abs(found.results[name] - value).max()
                assert error <= allowed, f"seed {seed}, {mode}, {name}, after {found.fired}"
    return fired


def check_mixed(passes, seeds, ctx=None, target="float16"):
    fired = set()
    for seed in seeds:
        for mode in MODES:
            # In 16 bits some elements would cross a kink, which changes their gradients entirely.
            smooth = MODES[mode][1]
            found, expected = run(seed, mode, passes, mixed=target, smooth=smooth, ctx=ctx), plain(seed, mode, smooth)
            fired |= found.fired
            assert found.results.keys() == expected.keys()
            for is_gradient, allowed in zip((False, True), MIXED_ERRORS[target], strict=True):
                names = [name for name in expected if name.startswith("gradient") == is_gradient]
                error = sum(np.square(found.results[name] - expected[name]).sum() for name in names)
                size = sum(np.square(expected[name]).sum() for name in names)
                assert error <= allowed**2 * size, f"seed {seed}, {mode}, after {found.fired}"
    return fired


def test_the_graphs_hold_the_hard_cases():
    graphs = [graph_of(seed) for seed in SEEDS]
    assert set().union(*(graph.features for graph in graphs)) == {
        "a depthwise convolution follows a pointwise one",
        "a node repeats",
        "a sum broadcasts",
        "a value is aliased",
        "a value is used twice",
        "an intermediate is an output",
        "dilation",
        "groups",
        "shared statistics",
        "shared weights",
        "strides",
    }
    assert {request for graph in graphs for request in graph.grad_req.values()} == {"write", "add", "null"}


@pytest.mark.parametrize("name", sorted(ON_FLOAT32))
def test_a_pass_alone(name):
    assert name in check({name, *NEEDS.get(name, ())})


def test_all_passes_together():
    assert check(PASSES) == ON_FLOAT32


def test_all_passes_on_pytorchs_kernels():
    with regluon.settings(kernels="torch"):
        assert check(PASSES) == ON_FLOAT32


def test_all_passes_on_a_gpu(gpu):
    assert check(PASSES, range(4), gpu) >= {"fold_batch_norm", "fuse_convolution", "fuse_batch_norm"}


@pytest.mark.parametrize("name", sorted(ON_CASTS))
def test_a_pass_on_casts_alone(name):
    assert name in check_mixed({name, *NEEDS.get(name, ())}, range(3))


@pytest.mark.parametrize("target", MIXED_ERRORS)
def test_all_passes_in_mixed_precision(target):
    assert check_mixed(PASSES, SEEDS, target=target) == (ON_FLOAT32 | ON_CASTS) - {"fuse_depthwise"}


def test_all_passes_in_mixed_precision_on_a_gpu(gpu):
    assert check_mixed(PASSES, range(2), gpu) >= {"drop_idle_casts", "absorb_weight_casts"}
