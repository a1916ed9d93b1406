"""The checks that every row of the operator table gets."""

import numpy as np
import pytest

import mxnet as mx
from mxnet._core import settings
from mxnet._core.registry.operators import OPERATORS
from tests.mxnet._core.ops import running
from tests.oracle.compare import assert_same
from tests.oracle.recording import Raised


def check(case, result, expected=None):
    expected = expected or case.expected
    if case.row.random:
        result, expected = running.without_values(result), running.without_values(expected)
    # A write may leave a value as it was in one library and move its last bit in the other.
    positions = result["written"].keys() | expected["written"].keys()
    before = {position: case.inputs[int(position)] for position in positions if not case.row.random}
    result, expected = ({**each, "written": before | each["written"]} for each in (result, expected))
    assert_same(result, expected, case.row.tol)


@pytest.fixture
def case(op_case):
    with settings.Change(**op_case.row.settings):
        yield op_case


@pytest.mark.rows(where=lambda case: not case.row.error)
def test_eager(case):
    check(case, running.run(case))


@pytest.mark.rows(where=lambda case: case.grads and not case.row.random and not case.row.error)
def test_gradients_add_up(case):
    grads = {position: np.asarray(grad + grad.dtype.type(1)) for position, grad in case.expected["grads"].items()}
    check(case, running.run(case, grad_req="add"), {**case.expected, "grads": grads})


def has_graph(case):
    return not case.row.error and OPERATORS[case.row.op].outputs != ()


@pytest.mark.rows(where=has_graph)
def test_compiled(case):
    check(case, running.run(case, running.call_compiled))


@pytest.mark.rows(where=has_graph)
def test_inferred_shapes_and_types(case):
    graph = running.symbol(case)
    inputs = dict(zip(running.input_names(case), case.inputs, strict=True))
    outputs = case.expected["outputs"]
    # In a graph, () and 0 stand for unknown.
    if all(data.ndim and data.size for data in (*case.inputs, *outputs)) and not case.row.data_dependent_shape:
        _, shapes, _ = graph.infer_shape(**{name: data.shape for name, data in inputs.items()})
        assert shapes == [out.shape for out in outputs]
    _, dtypes, _ = graph.infer_type(**{name: data.dtype for name, data in inputs.items()})
    assert [np.dtype(dtype) for dtype in dtypes] == [out.dtype for out in outputs]


@pytest.mark.rows(where=lambda case: not case.row.error and not case.row.out)
def test_unrecorded_outputs_are_row_major_and_own_their_memory(case):
    arrays = [running.to_array(data) for data in case.inputs]
    with mx.autograd.pause(train_mode=case.row.train):
        outputs = running.call_eager(case, arrays)
    if not case.row.random:
        assert_same([out.asnumpy() for out in outputs], case.expected["outputs"], case.row.tol)
    assert all(out._t.is_contiguous() for out in outputs)
    owners = [array._t.untyped_storage().data_ptr() for array in (*arrays, *outputs) if array.size]
    assert len(set(owners)) == len(owners)


@pytest.mark.rows(where=lambda case: any(data.ndim > 1 for data in case.inputs) and not case.row.error)
def test_column_major_inputs(case):
    """Inside a compiled graph, an input may have any strides."""

    arrays = [running.to_array(data) for data in case.inputs]
    for position, array in enumerate(arrays):
        if str(position) not in case.expected["written"] and position not in case.row.out:
            reverse = list(reversed(range(array.ndim)))
            array._t = array._t.permute(reverse).contiguous().permute(reverse)
    check(case, running.run(case, arrays=arrays))


@pytest.mark.rows(where=lambda case: not case.row.error)
def test_on_gpu(case, gpu):
    def call(case, arrays):
        outputs = running.call_eager(case, arrays)
        device = mx.nd.array([0], gpu)._t.device
        assert [(out.context, out._t.device) for out in outputs] == [(gpu, device)] * len(outputs)
        return outputs

    with gpu:
        check(case, running.run(case, call))


@pytest.mark.rows(where=lambda case: case.row.random)
def test_seed_decides_the_draw(case):
    first, again, *others = (running.run(case, seed=seed)["outputs"] for seed in (1, 1, 2, 3, 4))
    assert_same(again, first, tol=0)
    assert any(not np.array_equal(other[0], first[0]) for other in others)


@pytest.mark.rows(where=lambda case: case.row.error)
def test_error(case):
    with pytest.raises(Exception, match=case.row.match) as caught:
        running.run(case)
    assert_same(Raised.of(caught.value), case.expected)
