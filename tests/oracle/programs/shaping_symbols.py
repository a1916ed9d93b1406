"""Partial and backward shape inference of the layout operators, and symbols made from numbers."""

import mxnet as mx
from mxnet import sym
from tests.mxnet._core.ops.running import find
from tests.oracle import raised


def _inferred(name, *shapes, output=None, **attrs):
    graph = find(sym, name)(*(sym.var(f"x{index}", shape=shape) for index, shape in enumerate(shapes)), **attrs)
    if output:
        graph = graph[0] + sym.var("other", shape=output)
    return str(graph.infer_shape_partial()[:2])


def forwards():
    return [
        *(_inferred("reshape", (0, 3, 4), shape=shape) for shape in [(0, -1), (-1, 12), (5, 12), (-3, 0)]),
        _inferred("flatten", (0, 3, 4)),
        _inferred("expand_dims", (0, 3), axis=1),
        _inferred("squeeze", (0, 1, 3)),
        _inferred("transpose", (0, 3)),
        _inferred("swapaxes", (0, 3), dim2=1),
        _inferred("repeat", (0, 3), repeats=2, axis=1),
        _inferred("broadcast_to", (0, 1), shape=(0, 3)),
        _inferred("concat", (0, 3), (2, 4)),
        _inferred("split", (0, 4), num_outputs=2),
        _inferred("slice", (0, 4), begin=(0, 1), end=(2, 3)),
        _inferred("slice_axis", (0, 4), axis=0, begin=0, end=2),
        _inferred("take", (5, 0), (4, 2)),
        _inferred("pick", (2, 3), None, keepdims=True),
        _inferred("Embedding", (0, 2), None, input_dim=4, output_dim=3),
        _inferred("SequenceMask", (3, 2, 0), None, use_sequence_length=True),
        _inferred("SequenceLast", (3, 2, 0), None, use_sequence_length=True),
    ]


def backwards():
    return [
        _inferred("reshape", (0, 3, 4), shape=(0, -1), output=(5, 12)),
        _inferred("expand_dims", None, axis=1, output=(2, 1, 3)),
        _inferred("transpose", (0, 0), output=(2, 3)),
        _inferred("concat", (0, 3), (0, 4), output=(2, 7)),
        _inferred("_rnn_param_concat", (0,), (4,), (0,), (4,), dim=0, output=(20,)),
        _inferred("split", (0, 2, 3), num_outputs=2, squeeze_axis=True, output=(5, 3)),
    ]


def completed_by_their_users():
    x = sym.var("x")
    graphs = [sym.zeros((0, 3)) + x, sym.ones((2, 0)) + x, sym.full((0, 0), 2.5) + x]
    graphs.append(sym.arange(2, infer_range=True) + x.reshape(shape=-1))
    results = [mx.nd.CachedOp(graph)(mx.nd.ones((2, 3))) for graph in graphs]
    untyped = sym._internal._zeros_without_dtype(shape=(2,)) + x
    return [*results, mx.nd.CachedOp(untyped)(mx.nd.ones(2, dtype="int32"))]


def names():
    x = sym.var("x")
    graphs = [sym.zeros(2), sym.full(2, 3), sym.arange(3), sym.linspace(0, 1, 3), sym.eye(2), sym.split(x, 1)]
    graphs += [x.split_v2(2), sym.split_v2(x, (1, 2)), sym.histogram(x, 3, (0, 1)), sym.concat(x, x), x.flatten()]
    graphs += [sym.Embedding(x, input_dim=2, output_dim=3), sym.SequenceLast(x, use_sequence_length=True)]
    return [[graph.list_arguments(), graph.list_outputs()] for graph in graphs] + [raised(sym.histogram, x, 3)]


def embedding_types():
    graph = sym.Embedding(sym.var("x"), sym.var("w"), input_dim=2, output_dim=3, dtype="float16")
    return [str(graph.infer_type(x="int32")), str(graph.infer_type(x="int32", w="float64"))]
