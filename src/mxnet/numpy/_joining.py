"""The functions that join arrays, or split one."""

__all__: list[str] = []
