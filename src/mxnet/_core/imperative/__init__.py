"""Arrays, the one path by which operators are called on them, indexing and autograd."""
