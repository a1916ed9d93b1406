"""A convolution that does the sum and the ReLU after it in training, where whole numbers put many sums exactly on 0."""

import numpy as np
import pytest

import regluon
from mxnet import autograd, gluon, nd


class Residual(gluon.HybridBlock):
    def __init__(self, ending):
        super().__init__()
        self.ending = ending

    def hybrid_forward(self, F, x, weight, shortcut):
        total = F.Convolution(x, weight, kernel=(1, 1), num_filter=5, no_bias=True) + shortcut
        return F.relu(total) if self.ending == "relu" else F.clip(total, 0, 2)


def problem(ending):
    random = np.random.default_rng(0)
    shapes = (2, 3, 4, 4), (5, 3, 1, 1), (2, 5, 4, 4), (2, 5, 4, 4)
    x, weight, shortcut, dy = values = [random.integers(-2, 3, shape).astype(float) for shape in shapes]
    total = np.einsum("nchw,fc->nfhw", x, weight[..., 0, 0]) + shortcut
    assert (total == 0).any()
    net = Residual(ending)
    net.hybridize()
    return net, values, dy * (total > 0 if ending == "relu" else (total >= 0) & (total <= 2))


@pytest.mark.parametrize("kernels", ["native", "torch"])
@pytest.mark.parametrize("wanted", [(0, 1, 2), (2,)], ids=["all", "shortcut"])
@pytest.mark.parametrize(("ending", "fusions"), [("relu", 2), ("clip", 1)])
def test_gradients(ending, fusions, wanted, kernels):
    net, values, gated = problem(ending)
    *inputs, dy = map(nd.array, values)
    for index in wanted:
        inputs[index].attach_grad()
    with regluon.settings(kernels=kernels), autograd.record():
        net(*inputs).backward(dy)
    assert f"fuse_convolution ({fusions})" in net._cached_op.explain()
    x, weight = values[0], values[1][..., 0, 0]
    expected = np.einsum("nfhw,fc->nchw", gated, weight), np.einsum("nfhw,nchw->fc", gated, x)[..., None, None], gated
    for index in wanted:
        np.testing.assert_array_equal(inputs[index].grad.asnumpy(), expected[index])


def test_a_second_derivative():
    net, values, gated = problem("relu")
    x, weight, shortcut, dy = map(nd.array, values)
    x.attach_grad()
    weight.attach_grad()
    with autograd.record():
        (dx,) = autograd.grad(net(x, weight, shortcut), [x], [dy], create_graph=True)
    dx.backward()
    np.testing.assert_array_equal(weight.grad.asnumpy()[..., 0, 0], gated.sum((0, 2, 3))[:, None].repeat(3, 1))
