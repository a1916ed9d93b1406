"""The contributed operators that are not built: those of sparse graphs, and explicit backward passes."""

NAMES = """
    dgl_adjacency dgl_csr_neighbor_non_uniform_sample dgl_csr_neighbor_uniform_sample dgl_graph_compact
    dgl_subgraph
    backward_gradientmultiplier backward_hawkesll backward_index_copy backward_quadratic
"""
