"""Builds the public namespaces from the operator registry, and gives classes their public paths."""
