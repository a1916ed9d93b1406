"""Sparse storage: its two formats, and the kernels on them."""
