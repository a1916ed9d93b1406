"""The functions that pick, drop or insert elements."""

__all__: list[str] = []
