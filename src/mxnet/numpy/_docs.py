"""Passages that the docstrings of ``mx.np`` share."""

OUT = """
out
    An array of the result's shape and type to write it into. None makes a new one. Symbols take none.
"""
PLACEMENT = """
dtype
    The type of the elements. None is float32.
ctx
    The context of the result. None is the current one.
"""
