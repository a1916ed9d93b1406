"""The rows of the operator table that have a hand-written rule, in ONNX Runtime."""

import functools

import numpy as np
import pytest

import mxnet as mx
from mxnet._core import settings
from mxnet._core.export import onnx as exporter
from mxnet._core.export.onnx.rules import RULES
from mxnet._core.graph.ir import Value
from mxnet._core.registry.operators import OPERATORS
from tests.mxnet._core.export import sources
from tests.mxnet._core.export.onnx.exporting import predicted
from tests.mxnet._core.ops import table
from tests.oracle.compare import TOLERANCES, assert_same


def has_rule(case):
    row = case.row
    if row.op == "_image_resize" and (row.attrs.get("interp", 1) > 2 or case.dtype not in table.FLOATS):
        return False  # refused, as test_images.py shows
    is_prediction = case.inputs and not (row.error or row.train or row.random or row.out)
    return bool(is_prediction) and OPERATORS[row.op].name in RULES


@functools.cache
def quick_cases(topic):
    """Every sixth case of each rule, from its first."""
    by_rule = {}
    for case in filter(has_rule, table.cases(topic)):
        by_rule.setdefault(RULES[OPERATORS[case.row.op].name], []).append(case.name)
    return {name for names in by_rule.values() for name in names[::6]}


def check(case, path):
    with settings.Change(**case.row.settings):
        source = sources.of_case(case)
        is_rounded = exporter.write(source, path)
        tolerance = case.row.tol or (TOLERANCES["float32"] if is_rounded else None)
        model, inputs = exporter.load(path), [each.numpy() for each in source.example]
        assert_same(model.run(inputs), case.expected["outputs"], tolerance)
        if not source.dynamic or not all(each.size for each in inputs):
            return
        for index, node in enumerate(source.inputs):
            for axis in source.dynamic.get(node, {}):
                places = np.arange(source.probes[-1][Value(node)][axis])[::-1]
                inputs[index] = inputs[index].take(places, axis, mode="wrap")
        try:
            expected = predicted(source, inputs)
        except mx.MXNetError:  # such as a region of an image that the smaller batch lacks
            return
        assert_same(model.run(inputs), expected, tolerance)


@pytest.mark.rows(where=lambda case: case.name in quick_cases(case.topic))
def test_some_rows(op_case, tmp_path):
    check(op_case, tmp_path / "net.onnx")


@pytest.mark.clients
@pytest.mark.rows(where=lambda case: has_rule(case) and case.name not in quick_cases(case.topic))
def test_other_rows(op_case, tmp_path):
    check(op_case, tmp_path / "net.onnx")


def test_rules_go_by_the_operators_own_names():
    assert [name for name in RULES if OPERATORS[name].name != name] == []
