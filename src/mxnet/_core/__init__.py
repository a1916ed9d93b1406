"""The engine: operators, autograd, the graph compiler, kernels and file formats. Only this package imports PyTorch."""
