"""Random neighbourhoods of a graph's vertices."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from mxnet._core import rng
from mxnet._core.docstrings import fill_doc
from mxnet._core.errors import warn
from mxnet._core.kernels.sparse.formats import CSR, DENSE, Csr, Stored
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
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import numbered, op
from mxnet._core.registry.rules import Shapes, Types, require
from mxnet._core.registry.storage import kernel

_SAMPLING = """
*seed_arrays : NDArray or Symbol
    Vectors of vertices. Each starts a sample of its own.
num_args : int
    The number of inputs. It is filled in.
num_hops : int
    How many edges lie between a seed and the furthest vertex.
num_neighbor : int
    How many of a vertex's edges are followed. One that has no more keeps all.
max_num_vertices : int
    The room for vertices. A sample that fills it ends there, with a warning.
"""


class _Sampler(NamedTuple):
    graph: Csr
    indptr: np.ndarray
    targets: np.ndarray
    weights: np.ndarray | None  # of the vertices
    random: np.random.Generator
    num_hops: int
    num_neighbor: int
    max_num_vertices: int

    def draw(self, vertex: int) -> np.ndarray:
        """The positions of the edges to follow."""
        edges = np.arange(self.indptr[vertex], self.indptr[vertex + 1])
        if len(edges) <= self.num_neighbor:
            return edges
        if self.weights is None:
            return np.sort(self.random.choice(edges, self.num_neighbor, replace=False))
        weights = self.weights[self.targets[edges]]
        if np.count_nonzero(weights) <= self.num_neighbor:
            return edges[weights > 0]
        return np.sort(self.random.choice(edges, self.num_neighbor, replace=False, p=weights / weights.sum()))

    def walk(self, seeds: np.ndarray) -> tuple[dict[int, int], list[int]]:
        """Breadth first: each vertex that is reached with its number of hops, and the edges that were followed."""
        hops, followed, room = dict.fromkeys(seeds.tolist(), 0), [], self.max_num_vertices
        require(len(hops) <= room, f"max_num_vertices must be at least the {len(hops)} seeds, got {room}.")
        queue, is_cut = list(hops), False
        for vertex in queue:  # grows while it is read
            if hops[vertex] >= self.num_hops or (is_cut := len(hops) == room):
                break
            for edge in self.draw(vertex).tolist():
                if (target := int(self.targets[edge])) not in hops:
                    if len(hops) == room:
                        is_cut = True
                        continue
                    hops[target] = hops[vertex] + 1
                    queue.append(target)
                followed.append(edge)
        if is_cut:
            warn(f"A sample of a graph was cut short at {room} vertices. Raise max_num_vertices, or use fewer seeds.")
        return hops, followed

    def sample(self, seeds: Tensor) -> list[Stored]:
        """The vertices, the edges, the vertices' weights if there are any, and their hops."""
        hops, followed = self.walk(vertex_ids(seeds, len(self.graph)))
        vertices, edges = np.array(sorted(hops), np.int64), np.array(followed, np.int64)
        rows = np.searchsorted(vertices, np.searchsorted(self.indptr, edges, side="right") - 1)
        matrix = rearranged(self.graph, edges, rows, self.targets[edges], (self.max_num_vertices, len(self.graph)))

        def padded(values: Any, dtype: Any, *last: int) -> Tensor:
            spare = np.zeros(self.max_num_vertices - len(vertices), dtype)
            parts = np.asarray(values, dtype), spare, np.array(last, dtype)
            return torch.from_numpy(np.concatenate(parts)).to(self.graph.device)

        weights = [] if self.weights is None else [padded(self.weights[vertices], np.float32)]
        layers = padded([hops[each] for each in vertices.tolist()], np.int64)
        return [padded(vertices, np.int64, len(vertices)), matrix, *weights, layers]


def _samples(graph: Csr, probability: Tensor | None, seed_arrays: Sequence[Tensor], **limits: int) -> list[Stored]:
    weights = None if probability is None else probability.detach().cpu().double().numpy()
    if weights is not None:
        require((np.isfinite(weights) & (weights >= 0)).all(), "probability must be finite and not negative.")
    seed = int(torch.randint(2**62, (), generator=rng.generator(graph.device), device=graph.device))
    structure = graph.indptr.cpu().numpy(), graph.indices.cpu().numpy()
    sampler = _Sampler(graph, structure[0], structure[1], weights, np.random.default_rng(seed), **limits)
    return [each for kind in zip(*map(sampler.sample, seed_arrays), strict=True) for each in kind]


class _SampleRules(NamedTuple):
    """Of a sampler whose outputs are of these kinds, each once per vector of seeds."""

    kinds: tuple[str, ...]

    def each_output(self, attrs: Attrs, **facts: Any) -> list[Any]:
        count = attrs.num_args - 1 - ("weights" in self.kinds)
        return [facts[kind] for kind in self.kinds for _ in range(count)]

    def check(self, attrs: Attrs) -> None:
        require(attrs.num_args > 1 + ("weights" in self.kinds), "it needs a vector of seeds.")
        for name, least in ("num_hops", 0), ("num_neighbor", 0), ("max_num_vertices", 1):
            require(getattr(attrs, name) >= least, f"{name} must be at least {least}, got {getattr(attrs, name)}.")

    def shapes(self, shapes: Shapes, attrs: Attrs) -> None:
        size, room = require_graph(shapes), attrs.max_num_vertices
        if "weights" in self.kinds:
            shapes.input(1, (size,))
        outputs = self.each_output(attrs, vertices=(room + 1,), edges=(room, size), weights=(room,), hops=(room,))
        for index, shape in enumerate(outputs):
            shapes.output(index, shape)

    def types(self, types: Types, attrs: Attrs) -> None:
        whole, edges = torch.int64, types.inputs[0]
        for index, dtype in enumerate(
            self.each_output(attrs, vertices=whole, edges=edges, weights=torch.float32, hops=whole)
        ):
            types.output(index, dtype)

    def stypes(self, attrs: Attrs) -> list[str]:
        return self.each_output(attrs, vertices=DENSE, edges=CSR, weights=DENSE, hops=DENSE)

    def properties(self) -> dict[str, Any]:
        return {
            "shape": self.shapes,
            "dtype": self.types,
            "complete": self.check,
            "outputs": lambda attrs: numbered(len(self.stypes(attrs))),
            "random": True,
        }


_UNIFORM = _SampleRules(("vertices", "edges", "hops"))
_WEIGHTED = _SampleRules(("vertices", "edges", "weights", "hops"))


@op("_contrib_dgl_csr_neighbor_uniform_sample", **_UNIFORM.properties())
@fill_doc(graph=GRAPH, sampling=_SAMPLING)
def dgl_csr_neighbor_uniform_sample(
    csr_matrix: Tensor,
    *seed_arrays: Tensor,
    num_args: int,
    num_hops: int = 1,
    num_neighbor: int = 2,
    max_num_vertices: int = 100,
) -> list[Tensor]:
    """Samples the neighbourhood of some vertices, by following edges that are drawn without replacement.

    There are three groups of outputs, each with one array per vector of seeds. The first has the vertices in
    ascending order, padded with zeros to ``max_num_vertices``, and then their number. The second has the edges that
    were followed: a row for each of those vertices, with the graph's own columns and values. The third has the
    number of hops to each vertex.

    Parameters
    ----------
    csr_matrix : NDArray or Symbol
        {graph}
    {sampling}

    Examples
    --------
    >>> path = mx.nd.array([[0, 7, 0], [0, 0, 8], [0, 0, 0]], dtype="int64").tostype("csr")
    >>> vertices, _, hops = mx.nd.contrib.dgl_csr_neighbor_uniform_sample(path, mx.nd.array([1]), max_num_vertices=3)
    >>> vertices.asnumpy().tolist(), hops.asnumpy().tolist()
    ([1, 2, 0, 2], [0, 1, 0])
    """
    limits = {"num_hops": num_hops, "num_neighbor": num_neighbor, "max_num_vertices": max_num_vertices}
    return densely(_samples(as_csr(csr_matrix), None, seed_arrays, **limits))


@kernel(
    "_contrib_dgl_csr_neighbor_uniform_sample", takes_graphs(lambda attrs: 1, _UNIFORM.stypes), backward=no_gradient
)
def _uniform_samples(graph: Csr, *seed_arrays: Tensor, num_args: int, **limits: int) -> list[Stored]:
    return _samples(graph, None, seed_arrays, **limits)


@op("_contrib_dgl_csr_neighbor_non_uniform_sample", **_WEIGHTED.properties())
@fill_doc(graph=GRAPH, sampling=_SAMPLING)
def dgl_csr_neighbor_non_uniform_sample(
    csr_matrix: Tensor,
    probability: Tensor,
    *seed_arrays: Tensor,
    num_args: int,
    num_hops: int = 1,
    num_neighbor: int = 2,
    max_num_vertices: int = 100,
) -> list[Tensor]:
    """``dgl_csr_neighbor_uniform_sample``, with each edge drawn in proportion to the weight of the vertex it enters.

    A further group of outputs comes before the hops: the weight of each sampled vertex, in float32.

    Parameters
    ----------
    csr_matrix : NDArray or Symbol
        {graph}
    probability : NDArray or Symbol
        A weight for each vertex. They need not sum to 1.
    {sampling}
    """
    limits = {"num_hops": num_hops, "num_neighbor": num_neighbor, "max_num_vertices": max_num_vertices}
    return densely(_samples(as_csr(csr_matrix), probability, seed_arrays, **limits))


@kernel(
    "_contrib_dgl_csr_neighbor_non_uniform_sample",
    takes_graphs(lambda attrs: 1, _WEIGHTED.stypes),
    backward=no_gradient,
)
def _weighted_samples(
    graph: Csr, probability: Tensor, *seed_arrays: Tensor, num_args: int, **limits: int
) -> list[Stored]:
    return _samples(graph, probability, seed_arrays, **limits)
