"""The rows of both operator tables as examples for the derivation, and the two checks that each gets."""

import contextlib
import dataclasses
import functools
from typing import NamedTuple

import numpy as np

import mxnet as mx
from mxnet._core.export.heads import LOSS_HEADS
from mxnet._core.export.sizes import Prober
from mxnet._core.export.source import ExportError
from mxnet._core.graph.ir import nodes_of
from mxnet._core.registry.operators import OPERATORS
from tests.mxnet._core.export.onnx.derived_models import Derived
from tests.mxnet._core.export.onnx.exporting import predicted
from tests.mxnet._core.export.sources import of_symbol
from tests.mxnet._core.ops import running
from tests.mxnet._core.ops import table as classic
from tests.mxnet.numpy import table as numpy_table
from tests.oracle.compare import TOLERANCES, assert_same

TOPICS = [
    *(each for each in classic.topics() if each not in ("ops/optimizer", "ops/random", "ops/custom", "ops/dgl")),
    *(f"numpy/{each}" for each in numpy_table.topics()),
]


class Example(NamedTuple):
    name: str
    graph: object  # these two are called, since most examples are never used
    expected: object
    inputs: dict
    tol: object
    is_numpy: bool

    def scope(self):
        return mx.np_shape(self.is_numpy or any(0 in each.shape or not each.ndim for each in self.inputs.values()))

    def tolerance(self, source):
        is_single = source.nodes[0].op_name in ("BilinearSampler", "SpatialTransformer")  # as ONNX Runtime's kernel is
        return self.tol or (TOLERANCES["float32"] if is_single and self.name.endswith("float64") else None)

    def source(self, **options):
        if self.inputs:
            return of_symbol(self.graph(), self.inputs, dynamic_batch=False, **options)
        source = of_symbol(mx.sym.Group([self.graph(), mx.sym.var("x")]), {"x": np.zeros(1)}, dynamic_batch=False)
        return dataclasses.replace(source, inputs=[], outputs=source.outputs[:-1])

    def operators(self):
        if not self.is_numpy:
            return {OPERATORS[self.name.partition("-")[0]].name}
        with self.scope():
            return {node.op_name for node in nodes_of(self.graph()._outputs) if node.op}


@functools.cache
def examples(topic):
    if topic.startswith("numpy/"):
        return [
            Example(
                row.name,
                functools.partial(numpy_table.graph_of, row, mx),
                lambda row=row: row.expected(row.arrays()),
                {f"x{place}": each for place, each in enumerate(row.arrays())},
                row.tol,
                True,
            )
            for row in numpy_table.rows_of(topic.removeprefix("numpy/"))
            if row.hybridize
        ]
    return [
        Example(
            case.name,
            functools.partial(running.symbol, case),
            lambda case=case: case.expected["outputs"],
            dict(zip(running.input_names(case), case.inputs, strict=True)),
            case.row.tol,
            False,
        )
        for case in classic.cases(topic)
        if not (case.row.error or case.row.random or case.row.train or case.row.out)
        if case.inputs
        or all(each.size and each.ndim for each in case.expected["outputs"])  # a graph reads 0 as unknown
        if OPERATORS[case.row.op].outputs != () and not is_loss_head(case.row.op)
    ]


def is_loss_head(name):
    return OPERATORS[name].name in LOSS_HEADS


def check_fixed(example):
    """Against the table's expectation. Returns the operators that were derived, unless arrays were empty."""
    with example.scope(), np.errstate(all="ignore"):
        source, expected = example.source(), example.expected()
        found = Derived(source)(*(example.inputs[node.name] for node in source.inputs))
        if example.is_numpy:  # NumPy computed in float64
            expected = [each.astype(like.dtype) for each, like in zip(expected, found, strict=True)]
    assert_same(found, expected, example.tolerance(source), example.name)
    has_elements = all(each.size for each in (*example.inputs.values(), *found))
    return {node.op_name for node in source.nodes if has_elements}


def _dynamic_source(example):
    """The axes of one size are dynamic together, for every size that the graph lets move."""
    axes = {name: {} for name in example.inputs}
    source = None
    for size in sorted({size for each in example.inputs.values() for size in each.shape} - {0, 1}):
        more = {
            name: {**axes[name], **{axis: f"n{size}" for axis in range(each.ndim) if each.shape[axis] == size}}
            for name, each in example.inputs.items()
        }
        with contextlib.suppress(ExportError):
            source, axes = example.source(dynamic_axes=more), more
    return source


def check_dynamic(example):
    """Against the source, at sizes that no trace saw. Returns how many runs were compared."""
    with example.scope():
        if (source := _dynamic_source(example)) is None:
            return 0
        model, runs = Derived(source), 0
        names = sorted({name for axes in source.dynamic.values() for name in axes.values()})
        shapes = {node: example.inputs[node.name].shape for node in source.inputs}
        prober = Prober(nodes_of(source.outputs), source.inputs, shapes)
        for sizes in (19, 2, 1, 3), (1, 1, 1, 1), (2, 1, 23, 2), (1, 18, 2, 1):
            chosen = dict(zip(names, sizes, strict=False))
            if (probe := prober.at(source.dynamic, chosen)) is None:
                continue
            inputs = [np.resize(example.inputs[node.name], probe[node.outputs[0]]) for node in source.inputs]
            try:
                expected = predicted(source, inputs)
            except mx.MXNetError:
                continue
            if not any(each.size for each in expected):
                continue
            assert_same(model(*inputs), expected, example.tolerance(source), f"{example.name} at {chosen}")
            runs += 1
    return runs
