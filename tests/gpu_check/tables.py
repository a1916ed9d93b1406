"""Each row of the tests' tables on the GPU, against the CPU's result and against the row's expected one."""

import contextlib
import copy
from functools import partial

import numpy as np

import mxnet as mx
from mxnet._core import settings
from regluon.gpu_check import checks
from regluon.gpu_check.checks import Check, NotApplicableError, read
from tests.mxnet._core.ops import running, table, test_table
from tests.mxnet._core.ops.sparse import test_storage_rules as sparse
from tests.mxnet.numpy import table as numpy_table
from tests.mxnet.numpy import test_table as numpy_tests

SAMPLE = 10  # a rehearsal takes one row in so many
ON_CUDNN = ("Convolution", "Deconvolution", "RNN")


def operators(rehearsal):
    cases = [case for topic in table.topics() for case in table.cases(topic) if not case.row.error]
    return _sampled([Check(case.name, partial(operator_row, case)) for case in cases], rehearsal)


def numpy_functions(rehearsal):
    return _sampled([Check(name, partial(numpy_row, row)) for name, (_, row) in numpy_tests.ROWS.items()], rehearsal)


def sparse_operators(rehearsal):
    cases = []
    for operator in sparse.OPERATORS:
        sparse.each_case(operator, cases.append, kernels_only=True)
    return _sampled([Check(case.name, partial(sparse_row, case)) for case in cases], rehearsal)


def _sampled(rows, rehearsal):
    return rows[::SAMPLE] if rehearsal else rows


@contextlib.contextmanager
def _judging(what):
    try:
        yield
    except Exception as error:
        error.add_note(f"This was {what}.")
        raise


def _need_types_of(arrays):
    if not checks.has_float64() and any(each.dtype == np.float64 for each in arrays):
        raise NotApplicableError("Apple's GPUs have no float64.")


def _with_room_for_cudnn(case):
    """The table's tolerance is for a direct sum."""
    if case.dtype != "float32" or not case.row.op.startswith(ON_CUDNN):
        return case
    case = copy.copy(case)
    case.row = copy.copy(case.row)
    case.row.tol = max(checks.CUDNN, np.max(case.row.tol or 0))
    return case


def _staying_on_gpu(call):
    def run(case, arrays):
        outputs = call(case, arrays)
        for output in outputs:
            read(output, mx.gpu())
        return outputs

    return run


def operator_row(case):
    _need_types_of([*case.inputs, *case.expected["outputs"]])
    lenient = _with_room_for_cudnn(case)
    calls = {"eager": running.call_eager} | ({"compiled": running.call_compiled} if test_table.has_graph(case) else {})
    with settings.Change(**case.row.settings):
        with _judging("on the CPU"):
            on_cpu = running.run(case)
        for way, call in calls.items():
            with _judging(f"on the GPU, {way}"), mx.gpu():
                on_gpu = running.run(case, _staying_on_gpu(call))
            with _judging(f"the GPU, {way}, against the CPU"):
                test_table.check(lenient, on_gpu, on_cpu)
            with _judging(f"the GPU, {way}, against the table"):
                test_table.check(lenient, on_gpu)


def _with_gradients(row, ctx):
    with ctx:
        inputs = numpy_tests.on(row.arrays(), ctx)
        floats = [each for each in inputs if row.gradient and each.dtype.kind == "f"]
        for each in floats:
            each.attach_grad()
        with mx.autograd.record() if floats else contextlib.nullcontext():
            results = numpy_table.as_list(row.call(mx.np, *inputs))
        heads = [each for each in results if each.dtype.kind == "f"]
        if not (floats and heads):
            return results, []
        slopes = [np.cos(np.arange(each.size)).reshape(each.shape).astype(each.dtype) for each in heads]
        mx.autograd.backward(heads, numpy_tests.on(slopes, ctx))
        return results, [each.grad for each in floats]


def numpy_row(row):
    with mx.np_shape(), mx.np_array(), np.errstate(all="ignore"):
        with _judging("on the CPU"):
            results, gradients = _with_gradients(row, mx.cpu())
        _need_types_of([*row.arrays(), *results])
        with _judging("on the GPU"):
            gpu_results, gpu_gradients = _with_gradients(row, mx.gpu())
        with _judging("the GPU against NumPy"):
            numpy_tests.assert_right(row, gpu_results, row.expected(row.arrays()))
        with _judging("the GPU against the CPU"):
            for found, expected in zip(gpu_results + gpu_gradients, results + gradients, strict=True):
                values = read(found, mx.gpu())
                np.testing.assert_allclose(values, expected.asnumpy(), 10 * row.tol, 10 * row.tol)
                assert found.dtype == expected.dtype, f"Expected {expected.dtype}, got {found.dtype}."


def sparse_row(case):
    """Both devices must store what MXNet stores, and give NumPy's values and gradients."""
    _need_types_of([np.empty(0, case.attrs.get("dtype", "float32"))])
    for ctx in mx.cpu(), mx.gpu():
        with _judging(f"on {ctx}"), np.errstate(all="ignore"):
            sparse.check(case, sparse.eagerly(case), ctx, "float32", checks.FLOAT32)
