"""Stochastic variance-reduced gradient descent (SVRG)."""

from mxnet._unbuilt import declare_submodule
from mxnet.contrib.svrg_optimization import svrg_module

# With these, MXNet summed full gradients in the store. Here the ordinary update sums them.
declare_submodule(globals(), "svrg_optimizer", classes="_AssignmentOptimizer _SVRGOptimizer")
