"""The counter sees each kind of call and of sync, and nothing else."""

import pytest
import torch

from tests import simulated_device
from tests.device_costs import counted

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="a real GPU takes the simulated one's place")

WORK = {
    "arithmetic": (lambda x: x * 2 + x, 2, 0),
    "views": (lambda x: x.view(2, 2).t()[0].detach(), 0, 0),
    "allocation": (torch.empty_like, 0, 0),
    "foreach": (lambda x: torch._foreach_mul_([x, x[:1], x[1:]], 2), 1, 0),
    "on the host": (lambda x: torch.ones(2).sum().item(), 0, 0),
    "item": (lambda x: x[0].item(), 1, 1),
    "truth": (lambda x: bool(x[0]), 1, 1),
    "tolist": (lambda x: x.tolist(), 0, 1),
    "nonzero": (lambda x: x.nonzero(), 1, 1),
    "equal": (lambda x: torch.equal(x, x), 1, 1),
    "mask": (lambda x: x[x > 0], 2, 1),
    "positions": (lambda x: x[x.long()], 2, 0),
    "positions on the host": (lambda x: x[torch.tensor([0, 1])], 1, 1),
    "to the host": (lambda x: x.cpu(), 1, 1),
    "from the host": (lambda x: x.copy_(torch.ones(4)), 1, 1),
    "from a list": (lambda x: torch.tensor([1.0], device=x.device), 0, 1),
    "without blocking": (lambda x: torch.ones(4).to(x.device, non_blocking=True), 1, 0),
    "between devices": (lambda x: x.to("simulated:1"), 1, 0),
}


@pytest.mark.parametrize("name", WORK)
def test_counts(name):
    work, calls, syncs = WORK[name]
    with simulated_device.switched_on():
        x = torch.ones(4, device="simulated:0")
        with counted() as costs:
            work(x)
    assert (costs.calls, costs.syncs) == (calls, syncs), costs
