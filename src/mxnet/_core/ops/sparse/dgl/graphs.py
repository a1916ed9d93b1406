"""What these operators share. They work out positions on the host, in NumPy."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mxnet._core.kernels.sparse import formats
from mxnet._core.kernels.sparse.formats import CSR, DENSE, Csr, Stored
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.rules import UNKNOWN, Shapes, require, show
from mxnet._core.registry.storage import StorageRule, Stypes

GRAPH = "A square ``csr`` matrix, whose values name the edges. A dense one has no edge at a 0, and gives dense results."


def no_gradient(*arguments: Any, **attrs: Any) -> tuple[()]:
    return ()


def as_csr(graph: Stored) -> Csr:
    matrix = formats.converted(graph.detach() if isinstance(graph, Tensor) else graph, CSR)
    assert isinstance(matrix, Csr)
    return matrix


def densely(results: Sequence[Stored]) -> list[Tensor]:
    return [each if isinstance(each, Tensor) else each.to_dense() for each in results]


def vertex_ids(vertices: Tensor, limit: int) -> np.ndarray:
    given = vertices.detach().cpu().double().numpy()
    wrong = given[~((given >= 0) & (given < limit) & (given == np.floor(given)))]
    require(not len(wrong), f"vertices must be whole numbers from 0 to {limit - 1}, got {wrong[:5].tolist()}.")
    return given.astype(np.int64)


def rearranged(graph: Csr, edges: np.ndarray, rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> Csr:
    """The values of these edges, in other places."""
    order = np.lexsort((columns, rows))
    picked, at_rows, at_columns = (torch.from_numpy(each[order]).to(graph.device) for each in (edges, rows, columns))
    return formats.csr_from_coordinates(graph.data.index_select(0, picked), at_rows, at_columns, shape)


def require_graph(shapes: Shapes) -> int:
    """The number of vertices of the first input. The others must be vectors."""
    graph, *vectors = shapes.inputs
    is_square = graph is None or (len(graph) == 2 and (graph[0] == graph[1] or UNKNOWN in graph))
    require(is_square, f"the graph must be a square matrix, got the shape {show(graph)}.")
    require(vectors, "it needs a vector of vertices after the graph.")
    for name, shape in zip(shapes.names[1:], vectors, strict=True):
        require(shape is None or len(shape) == 1, f"{name} must be a vector, got the shape {show(shape)}.")
    return UNKNOWN if graph is None else graph[0]


def takes_graphs(count: Callable[[Attrs], int], gives: Callable[[Attrs], str | Sequence[str]]) -> StorageRule:
    def rule(attrs: Attrs, stypes: Stypes) -> str | Sequence[str] | None:
        return gives(attrs) if stypes == (CSR,) * count(attrs) + (DENSE,) * (len(stypes) - count(attrs)) else None

    return rule
