"""MXNet 1.9.1's Python API, as provided by Regluon."""

__version__ = "1.9.1"
