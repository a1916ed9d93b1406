"""Stochastic variance-reduced gradient descent (SVRG)."""

from mxnet.contrib.svrg_optimization import svrg_module, svrg_optimizer
