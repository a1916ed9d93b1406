"""The operators that are meant for sparse arrays, on dense ones. ``ops/sparse/`` tests them on sparse arrays."""

import numpy as np

from tests.mxnet._core.ops.inputs import indices, normal, values
from tests.mxnet._core.ops.table import FLOATS, Row

SPARSE_ONLY = "MXNet refuses dense data."
GRAPH = values([[0, 7, 8], [0, 0, 9]], grad=False)
ENDS = values([0, 1, 1, 2], grad=False), values([1, 1, 2, 0], grad=False)

ROWS = [
    Row(
        "_contrib_SparseEmbedding",
        indices(2, 3, high=4),
        normal(4, 2),
        input_dim=4,
        output_dim=2,
        expect=lambda ids, table: table[ids.astype(int)],
        reason="MXNet refuses a dense gradient.",
    ),
    Row(
        "_sparse_retain",
        normal(4, 2),
        values([3, 0], grad=False),
        dtypes=FLOATS,
        expect=lambda data, rows: data * [[1], [0], [0], [1]],
        reason=SPARSE_ONLY,
    ),
    Row("_contrib_getnnz", GRAPH, expect=lambda data: np.array([3]), reason=SPARSE_ONLY),
    Row("_contrib_getnnz", GRAPH, axis=0, expect=lambda data: np.array([0, 1, 2]), reason=SPARSE_ONLY),
    Row("_contrib_edge_id", GRAPH, *ENDS, expect=lambda *inputs: np.array([7.0, -1, 9, -1]), reason=SPARSE_ONLY),
]
