"""DGL's operators on dense graphs. ``programs/dgl.py`` and ``sparse/test_dgl.py`` test them on CSR matrices."""

import numpy as np

from tests.mxnet._core.ops.inputs import values
from tests.mxnet._core.ops.table import Row

SPARSE_ONLY = "MXNet refuses dense data."
GRAPH = values([[0, 5, 6], [7, 0, 0], [8, 9, 0]], grad=False)
ONE = values([1], grad=False)
SAMPLE = [np.array([0, 1, 0, 2]), np.array([[0.0, 0, 0], [7, 0, 0], [0, 0, 0]]), np.array([1, 0, 0])]

ROWS = [
    Row("_contrib_dgl_adjacency", GRAPH, expect=np.sign, reason=SPARSE_ONLY),
    Row(
        "_contrib_dgl_subgraph",
        GRAPH,
        values([2, 0], grad=False),
        return_mapping=True,
        expect=lambda graph, _: [np.array([[0, 0], [1, 0]]), graph[np.ix_([2, 0], [2, 0])]],
        reason=SPARSE_ONLY,
    ),
    Row(
        "_contrib_dgl_graph_compact",
        values([[0, 0, 6], [8, 0, 0], [0, 0, 0]], grad=False),
        values([0, 2, 0, 2], grad=False),
        graph_sizes=2,
        return_mapping=True,
        expect=lambda graph, _: [np.array([[0, 0], [1, 0]]), graph[:2, ::2]],
        reason=SPARSE_ONLY,
    ),
    Row(
        "_contrib_dgl_csr_neighbor_uniform_sample",
        GRAPH,
        ONE,
        max_num_vertices=3,
        expect=lambda *inputs: SAMPLE,
        reason=SPARSE_ONLY,
    ),
    Row(
        "_contrib_dgl_csr_neighbor_non_uniform_sample",
        GRAPH,
        values([0.5, 2, 1], grad=False),
        ONE,
        max_num_vertices=3,
        expect=lambda *inputs: [*SAMPLE[:2], np.array([0.5, 2, 0]), SAMPLE[2]],
        reason=SPARSE_ONLY,
    ),
]
