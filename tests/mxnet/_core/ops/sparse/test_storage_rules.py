"""Storage types are those that MXNet 1.9.1 gave. Values and gradients are NumPy's, in float64."""

import json
import warnings
from pathlib import Path

import numpy as np
import pytest

import mxnet as mx
from mxnet._core.graph.ir import Value, nodes_of
from mxnet._core.graph.storage import infer_gradient_stypes, infer_stypes
from mxnet._frontend.namespaces import location
from tests.mxnet._core.ops.sparse.formulas import FORMULAS, LOSSES
from tests.oracle import storage_cases
from tests.oracle.storage_cases import CASES, STYPES

RECORDED = json.loads((Path(storage_cases.__file__).parent / "recordings" / "storage.json").read_text())
OPERATORS = list(dict.fromkeys(case.operator for case in CASES))
MOSTLY_SLOW = [
    pytest.param(name, marks=() if name in ("Embedding", "elemwise_mul", "take") else pytest.mark.clients)
    for name in OPERATORS
]
DEPARTURES = {
    "amp_cast(dtype=float16)[5x4] r": {"output": "r124", "gradients": ["r"]},  # mixed precision must not densify
    "amp_cast(dtype=float16)[5x4] c": {"output": "c8", "gradients": ["c"]},
    "broadcast_mul()[5x1,5x4] cd": {},  # MXNet does not broadcast the CSR matrix, and gives wrong numbers
}


def recorded(case):
    return DEPARTURES.get(case.name, RECORDED[case.name])


def function(module, name):
    place, name = location(name)
    return getattr(getattr(module, place), name)


def symbol_of(case):
    return function(mx.sym, case.operator)(*[mx.sym.var(f"x{at}") for at in range(len(case.stypes))], **case.attrs)


def storage(array):
    if array.stype == "row_sparse":
        return "r" + "".join(map(str, array.indices.asnumpy()))
    return "d" if array.stype == "default" else f"c{array.indices.size}"


def stored_mask(array):
    return (mx.nd._internal._scatter_plus_scalar(array.copy(), scalar=np.nan)).asnumpy() != 0


def slopes(loss, values, at):
    """Central differences, and where they can be trusted: away from kinks, steps and poles."""
    step, x = 1e-6, values[at]
    middle, sides = loss(*values), np.empty((2, *x.shape))
    for index in np.ndindex(x.shape):
        for side, sign in enumerate((1, -1)):
            moved = x.copy()
            moved[index] += sign * step
            sides[(side, *index)] = sign * (loss(*values[:at], moved, *values[at + 1 :]) - middle) / step
    return sides.mean(0), np.isclose(*sides, rtol=1e-3, atol=1e-3) & (abs(sides[0]) < 1e3)


def check(case, call, ctx, dtype="float64", tolerance=1e-5):
    values, oracle = case.values(), recorded(case)
    dtype = "float32" if case.operator == "amp_cast" else dtype
    arrays = [
        mx.nd.array(each, ctx, dtype).tostype(STYPES[letter]) for each, letter in zip(values, case.stypes, strict=True)
    ]
    differentiable = [at for at in range(len(arrays)) if at not in case.fixed]
    differentiable = differentiable[:1] if "Regression" in case.operator else differentiable
    for at in differentiable:
        arrays[at].attach_grad(stype="default")
    with warnings.catch_warnings(record=True) as caught, mx.autograd.record():
        warnings.simplefilter("always")
        result = call(*arrays)
    if "output" in oracle:
        assert storage(result) == oracle["output"]
    warned = any("fallback" in str(each.message) for each in caught)
    assert not warned or oracle.get("fallback", True)

    def formula(*inputs):
        return FORMULAS[case.operator](*inputs, **case.attrs)

    # What a sparse result does not store is zero, even if a dense computation would have had 0 / 0 there.
    is_stored = True if result.stype == "default" else stored_mask(result)
    expected = formula(*values)
    if "scatter" in case.operator or "div" in case.operator:
        expected = np.where(is_stored, expected, 0)
    assert (result.shape, result.context) == (expected.shape, ctx)
    np.testing.assert_allclose(result.asnumpy(), expected, rtol=tolerance, atol=tolerance)

    # A head gradient that is stored as the result is, as the operators after it give.
    head = np.random.RandomState(1).randint(1, 8, expected.shape) / 4 * is_stored
    result.backward(mx.nd.array(head, ctx, result.dtype).tostype(result.stype))
    is_read = np.isfinite(expected) & (head != 0)

    def loss(*inputs):
        if case.operator in LOSSES:
            return LOSSES[case.operator](head, *inputs, **case.attrs)
        return (head * formula(*inputs)).sum(where=is_read)

    for at in differentiable:
        wanted, trusted = slopes(loss, values, at)
        got = arrays[at].grad.asnumpy()
        if case.operator == "cbrt" or not np.isfinite(formula(*values)).all():  # 0 times an infinite slope
            trusted &= np.isfinite(got)
        np.testing.assert_allclose(got[trusted], wanted[trusted], rtol=tolerance, atol=tolerance)


def each_case(operator, test, kernels_only=False):
    for case in CASES:
        oracle = recorded(case)
        if case.operator == operator and not (
            kernels_only and (oracle.get("fallback") or (set(case.stypes) == {"d"} and oracle.get("output") == "d"))
        ):
            try:
                with np.errstate(all="ignore"):
                    test(case)
            except Exception as error:
                raise AssertionError(case.name) from error


def eagerly(case):
    return lambda *arrays: function(mx.nd, case.operator)(*arrays, **case.attrs)


@pytest.mark.parametrize("operator", OPERATORS)
def test_eager_calls(operator):
    each_case(operator, lambda case: check(case, eagerly(case), mx.cpu()), kernels_only=True)


@pytest.mark.parametrize("operator", MOSTLY_SLOW)
def test_eager_calls_with_those_that_mxnet_makes_dense(operator):
    each_case(operator, lambda case: check(case, eagerly(case), mx.cpu()))


@pytest.mark.parametrize("operator", MOSTLY_SLOW)
def test_compiled_graphs(operator):
    each_case(operator, lambda case: check(case, mx.nd.CachedOp(symbol_of(case)), mx.cpu()), kernels_only=True)


@pytest.mark.parametrize("operator", MOSTLY_SLOW)
def test_half_precision_on_an_accelerator(operator, gpu):
    each_case(operator, lambda case: check(case, eagerly(case), gpu, "float16", 1e-2), kernels_only=True)


@pytest.mark.parametrize("operator", ["dot", "Embedding", "_contrib_SparseEmbedding", "_square_sum"])
def test_the_rows_that_a_gradient_stores(operator):
    def test(case):
        arrays = [
            mx.nd.array(each).tostype(STYPES[letter]) for each, letter in zip(case.values(), case.stypes, strict=True)
        ]
        for array, wanted in zip(arrays, recorded(case).get("gradients", ()), strict=False):
            if len(wanted) > 1:
                array.attach_grad(stype=STYPES[wanted[0]])
                with mx.autograd.record():
                    result = eagerly(case)(*arrays)
                result.backward()
                assert storage(array.grad) == wanted
                checked.append(case)

    checked = []
    each_case(operator, test, kernels_only=True)
    assert checked


@pytest.mark.parametrize("kernels_only", [True, pytest.param(False, marks=pytest.mark.clients)])
def test_inferred_storage_types(kernels_only):
    def test(case):
        outputs, oracle = symbol_of(case)._outputs, recorded(case)
        nodes = nodes_of(outputs)
        variables = [node for node in nodes if node.op is None]
        stypes = infer_stypes(nodes, dict(zip(variables, map(STYPES.get, case.stypes), strict=True)))
        gradients = infer_gradient_stypes(nodes, outputs, stypes)
        if "output" in oracle:
            assert stypes[outputs[0]] == STYPES[oracle["output"][0]]
        if "gradients" in oracle:
            assert [gradients[Value(each)] for each in variables] == [STYPES[each[0]] for each in oracle["gradients"]]

    for operator in OPERATORS:
        each_case(operator, test, kernels_only)
