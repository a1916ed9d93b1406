"""The contributed operators that are not built: those of int8, of sparse graphs, and explicit backward passes."""

NAMES = """
    calibrate_entropy quantize_asym quantized_act quantized_batch_norm quantized_concat
    quantized_conv quantized_elemwise_add quantized_elemwise_mul quantized_embedding quantized_flatten
    quantized_fully_connected quantized_pooling quantized_rnn
    dgl_adjacency dgl_csr_neighbor_non_uniform_sample dgl_csr_neighbor_uniform_sample dgl_graph_compact
    dgl_subgraph
    backward_gradientmultiplier backward_hawkesll backward_index_copy backward_quadratic
"""
