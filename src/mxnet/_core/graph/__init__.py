"""Graphs: the IR, inference of shapes and types, passes and code generation."""
