"""Importable as in MXNet 1.9.1, where it defines no name. The operators are in ``_internal``."""
