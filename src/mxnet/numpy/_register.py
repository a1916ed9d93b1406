"""Importable as in MXNet, where it generates functions and defines no name. Here the registry does that."""
