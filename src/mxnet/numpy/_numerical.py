"""Rounding, clipping, differences and polynomials."""

__all__: list[str] = []
