"""Parameters' gradients that sum hundreds of thousands of like terms keep their digits."""

import numpy as np
import pytest
import torch

import mxnet as mx
import regluon
from mxnet._core.kernels import torch_convolution
from tests.mxnet._core.kernels.networks import definitions

HEAD = np.float32(0.7)


def gradients(operator, *values, **attrs):
    arrays = [mx.nd.array(value) for value in values]
    for array in arrays[:3]:
        array.attach_grad()
    with mx.autograd.record():
        y = operator(*arrays, **attrs)
    y.backward(mx.nd.full(y.shape, HEAD))
    return y, [array.grad.asnumpy() for array in arrays[:3]]


@pytest.mark.parametrize("shape", [(8, 4, 256, 256), (1, 4, 700, 700), (4, 4, 131072), (2000, 4, 16, 16)], ids=str)
def test_convolution(shape):
    x, kernel = np.random.rand(*shape).astype("f"), (3,) * (len(shape) - 2)
    y, (_, dweight, dbias) = gradients(
        mx.nd.Convolution, x, np.ones((4, 4, *kernel)), np.ones(4), kernel=kernel, num_filter=4
    )
    first_tap = x[:, 0, *[slice(-2)] * len(kernel)]
    np.testing.assert_allclose(dweight.flat[0], first_tap.sum(dtype="d") * HEAD, rtol=1e-5)
    np.testing.assert_allclose(dbias, y.size / 4 * HEAD, rtol=1e-5)


@pytest.mark.parametrize("seed", range(40))
def test_any_geometry_in_pieces(monkeypatch, seed):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(torch_convolution, "_SHORT_SUM", 0)
    monkeypatch.setattr(torch_convolution, "_PIECE", int(random.choice([2, 9, 100])))
    rank, transposed, groups = seed % 3 + 1, bool(seed % 2), int(random.choice([1, 2]))
    kernel, stride, pad, dilate = (
        tuple(random.integers(*span, rank).tolist()) for span in ((1, 4), (1, 4), (0, 3), (1, 3))
    )
    adj = tuple(int(random.integers(step)) * transposed for step in stride)
    shapes = (3, 4, *random.integers(5, 9, rank)), (4, 4 // groups, *kernel)
    x, weight = (torch.tensor(random.normal(size=shape), requires_grad=True) for shape in shapes)
    steps = torch_convolution.Steps(stride, pad, dilate, transposed, adj, groups)
    if transposed:
        exact = definitions.deconvolution(x, weight, stride, pad, dilate, groups, adj)
    else:
        exact = definitions.convolution(x, weight, stride, pad, dilate, groups)
    results = []
    for y in (exact, torch_convolution.convolve(x.float(), weight.float(), None, steps)):
        first = torch.autograd.grad(y.sin().sum(), (x, weight), create_graph=True)
        results.append([*first, *torch.autograd.grad(sum(each.square().sum() for each in first), (x, weight))])
    for expected, found in zip(*results, strict=True):
        torch.testing.assert_close(found, expected, rtol=0, atol=2e-4 * expected.abs().max().item())


@pytest.mark.parametrize("kernels", ["native", "torch"])
@pytest.mark.parametrize("use_global_stats", [False, True])
@pytest.mark.parametrize(("shape", "axis"), [((500_000, 4), 1), ((8, 256, 256, 4), 3), ((1, 4, 800, 800), 1)], ids=str)
def test_batch_norm(shape, axis, use_global_stats, kernels):
    x, ones = (np.random.rand(*shape) + 100).astype("f"), np.ones(4)
    attrs = {"axis": axis, "fix_gamma": False, "eps": 1e-5, "use_global_stats": use_global_stats}
    with regluon.settings(kernels=kernels):
        y, (_, _, dbeta) = gradients(mx.nd.BatchNorm, x, ones, ones, 100 * ones, ones, **attrs)
    rows = np.moveaxis(x, axis, 0).reshape(4, -1).astype("d")
    mean, variance = (100, 1) if use_global_stats else (rows.mean(1, keepdims=True), rows.var(1, keepdims=True))
    found = np.moveaxis(y.asnumpy(), axis, 0).reshape(4, -1)
    np.testing.assert_allclose(found, (rows - mean) / np.sqrt(variance + 1e-5) + 1, atol=3e-5)
    np.testing.assert_allclose(dbeta, x.size / 4 * HEAD, rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "shape"),
    [("LayerNorm", (500_000, 4)), ("InstanceNorm", (100_000, 4, 4)), ("InstanceNorm", (1, 4, 640_000))],
)
def test_norms_of_samples(name, shape):
    x = np.random.rand(*shape).astype("f")
    y, (_, _, dbeta) = gradients(getattr(mx.nd, name), x, np.full(4, 2), np.ones(4), eps=0.125)
    unit = definitions.standardized(torch.from_numpy(x).double(), -1, 0.125).numpy()
    np.testing.assert_allclose(y.asnumpy(), 2 * unit + 1, atol=1e-5)
    np.testing.assert_allclose(dbeta, x.size / 4 * HEAD, rtol=1e-5)
