"""Writes a graph as ONNX, and runs such a file."""
