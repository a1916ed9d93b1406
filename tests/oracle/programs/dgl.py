"""DGL's operators, wherever chance has no part. MXNet leaves the padding of a sample unwritten."""

import numpy as np

import mxnet as mx
from tests.oracle import program


def _graph():
    """Twelve vertices. One edge has the name 0, and some vertices have no edge."""
    rows, columns = np.nonzero(np.random.rand(12, 12) < 0.15)
    parts = np.random.permutation(len(rows)), columns, np.searchsorted(rows, np.arange(13))
    return mx.nd.sparse.csr_matrix(parts, shape=(12, 12), dtype="int64")


def _ids(*vertices):
    return mx.nd.array(vertices, dtype="int64")


def _parts(matrix):
    return [matrix.stype, list(matrix.shape), matrix.data, matrix.indices, matrix.indptr]


def adjacency():
    return _parts(mx.nd.contrib.dgl_adjacency(_graph()))


@program(cases=[False, True])
def subgraphs(return_mapping):
    lists = _ids(*range(1, 11)), _ids(0, 2, 3, 5, 7, 8, 11)
    return list(map(_parts, mx.nd.contrib.dgl_subgraph(_graph(), *lists, return_mapping=return_mapping)))


@program(cases=[1, 2, 4])
def whole_neighbourhoods(num_hops):
    graph, seeds = _graph(), (_ids(7, 2, 7), _ids(0, 9))
    limits = {"num_hops": num_hops, "num_neighbor": 12, "max_num_vertices": 14}
    uniform = mx.nd.contrib.dgl_csr_neighbor_uniform_sample(graph, *seeds, **limits)
    weighted = mx.nd.contrib.dgl_csr_neighbor_non_uniform_sample(graph, mx.nd.arange(12), *seeds, **limits)
    sizes = [int(each[-1].asscalar()) for each in uniform[:2]]
    compact = mx.nd.contrib.dgl_graph_compact(*uniform[2:4], *uniform[:2], graph_sizes=sizes, return_mapping=False)
    outputs = enumerate([*uniform, *weighted])
    return {
        "shapes": [list(each.shape) for each in weighted],
        "samples": [_parts(each) if each.stype == "csr" else each[: sizes[at % 2]] for at, each in outputs],
        "compact": list(map(_parts, compact)),
    }


def symbols():
    graph, first, second = map(mx.sym.var, ["graph", "first", "second"])
    return [
        mx.sym.contrib.dgl_subgraph(graph, first, second, return_mapping=True).list_outputs(),
        mx.sym.contrib.dgl_subgraph(graph, first, return_mapping=False).list_outputs(),
        mx.sym.contrib.dgl_csr_neighbor_uniform_sample(graph, first).list_outputs(),
        mx.sym.contrib.dgl_graph_compact(graph, first, graph_sizes=3, return_mapping=False).list_outputs(),
    ]
