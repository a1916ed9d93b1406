"""Stochastic variance-reduced gradient descent (SVRG)."""

from mxnet import _unbuilt
from mxnet.contrib.svrg_optimization import svrg_module

# With these, MXNet summed full gradients in the store. Here the ordinary update sums them.
_unbuilt.declare_submodule(globals(), "svrg_optimizer", classes="_AssignmentOptimizer _SVRGOptimizer")
