"""Every row of the table, against NumPy in float64: eagerly and in a graph, with gradients, and at the edges."""

import json
import warnings

import numpy
import pytest

import mxnet as mx
from tests.mxnet.numpy import table

ROWS = {f"{topic}/{row.name}": (topic, row) for topic in table.topics() for row in table.rows_of(topic)}
STEP = 1e-6


@pytest.fixture(params=ROWS)
def case(request):
    with mx.np_shape(), mx.np_array(), numpy.errstate(all="ignore"):
        yield ROWS[request.param]


def ways_to_run(row):
    yield lambda *inputs: table.as_list(row.call(mx.np, *inputs))
    if row.hybridize:
        graph = mx.sym.load_json(table.graph_of(row, mx).tojson())
        yield lambda *inputs: table.run_graph(graph, inputs, mx)


def on(arrays, ctx=None):
    return [mx.np.array(each, ctx=ctx) for each in arrays]


def assert_right(row, results, expected):
    assert [each.shape for each in results] == [each.shape for each in expected]
    for found, value in zip(results, expected, strict=True):
        numpy.testing.assert_allclose(
            found.asnumpy().astype(value.dtype if value.dtype.kind == "f" else found.dtype), value, row.tol, row.tol
        )


def test_values_and_dtypes(case):
    topic, row = case
    arrays, recorded = row.arrays(), table.recordings_of(topic)[row.name]
    eager, *others = (run(*on(arrays)) for run in ways_to_run(row))
    assert {type(each) for each in eager} == {mx.np.ndarray}
    dtypes = [each.dtype.name for each in eager]
    for results in eager, *others:
        assert_right(row, results, row.expected(arrays))
        assert [numpy.dtype(each.dtype).name for each in results] == dtypes
    if recorded["dtypes"] and not row.departs:
        assert dtypes == recorded["dtypes"]
    else:
        assert [each.dtype.kind == "f" for each in eager] == [each.dtype.kind == "f" for each in row.expected(arrays)]


def test_inputs_without_axes_or_elements(case):
    _, row = case
    for arrays in row.edge_arrays():
        try:
            with warnings.catch_warnings(action="ignore"):
                expected = row.expected(arrays)
        except (ValueError, IndexError, TypeError, ZeroDivisionError, numpy.linalg.LinAlgError):
            continue
        for run in ways_to_run(row):
            assert_right(row, run(*on(arrays)), expected)


def test_gradients(case):
    _, row = case
    arrays = row.arrays()
    floats = [place for place, each in enumerate(arrays) if each.dtype.kind == "f"]
    heads = {
        place: numpy.cos(numpy.arange(each.size)).reshape(each.shape)
        for place, each in enumerate(row.expected(arrays))
        if each.dtype.kind == "f"
    }
    if not (row.gradient and floats and heads):
        return

    def slope(place, index):
        totals = []
        for step in STEP, -STEP:
            moved = [each.astype("float64") if each.dtype.kind == "f" else each for each in arrays]
            moved[place][index] += step
            results = row.expected(moved)
            totals.append(sum((results[at] * head).sum() for at, head in heads.items()))
        return (totals[0] - totals[1]) / (2 * STEP)

    expected = [[slope(place, index) for index in numpy.ndindex(arrays[place].shape)] for place in floats]
    for run in ways_to_run(row):
        inputs = on(arrays)
        for place in floats:
            inputs[place].attach_grad()
        with mx.autograd.record():
            results = run(*inputs)
        mx.autograd.backward([results[at] for at in heads], on(heads.values()))
        for place, values in zip(floats, expected, strict=True):
            numpy.testing.assert_allclose(inputs[place].grad.asnumpy().ravel(), values, 10 * row.tol, 10 * row.tol)


def test_graphs_pass_both_ways(case):
    topic, row = case
    arrays, recorded = row.arrays(), table.recordings_of(topic)[row.name]
    if row.hybridize:
        graph = table.graph_of(row, mx)
        _, shapes, _ = graph.infer_shape_partial(**{name: arrays[int(name[1:])].shape for name in graph.list_inputs()})
        for shape, value in zip(shapes, row.expected(arrays), strict=True):
            assert shape is None or -1 in shape or shape == value.shape
    if recorded["graph"]:
        theirs = mx.sym.load_json(json.dumps(recorded["graph"]))
        assert_right(row, table.run_graph(theirs, on(arrays), mx), row.expected(arrays))
        assert recorded.get("runs") == table.outline(graph.tojson()), "MXNet has not run this graph. Record again."


def test_on_a_gpu(case, gpu):
    _, row = case
    arrays = row.arrays()
    with gpu:
        results = table.as_list(row.call(mx.np, *on(arrays, gpu)))
        assert {each.ctx for each in results} == {gpu}
        assert_right(row, results, row.expected(arrays))
