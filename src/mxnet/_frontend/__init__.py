"""Builds the public namespaces from the operator registry."""
