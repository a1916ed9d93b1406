"""Tuned kernels behind the operators. They take and give tensors, and know nothing of arrays or graphs."""
