"""The operators of DGL, on graphs that are square CSR matrices whose values name the edges. None has a gradient."""
