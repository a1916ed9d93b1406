"""What MXNet's results cannot check in DGL's operators: chance, a full sample, and bad input."""

import numpy as np
import pytest

import mxnet as mx

contrib = mx.nd.contrib
STAR = np.pad([[0, 11, 12, 13, 14]], ((0, 4), (0, 0)))


def csr(values, ctx=None):
    return mx.nd.array(values, ctx, "int64").tostype("csr")


def ids(*vertices):
    return mx.nd.array(vertices)


@pytest.mark.parametrize("weights", [None, [9, 1, 0, 3, 4]])
def test_neighbours_are_drawn_by_their_weights(weights):
    mx.random.seed(0)
    seeds, limits = [ids(0)] * 600, {"num_neighbor": 1, "max_num_vertices": 3}
    if weights is None:
        outputs = contrib.dgl_csr_neighbor_uniform_sample(csr(STAR), *seeds, **limits)
    else:
        outputs = contrib.dgl_csr_neighbor_non_uniform_sample(csr(STAR), ids(*weights), *seeds, **limits)
    counts = np.bincount([each.asnumpy()[1] for each in outputs[:600]], minlength=5)
    chances = np.array([0, 1, 1, 1, 1]) / 4 if weights is None else np.array([0, *weights[1:]]) / 8
    assert (abs(counts - 600 * chances) <= 4 * np.sqrt(600 * chances * (1 - chances))).all()


def test_a_seed_decides_the_sample():
    def sample(seed):
        mx.random.seed(seed)
        outputs = contrib.dgl_csr_neighbor_uniform_sample(csr(STAR), *[ids(0)] * 8, max_num_vertices=4)
        return [each.asnumpy().tolist() for each in outputs[:8]]

    assert sample(1) == sample(1) != sample(2)


def test_a_vertex_without_weight_is_not_drawn_to_fill_up():
    vertices, *_ = contrib.dgl_csr_neighbor_non_uniform_sample(
        csr(STAR), ids(1, 0, 0, 1, 0), ids(0), max_num_vertices=3
    )
    assert vertices.asnumpy().tolist() == [0, 3, 0, 2]


@pytest.mark.parametrize("room", [6, 31])
@pytest.mark.parametrize("seed", range(3))
def test_a_sample_is_a_subgraph_that_can_be_compacted(seed, room, gpu, recwarn):
    graph = np.arange(1, 901).reshape(30, 30) * (np.random.RandomState(seed).rand(30, 30) < 0.3)
    mx.random.seed(seed)
    listed, edges, hops = contrib.dgl_csr_neighbor_uniform_sample(
        csr(graph, gpu), ids(4, 20).copyto(gpu), num_hops=2, num_neighbor=3, max_num_vertices=room
    )
    assert any("cut short at 6" in str(each.message) for each in recwarn) == (room == 6)
    size = int(listed[-1].asscalar())
    numbered, named = contrib.dgl_graph_compact(edges, listed, graph_sizes=size, return_mapping=True)
    assert (named.context, numbered.data.asnumpy().tolist()) == (gpu, list(range(edges.data.size)))
    vertices, hops, named = listed.asnumpy()[:size], hops.asnumpy()[:size], named.asnumpy()
    np.testing.assert_array_equal(named, graph[np.ix_(vertices, vertices)] * (named != 0))
    assert vertices[hops == 0].tolist() == [4, 20]
    assert all(hops[named[:, at] != 0].min() + 1 == hops[at] for at in np.flatnonzero(hops))
    if room == 31:
        degrees = np.count_nonzero(graph[vertices], axis=1)
        np.testing.assert_array_equal(np.count_nonzero(named, axis=1), np.minimum(degrees, 3) * (hops < 2))


def test_a_graph_keeps_the_edge_named_zero():
    graph = mx.nd.sparse.csr_matrix(([0, 5], [1, 0], [0, 1, 2]), shape=(2, 2), dtype="int64")
    cut = mx.sym.contrib.dgl_subgraph(mx.sym.var("graph", stype="csr"), mx.sym.var("ids"), return_mapping=True)
    _, named = cut.eval(graph=graph, ids=ids(1, 0))
    assert (named.data.asnumpy().tolist(), named.indices.asnumpy().tolist()) == ([5, 0], [1, 0])


def test_no_vertices_give_an_empty_graph():
    assert contrib.dgl_subgraph(csr(STAR), ids(0)[:0], return_mapping=False).shape == (0, 0)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: contrib.dgl_subgraph(csr(STAR), ids(0, 5), return_mapping=False), "from 0 to 4, got .5"),
        (lambda: contrib.dgl_subgraph(csr(STAR), ids(0.5), return_mapping=False), "whole numbers"),
        (lambda: contrib.dgl_subgraph(csr(STAR), ids(1, 1), return_mapping=False), "listed twice"),
        (lambda: contrib.dgl_subgraph(csr(STAR[:2]), ids(1), return_mapping=False), "square"),
        (lambda: contrib.dgl_subgraph(csr(STAR), return_mapping=False), "needs a vector"),
        (lambda: contrib.dgl_csr_neighbor_uniform_sample(csr(STAR), ids(-1)), "from 0 to 4"),
        (lambda: contrib.dgl_csr_neighbor_uniform_sample(csr(STAR), ids(0, 1), max_num_vertices=1), "the 2 seeds"),
        (lambda: contrib.dgl_csr_neighbor_uniform_sample(csr(STAR), ids(0), num_neighbor=-1), "at least 0"),
        (lambda: contrib.dgl_csr_neighbor_non_uniform_sample(csr(STAR), ids(1, 1), ids(0)), r"shape \(5,\)"),
        (lambda: contrib.dgl_csr_neighbor_non_uniform_sample(csr(STAR), -mx.nd.ones(5), ids(0)), "not negative"),
        (lambda: contrib.dgl_graph_compact(csr(STAR), ids(0, 1, 2), graph_sizes=1, return_mapping=False), "ends with"),
        (lambda: contrib.dgl_graph_compact(csr(STAR), ids(0, 1, 2), graph_sizes=2, return_mapping=False), "not listed"),
        (lambda: contrib.dgl_graph_compact(csr(STAR), graph_sizes=2, return_mapping=False), "got 1 inputs"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(mx.MXNetError, match=message):
        call()
