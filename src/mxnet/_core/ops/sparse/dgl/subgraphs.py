"""The adjacency matrix of a graph, and the graphs among some of its vertices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.sparse.formats import CSR, Csr
from mxnet._core.ops.sparse.dgl.graphs import (
    GRAPH,
    as_csr,
    densely,
    no_gradient,
    rearranged,
    require_graph,
    takes_graphs,
    vertex_ids,
)
from mxnet._core.registry.attributes import Attrs, Ints
from mxnet._core.registry.operators import numbered, op
from mxnet._core.registry.rules import UNKNOWN, Shapes, Types, require, same_shape
from mxnet._core.registry.storage import kernel, takes


def _edges_of(indptr: np.ndarray, vertices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each edge that leaves one of the vertices: which of them that is, and the edge's position in the graph."""
    starts, counts = indptr[vertices], indptr[vertices + 1] - indptr[vertices]
    rows = np.repeat(np.arange(len(vertices)), counts)
    return rows, np.arange(len(rows)) + (starts - (counts.cumsum() - counts))[rows]


def _places(vertices: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Where each of ``wanted`` stands among the vertices, or -1."""
    order = np.argsort(vertices)
    require(np.diff(vertices[order]).all(), "a vertex is listed twice. List each one once.")
    found = order[np.searchsorted(vertices, wanted, sorter=order).clip(max=len(vertices) - 1)]
    return np.where(vertices[found] == wanted, found, -1)


def _renumbered(mappings: list[Csr], return_mapping: bool) -> list[Csr]:
    graphs = [each.with_data(torch.arange(len(each.indices), device=each.device)) for each in mappings]
    return graphs + mappings if return_mapping else graphs


def _float32(types: Types, attrs: Attrs) -> None:
    types.output(0, torch.float32)


@op("_contrib_dgl_adjacency", shape=same_shape, dtype=_float32)
@fill_doc(graph=GRAPH)
def dgl_adjacency(data: Tensor) -> Tensor:
    """The graph's adjacency matrix: a float32 1 for each edge, even for one whose name is 0.

    Parameters
    ----------
    data : NDArray or Symbol
        {graph}

    Examples
    --------
    >>> mx.nd.contrib.dgl_adjacency(mx.nd.array([[0, 7], [8, 9]]).tostype("csr")).asnumpy().tolist()
    [[0.0, 1.0], [1.0, 1.0]]
    """
    return (data != 0).float()


@kernel("_contrib_dgl_adjacency", takes(CSR, gives=CSR), backward=no_gradient)
def _adjacency(data: Csr) -> Csr:
    return data.with_data(torch.ones_like(data.data, dtype=torch.float32))


def _with_mappings(count: int, attrs: Attrs) -> list[str]:
    total = count * (1 + attrs.return_mapping)
    return ["output"] if total == 1 else numbered(total)


def _edge_types(types: Types, graphs: Sequence[int], attrs: Attrs) -> None:
    for index, graph in enumerate(graphs):
        types.output(index, torch.int64)
        if attrs.return_mapping:
            types.unify([graph], [len(graphs) + index])


def _subgraph_shapes(shapes: Shapes, attrs: Attrs) -> None:
    require_graph(shapes)
    for index, vertices in enumerate(shapes.inputs[1:] * (1 + attrs.return_mapping)):
        shapes.output(index, vertices and vertices * 2)


@op(
    "_contrib_dgl_subgraph",
    shape=_subgraph_shapes,
    dtype=lambda types, attrs: _edge_types(types, [0] * (attrs.num_args - 1), attrs),
    outputs=lambda attrs: _with_mappings(max(attrs.num_args - 1, 1), attrs),
)
@fill_doc(graph=GRAPH)
def dgl_subgraph(graph: Tensor, *data: Tensor, num_args: int, return_mapping: bool) -> list[Tensor]:
    """For each list of vertices, the graph of the edges among them. Its edges are numbered from 0, row by row.

    Parameters
    ----------
    graph : NDArray or Symbol
        {graph}
    *data : NDArray or Symbol
        Vectors of distinct vertices. A subgraph's rows and columns are in their order.
    num_args : int
        The number of inputs. It is filled in.
    return_mapping : bool
        Whether the same subgraphs follow once more, with the edges' old names.

    Examples
    --------
    >>> graph = mx.nd.array([[0, 5, 6], [7, 0, 0], [8, 9, 0]], dtype="int64").tostype("csr")
    >>> _, old = mx.nd.contrib.dgl_subgraph(graph, mx.nd.array([0, 2]), return_mapping=True)
    >>> old.asnumpy().tolist()
    [[0, 6], [8, 0]]
    """
    return densely(_subgraphs(as_csr(graph), *data, num_args=num_args, return_mapping=return_mapping))


@kernel("_contrib_dgl_subgraph", takes_graphs(lambda attrs: 1, lambda attrs: CSR), backward=no_gradient)
def _subgraphs(graph: Csr, *data: Tensor, num_args: int, return_mapping: bool) -> list[Csr]:
    indptr, targets, mappings = graph.indptr.cpu().numpy(), graph.indices.cpu().numpy(), []
    for each in data:
        vertices = vertex_ids(each, len(graph))
        rows, edges = _edges_of(indptr, vertices)
        columns = _places(vertices, targets[edges])
        inside = columns >= 0
        mappings.append(rearranged(graph, edges[inside], rows[inside], columns[inside], (len(vertices), len(vertices))))
    return _renumbered(mappings, return_mapping)


def _check_compact(attrs: Attrs) -> None:
    count = len(attrs.graph_sizes)
    require(
        attrs.num_args == 2 * count > 0,
        f"graph_sizes has {count} sizes, so it needs {count} graphs and their vertices, got {attrs.num_args} inputs.",
    )
    require(min(attrs.graph_sizes) >= 0, f"graph_sizes must be numbers of vertices, got {attrs.graph_sizes}.")


def _compact_shapes(shapes: Shapes, attrs: Attrs) -> None:
    count = len(attrs.graph_sizes)
    for index in range(count):
        shapes.input(index, (UNKNOWN, UNKNOWN))
        shapes.input(count + index, (UNKNOWN,))
    for index, size in enumerate(attrs.graph_sizes * (1 + attrs.return_mapping)):
        shapes.output(index, (size, size))


@op(
    "_contrib_dgl_graph_compact",
    shape=_compact_shapes,
    dtype=lambda types, attrs: _edge_types(types, range(len(attrs.graph_sizes)), attrs),
    outputs=lambda attrs: _with_mappings(len(attrs.graph_sizes), attrs),
    complete=_check_compact,
)
def dgl_graph_compact(*graph_data: Tensor, num_args: int, return_mapping: bool, graph_sizes: Ints) -> list[Tensor]:
    """Sampled graphs without their spare rows and columns. Vertices and edges are numbered from 0.

    Parameters
    ----------
    *graph_data : NDArray or Symbol
        The ``csr`` matrices that a sampler gave, and then its vector of vertices for each.
    num_args : int
        The number of inputs. It is filled in.
    return_mapping : bool
        Whether the same graphs follow once more, with the edges' old names.
    graph_sizes : tuple of int
        Each sample's number of vertices, which is the last element of its vector.
    """
    count = len(graph_sizes)
    inputs = [*map(as_csr, graph_data[:count]), *graph_data[count:]]
    return densely(_compacted(*inputs, num_args=num_args, return_mapping=return_mapping, graph_sizes=graph_sizes))


@kernel(
    "_contrib_dgl_graph_compact",
    takes_graphs(lambda attrs: len(attrs.graph_sizes), lambda attrs: CSR),
    backward=no_gradient,
)
def _compacted(*graph_data: Any, num_args: int, return_mapping: bool, graph_sizes: Ints) -> list[Csr]:
    mappings = []
    for graph, listed, size in zip(graph_data, graph_data[len(graph_sizes) :], graph_sizes, strict=False):
        count = listed[-1:].tolist()
        require(count == [size], f"graph_sizes has {size}, but that sample's vector of vertices ends with {count}.")
        require(size <= min(len(graph), len(listed) - 1), f"a sample has no room for its {size} vertices.")
        rows, edges = _edges_of(graph.indptr.cpu().numpy(), np.arange(size))
        columns = _places(vertex_ids(listed[:size], graph.shape[1]), graph.indices.cpu().numpy()[edges])
        require((columns >= 0).all(), "an edge leads to a vertex that is not listed. Give each graph its own vertices.")
        mappings.append(rearranged(graph, edges, rows, columns, (size, size)))
    return _renumbered(mappings, return_mapping)
