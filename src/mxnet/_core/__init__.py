"""The engine: operators, autograd, the graph compiler, kernels and file formats. Only this package imports PyTorch."""

import os

# PyTorch reads this as it loads. It then runs on the CPU what Apple's GPU has no kernel for, and warns once.
os.environ.setdefault("PYTORCH_ENABLE_MPS_FALLBACK", "1")
