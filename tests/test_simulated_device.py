"""The simulated device computes what the CPU does, catches misplaced tensors, and disturbs nothing else."""

import subprocess
import sys
from pathlib import Path

import pytest
import torch
from torch.nn import functional
from torch.nn.utils import rnn

from tests import simulated_device
from tests.device_costs import counted

pytestmark = pytest.mark.skipif(torch.cuda.is_available(), reason="a real GPU takes the simulated one's place")
FIRST, SECOND = "simulated:0", "simulated:1"


@pytest.fixture(autouse=True)
def devices():
    with simulated_device.switched_on():
        yield


@pytest.mark.parametrize("device", [FIRST, SECOND])
def test_values_and_gradients_are_those_of_the_cpu(device):
    torch.backends.cudnn.allow_tf32 = False

    def run(device):
        data = torch.arange(96.0, device=device).sin().view(2, 3, 4, 4).requires_grad_()
        weight = torch.linspace(-1, 1, 54, device=device).view(2, 3, 3, 3).requires_grad_()
        hidden = functional.conv_transpose2d(functional.conv2d(data, weight, padding=1), weight)
        hidden = torch.native_batch_norm(hidden, None, None, None, None, True, 0, 1e-5)[0]
        loss = (functional.max_pool2d(hidden, 2)[:, [0, 2]] @ torch.eye(3, device=device)).square().sum()
        results = [loss, *torch.autograd.grad(loss, [data, weight])]
        assert {result.device for result in results} == {torch.device(device)}
        return [result.cpu() for result in results]

    torch.testing.assert_close(run(device), run("cpu"))


def test_views_share_memory_and_moves_copy():
    base = torch.tensor([1.0, 2.0, 3.0, 4.0], device=FIRST)
    moved = [base.cpu(), base.to(SECOND)]
    base.data.view(2, 2)[1].zero_()
    assert base.tolist() == [1, 2, 0, 0]
    assert [copy.tolist() for copy in moved] == [[1, 2, 3, 4]] * 2


@pytest.mark.parametrize(
    "wait",
    [torch.Tensor.cpu, lambda x: x.tolist(), lambda x: x[0].item(), lambda x: torch.simulated.synchronize(FIRST)],
)
def test_pinned_memory_may_not_be_written_until_the_host_has_waited(wait):
    source = torch.ones(3).pin_memory()
    wait(source.to(FIRST, non_blocking=True))
    source.zero_()
    moved = source.to(FIRST, non_blocking=True)
    torch.simulated.synchronize(SECOND)
    source.numpy()[1] = 5
    with pytest.raises(RuntimeError, match="written while it was being copied to simulated:0"):
        wait(moved)


@pytest.mark.parametrize(
    ("size", "pinned", "non_blocking", "syncs"),
    [(20_000, True, True, 0), (20_000, True, False, 1), (20_000, False, True, 1), (4, False, True, 0)],
)
def test_which_copies_count_as_syncs(size, pinned, non_blocking, syncs):
    source = torch.ones(size).pin_memory() if pinned else torch.ones(size)
    with counted() as costs:
        source.to(FIRST, non_blocking=non_blocking)
    assert costs.syncs == syncs


def test_out_is_resized():
    out = torch.empty(0, device=FIRST)
    torch.add(torch.ones(3, device=FIRST), torch.tensor(1.0), out=out)
    assert (out.shape, out.tolist()) == ((3,), [2, 2, 2])


def test_generators_repeat():
    draws = [torch.rand(3, device=FIRST, generator=torch.Generator(FIRST).manual_seed(1)).tolist() for _ in range(2)]
    assert draws[0] == draws[1]


@pytest.mark.parametrize("divisor", [41, 41.0, torch.tensor(41.0)])
def test_a_divisor_on_the_host_becomes_a_reciprocal(divisor):
    values = torch.tensor([41.0, 82.0, 164.0], device=FIRST)
    assert (values / torch.full((), 41.0, device=FIRST)).floor().tolist() == [1, 2, 4]
    assert (values / divisor).floor().tolist() == values.div(divisor, rounding_mode="trunc").tolist() == [0, 1, 3]
    assert values.div_(divisor).floor().tolist() == [0, 1, 3]


def test_convolutions_use_tf32_by_default_and_products_do_not():
    values = torch.full((1, 1), 1 + 2.0**-12, device=FIRST)
    assert functional.conv1d(values[None], torch.ones(1, 1, 1, device=FIRST)).item() == 1
    assert (values @ torch.ones(1, 1, device=FIRST)).item() == 1 + 2.0**-12


@pytest.mark.filterwarnings("ignore:LSTM with projections")
@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(("kind", "options"), [("LSTM", {}), ("LSTM", {"proj_size": 2}), ("GRU", {}), ("RNN", {})])
def test_fused_recurrent_layers_give_the_values_and_gradients_of_the_cpu(kind, options, packed):
    def run(device):
        torch.manual_seed(0)
        layer = getattr(torch.nn, kind)(2, 3, bidirectional=True, **options)
        weights = {name: each.detach().to(device).requires_grad_() for name, each in layer.named_parameters()}
        data = torch.arange(16.0, device=device).sin().view(4, 2, 2).requires_grad_()
        given = rnn.pack_padded_sequence(data, [4, 2]) if packed else data
        output = torch.func.functional_call(layer, weights, (given,))[0]
        output = rnn.pad_packed_sequence(output)[0] if packed else output
        return [each.cpu() for each in (output, *torch.autograd.grad(output.sum(), [data, *weights.values()]))]

    torch.testing.assert_close(run(FIRST), run("cpu"))


def test_a_fused_recurrent_layer_has_no_backward_pass_unless_it_trains():
    data, state, weight = (torch.ones(1, 1, 1, device=FIRST, requires_grad=True) for _ in range(3))
    output = torch.rnn_tanh(data, state, [weight[0], weight[0]], False, 1, 0.0, False, False, False)[0]
    with pytest.raises(RuntimeError, match="training mode"):
        output.backward()


class ForgetsTheDeviceInBackward(torch.autograd.Function):
    @staticmethod
    def forward(ctx, data):
        return data * 2

    @staticmethod
    def backward(ctx, head):
        return head * torch.full(head.shape, 2.0)


MISTAKES = {
    "constant": lambda x: x + torch.ones(2, 2),
    "other device": lambda x: x + x.to(SECOND),
    "product": lambda x: x @ torch.ones(2, 2),
    "convolution": lambda x: functional.conv2d(x.view(1, 1, 2, 2), torch.ones(1, 1, 1, 1)),
    "gather": lambda x: x.gather(0, torch.zeros(1, 2, dtype=torch.int64)),
    "list": lambda x: torch.cat([x, torch.ones(2, 2)]),
    "device index into the host": lambda x: torch.ones(2, 2)[x.long()],
    "host accumulator": lambda x: torch.zeros(()).add_(x.sum()),
    "backward": lambda x: ForgetsTheDeviceInBackward.apply(x.requires_grad_()).sum().backward(),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_misplaced_tensor_is_caught(mistake):
    with pytest.raises(RuntimeError, match=r"same device|should be the same"):
        MISTAKES[mistake](torch.ones(2, 2, device=FIRST))


def test_numpy_needs_a_move_to_the_host():
    with pytest.raises(TypeError, match="cpu"):
        torch.ones(2, device=FIRST).numpy()


AFTERWARDS = """
import os, torch
from tests import simulated_device

def gradient(device):
    x = torch.ones(2, device=device, requires_grad=True)
    return torch.autograd.grad((x * 3).sum(), x)[0].tolist()

with simulated_device.switched_on():
    assert gradient("simulated:1") == [3, 3]
assert not torch.accelerator.is_available() and torch.accelerator.device_count() == 0
assert gradient("cpu") == [3, 3]
if os.fork() == 0:
    os._exit(gradient("cpu") != [3, 3])
assert os.wait()[1] == 0
"""


def test_afterwards_there_is_no_accelerator_and_forked_children_work():
    subprocess.run([sys.executable, "-c", AFTERWARDS], cwd=Path(__file__).parents[1], check=True, timeout=300)
