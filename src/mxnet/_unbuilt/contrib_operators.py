"""The contributed operators that are not built: nodes of the backward pass."""

NAMES = "backward_hawkesll backward_index_copy backward_quadratic"
