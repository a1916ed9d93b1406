"""Turns a graph and its weights into ONNX or plain PyTorch, and runs the result against the graph."""
