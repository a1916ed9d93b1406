"""Sorting, searching and counting."""

__all__: list[str] = []
