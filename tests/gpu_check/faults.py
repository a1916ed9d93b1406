"""Faults to plant in the simulated device, to show that each check can fail."""

import contextlib
from unittest import mock

import torch
from torch.utils._pytree import tree_leaves

from mxnet._core import devices, modes
from mxnet.contrib import amp
from regluon.gpu_check.worker import outcome_of
from tests import simulated_device, simulated_kernels

_TRANSFERS = ("_to_copy", "copy_", "clone", "empty", "zeros", "ones", "full", "fill_", "new_", "lift", "scalar_tensor")


@contextlib.contextmanager
def simulated():
    """The simulated device, even beside a real GPU. Mixed precision ends with the block."""
    with (
        simulated_device.switched_on(),
        devices.use_accelerator(simulated_device.TYPE, simulated_device.COUNT),
        mock.patch.object(amp.amp, "_amp_initialized", False),
    ):
        try:
            yield
        finally:
            modes.change(precision=None)


def skewed(word="", factor=1.05):
    """The kernels whose names hold ``word`` give results that are too large. Transfers do only if named."""
    right = simulated_kernels.run

    def run(operator, *args, **kwargs):
        result, name = right(operator, *args, **kwargs), operator.overloadpacket.__name__
        if word in name and not operator.is_view and (word == name or not name.startswith(_TRANSFERS)):
            for each in tree_leaves(args[0][0] if result is None else result):
                if isinstance(each, torch.Tensor) and each.is_floating_point() and 0 not in each.stride():
                    each.data.mul_(factor)
        return result

    return mock.patch.object(simulated_kernels, "run", run)


def assert_all(status, checks):
    outcomes = [outcome_of(check) for check in checks]
    assert outcomes
    assert [each for each in outcomes if each.status != status] == []
    return [each.text for each in outcomes]
