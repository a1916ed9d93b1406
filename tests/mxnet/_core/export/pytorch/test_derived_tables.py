"""The derived code of the operators, run by itself on the rows of the operator tables."""

import contextlib

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core import settings
from mxnet._core.devices import CPU
from mxnet._core.registry.operators import OPERATORS
from tests.mxnet._core.export.pytorch.derived_modules import functions_of
from tests.mxnet._core.ops import running, table
from tests.mxnet._core.ops.test_table import check
from tests.mxnet.numpy import table as numpy_table

QUICK = {"ops/detection", "ops/gathering", "ops/losses", "ops/batch_norm", "reductions"}
LEFT_OUT = {"_image_resize", "_sample_unique_zipfian", "random.multivariate_normal"}  # the last is a Custom
STEP = 1e-6


def marked(topics):
    return [pytest.param(topic, marks=() if topic in QUICK else pytest.mark.clients) for topic in topics]


@contextlib.contextmanager
def noting(name):
    try:
        yield
    except Exception as error:
        error.add_note(f"The row is {name}.")
        raise


def is_exported(case):
    return not (case.row.error or case.row.out or OPERATORS[case.row.op].name in LEFT_OUT)


def run(case, function):
    """What ``running.run`` gives."""
    tensors = [torch.tensor(data, requires_grad=position in case.grads) for position, data in enumerate(case.inputs)]
    outputs = function(case.row.train, CPU, **dict(zip(running.input_names(case), tensors, strict=True)))
    pairs = zip(outputs, running.head_gradients(outputs), strict=True)
    if heads := [(out, torch.tensor(head).to(out.dtype)) for out, head in pairs if out.requires_grad]:
        torch.autograd.backward(*zip(*heads, strict=True))
    after = [tensor.detach().numpy() for tensor in tensors]
    grads = {position: tensors[int(position)].grad for position in case.expected["grads"]}
    return {
        "outputs": [out.detach().numpy() for out in outputs],
        "written": {str(at): data for at, data in enumerate(after) if data.tobytes() != case.inputs[at].tobytes()},
        "grads": {at: np.zeros_like(after[int(at)]) if grad is None else grad.numpy() for at, grad in grads.items()},
    }


@pytest.mark.parametrize("topic", marked(sorted({*table.topics()} - {"ops/custom", "ops/dgl", "ops/optimizer"})))
def test_classic_operators(topic):
    by_settings = {}
    for case in filter(is_exported, table.cases(topic)):
        by_settings.setdefault(tuple(case.row.settings.items()), []).append(case)
    assert by_settings
    for changes, cases in by_settings.items():
        with settings.Change(**dict(changes)):
            functions = functions_of([running.symbol(case) for case in cases])
        for case, function in zip(cases, functions, strict=True):
            with noting(case.name):
                check(case, run(case, function))


def check_numpy_row(row, function, recorded):
    arrays = row.arrays()
    tensors = [torch.tensor(each, requires_grad=row.gradient and each.dtype.kind == "f") for each in arrays]
    results = function(False, CPU, **{f"x{place}": each for place, each in enumerate(tensors)})
    expected = row.expected(arrays)
    assert [each.shape for each in results] == [each.shape for each in expected]
    if recorded["dtypes"] and not row.departs:
        assert [each.dtype for each in results] == [getattr(torch, name) for name in recorded["dtypes"]]
    for found, value in zip(results, expected, strict=True):
        np.testing.assert_allclose(found.detach().double(), value.astype(float), row.tol, row.tol)

    heads = {at: np.cos(np.arange(each.size)).reshape(each.shape) for at, each in enumerate(expected)}
    heads = {at: head for at, head in heads.items() if expected[at].dtype.kind == "f"}
    loss = sum((results[at] * torch.tensor(head)).sum() for at, head in heads.items())
    if heads and loss.requires_grad:
        loss.backward()

    def moved_loss(place, index, step):
        moved = [each.astype(float) if each.dtype.kind == "f" else each for each in arrays]
        moved[place][index] += step
        outputs = row.expected(moved)
        return sum((outputs[at] * head).sum() for at, head in heads.items())

    for place, tensor in enumerate(tensors):
        if tensor.requires_grad and heads:
            indices = np.ndindex(tensor.shape)
            slopes = [(moved_loss(place, at, STEP) - moved_loss(place, at, -STEP)) / (2 * STEP) for at in indices]
            found = torch.zeros_like(tensor) if tensor.grad is None else tensor.grad
            np.testing.assert_allclose(found.flatten(), slopes, 10 * row.tol, 10 * row.tol)


@pytest.mark.parametrize("topic", marked(numpy_table.topics()))
def test_numpy_operators(topic):
    rows = [row for row in numpy_table.rows_of(topic) if row.hybridize and not any(map(row.name.startswith, LEFT_OUT))]
    assert rows
    with mx.np_shape(), mx.np_array():
        functions = functions_of([numpy_table.graph_of(row, mx) for row in rows])
    with torch.random.fork_rng([]), np.errstate(all="ignore"):
        for row, function in zip(rows, functions, strict=True):
            torch.manual_seed(0)
            with noting(row.name):
                check_numpy_row(row, function, numpy_table.recordings_of(topic)[row.name])
