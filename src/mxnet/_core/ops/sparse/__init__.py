"""Operators that concern storage types."""
