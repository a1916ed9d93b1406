"""Turns a float graph into MXNet's int8 graph: ``fusion``, ``selection``, ``conversion``, then ``ranges``."""
