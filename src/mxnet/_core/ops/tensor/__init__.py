"""Operators on the elements, shapes and indices of arrays."""
