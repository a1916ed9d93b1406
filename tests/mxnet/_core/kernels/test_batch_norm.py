"""Every BatchNorm kernel against NumPy in float64."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from mxnet._core import settings
from mxnet._core.kernels.batch_norm import Options, batch_norm
from tests.mxnet._core.kernels.batch_norm_numpy import expected

TOLERANCES = {torch.float64: 1e-10, torch.float32: 3e-5, torch.float16: 4e-3, torch.bfloat16: 3e-2}
TRAINING = Options(axis=1, eps=1e-3, momentum=0.75, use_batch=True)


def numbers(tensor):
    return None if tensor is None else tensor.detach().double().numpy().copy()


def operands(shape, axis=1, dtype=torch.float32, layout="row-major", add=False, seed=0, mean=0.5, spread=2.0):
    random = np.random.default_rng(seed)

    def data(mean=0.0, spread=1.0):
        return torch.tensor(random.normal(mean, spread, shape)).to(dtype)

    def per_channel(low, high):
        return torch.tensor(random.uniform(low, high, shape[axis])).to(torch.promote_types(dtype, torch.float32))

    x = data(mean, spread)
    if layout == "channels-last":
        x = x.movedim(axis, -1).contiguous().movedim(-1, axis)
    elif layout == "gaps":
        x = torch.stack([x, x], -1)[..., 0]
    parameters = per_channel(-2, 2), per_channel(-1, 1), per_channel(-1, 1), per_channel(0.5, 2)
    return [x, *parameters, data() if add else None, data()]


def run(tensors, options):
    x, gamma, beta, mean, var, addend, dy = (None if each is None else each.detach() for each in tensors)
    mean, var = mean.clone(), var.clone()
    named = {"dx": x, "dgamma": gamma, "dbeta": beta, "daddend": addend}
    variables = {name: tensor.requires_grad_() for name, tensor in named.items() if tensor is not None}
    y, moments = batch_norm(x, gamma, beta, mean, var, addend, options)
    assert (y.dtype, y.shape) == (x.dtype, x.shape)
    result = {"y": y, "mean": moments[0], "variance": moments[1], "running_mean": mean, "running_var": var}
    result |= zip(variables, torch.autograd.grad((y * dy).sum(), list(variables.values())), strict=True)
    return {name: numbers(tensor) for name, tensor in result.items()}


def check(tensors, options):
    result = run(tensors, options)
    wanted = expected(*map(numbers, tensors), **options._asdict(), is_open=result["y"] > 0)
    assert result.keys() == wanted.keys()
    tolerance = TOLERANCES[tensors[0].dtype]
    for name, values in wanted.items():
        scale = max(1, np.abs(values).max())
        np.testing.assert_allclose(result[name], values, rtol=0, atol=tolerance * scale, err_msg=name)


@given(
    shape=st.lists(st.sampled_from([1, 2, 3, 4, 7, 16, 17, 35]), min_size=1, max_size=5).filter(
        lambda shape: np.prod(shape) < 20000
    ),
    axis=st.integers(0, 4),
    dtype=st.sampled_from(list(TOLERANCES)),
    layout=st.sampled_from(["row-major", "channels-last", "gaps"]),
    flags=st.tuples(*[st.booleans()] * 4),
    seed=st.integers(0, 1000),
)
def test_any_shape_axis_type_and_layout(using_kernel, shape, axis, dtype, layout, flags, seed):
    use_batch, relu, add, fix_gamma = flags
    tensors = operands(shape, axis % len(shape), dtype, layout, add, seed)
    if fix_gamma:
        tensors[1] = None
    with using_kernel():
        check(tensors, Options(axis % len(shape), 1e-2, 0.75, use_batch, relu))


@pytest.mark.parametrize("use_batch", [True, False])
@pytest.mark.parametrize("dtype", [torch.float32, torch.float64])
@pytest.mark.parametrize("layout", ["row-major", "channels-last"])
@pytest.mark.parametrize("clip", [(0.0, 1.5), (-np.inf, 0.25), (-0.5, np.inf)], ids=str)
def test_clip(kernel, clip, layout, dtype, use_batch):
    check(operands((3, 19, 5, 4), dtype=dtype, layout=layout), TRAINING._replace(clip=clip, use_batch=use_batch))


@pytest.mark.parametrize("create_graph", [False, True])
def test_a_clip_keeps_nan_and_passes_the_gradient_at_its_bounds(kernel, create_graph):
    x = torch.tensor([-1, 0, 3, 6, 7, np.nan]).view(6, 1).requires_grad_()
    identity = [torch.tensor([value]) for value in (1.0, 0.0, 0.0, 0.75)]
    y, _ = batch_norm(x, *identity, None, Options(1, 0.25, 0.9, False, clip=(0.0, 6.0)))
    np.testing.assert_array_equal(numbers(y).ravel(), [0, 0, 3, 6, 6, np.nan])
    (dx,) = torch.autograd.grad(y, x, torch.ones_like(y), create_graph=create_graph)
    np.testing.assert_array_equal(numbers(dx).ravel()[:5], [0, 1, 1, 1, 0])


# Large enough for threads; the last two also for streamed stores, with runs that start inside a cache line.
LARGE = [
    ((9, 3, 70, 70), "row-major"),
    ((5, 33, 15, 15), "row-major"),
    ((130, 530), "row-major"),
    ((50, 3, 20, 20), "channels-last"),
    ((90, 70, 2, 3), "row-major"),
    ((4, 24, 32, 32), "channels-last"),
    ((8, 19, 85, 83), "row-major"),
    ((8, 67, 45, 45), "channels-last"),
]


@pytest.mark.parametrize(("shape", "layout"), LARGE, ids=str)
def test_large_data(native_kernel, shape, layout):
    check(operands(shape, layout=layout), TRAINING._replace(relu=True))
    check(operands(shape, dtype=torch.float64, layout=layout, add=True), TRAINING._replace(relu=True, use_batch=False))


@pytest.mark.parametrize(("shape", "layout"), LARGE[:5], ids=str)
def test_results_do_not_depend_on_the_threads(native_kernel, set_threads, shape, layout):
    tensors, results = operands(shape, dtype=torch.float64, layout=layout), []
    for threads in (1, 2, 2, 3):
        set_threads(threads)
        results.append(run(tensors, TRAINING))
    for result in results[1:]:
        np.testing.assert_equal(result, results[0])


@pytest.mark.parametrize("layout", ["row-major", "channels-last"])
def test_large_mean_with_small_spread(kernel, layout):
    tensors = operands((16, 5, 20, 20), layout=layout, mean=1e4, spread=0.1)
    options = TRAINING._replace(eps=1e-8)
    check(tensors, options)
    np.testing.assert_allclose(run(tensors, options)["variance"], numbers(tensors[0]).var((0, 2, 3)), rtol=1e-4)


@pytest.mark.parametrize("shape", [(1, 3), (7, 3), (3, 3, 37)])
def test_constant_channels_give_beta_and_no_variance(kernel, shape):
    tensors = operands(shape, mean=0.3, spread=0)
    result = run(tensors, TRAINING._replace(momentum=0.0))
    np.testing.assert_allclose(np.moveaxis(result["y"], 1, -1) - numbers(tensors[2]), 0, atol=1e-6)
    assert ((result["running_var"] >= 0) & (result["running_var"] < 1e-14)).all()


@pytest.mark.parametrize("momentum", [0.0, 0.9, 1.0])
@pytest.mark.parametrize(("dtype", "size"), [(torch.float32, 1e30), (torch.float64, 1e200)])
def test_an_overflowing_variance_is_not_nan(kernel, dtype, size, momentum):
    x, gamma, beta, mean, var, _, _ = operands((6, 3), dtype=dtype, spread=size)
    for _ in range(2):
        batch_norm(x, gamma, beta, mean, var, None, TRAINING._replace(momentum=momentum))
    assert mean.isfinite().all() and (var > 0).all()


@pytest.mark.parametrize("dtype", TOLERANCES, ids=str)
@pytest.mark.parametrize("shape", [(4, 3), (2, 3, 19)])
def test_nan_passes_the_relu_and_stays_in_its_channel(kernel, shape, dtype):
    tensors = operands(shape, dtype=dtype)
    tensors[0][1, 2] = np.nan
    trained = np.isnan(run(tensors, TRAINING._replace(relu=True))["y"])
    assert trained[:, 2].all() and not trained[:, :2].any()
    predicted = np.isnan(run(tensors, TRAINING._replace(relu=True, use_batch=False))["y"])
    np.testing.assert_array_equal(predicted, tensors[0].isnan())


def test_empty_data_leaves_the_statistics(kernel):
    tensors = operands((0, 3, 4))
    result = run(tensors, TRAINING)
    np.testing.assert_array_equal(result["running_var"], tensors[4])
    np.testing.assert_array_equal(result["dgamma"], 0)


@pytest.mark.parametrize("wanted", ["dx", "dgamma", "dbeta", "daddend"])
@pytest.mark.parametrize("relu", [False, True])
def test_one_gradient_alone(kernel, wanted, relu):
    *tensors, dy = operands((4, 3, 20), dtype=torch.float64, add=True)
    options = TRAINING._replace(relu=relu)
    right = expected(*map(numbers, (*tensors, dy)), **options._asdict())[wanted]
    variable = tensors[{"dx": 0, "dgamma": 1, "dbeta": 2, "daddend": 5}[wanted]].requires_grad_()
    (batch_norm(*tensors, options)[0] * dy).sum().backward()
    np.testing.assert_allclose(variable.grad, right, atol=1e-10)


def test_a_gradient_of_zeros_without_memory(kernel):
    *tensors, _ = operands((4, 3))
    x = tensors[0].requires_grad_()
    batch_norm(*tensors, TRAINING)[0].sgn().sum().backward()
    np.testing.assert_array_equal(x.grad, 0)


def test_the_gradient_is_that_of_the_pass_that_ran(kernel):
    *tensors, dy = operands((4, 3), dtype=torch.float64)
    predicting = TRAINING._replace(use_batch=False, relu=True)
    right = expected(*map(numbers, (*tensors, dy)), **predicting._asdict())
    x, gamma = tensors[0].requires_grad_(), tensors[1].requires_grad_()
    y, _ = batch_norm(*tensors, predicting)
    batch_norm(*tensors, TRAINING)
    (y * dy).sum().backward()
    np.testing.assert_allclose(x.grad, right["dx"], atol=1e-12)
    np.testing.assert_allclose(gamma.grad, right["dgamma"], atol=1e-12)


@pytest.mark.parametrize("use_batch", [True, False])
@pytest.mark.parametrize("add", [True, False])
def test_second_derivative(kernel, use_batch, add):
    *tensors, dy = operands((4, 2, 3), dtype=torch.float64, add=add)
    options, start = TRAINING._replace(use_batch=use_batch, relu=True), [*map(numbers, (*tensors, dy))]

    def penalty(step):
        gradients = expected(start[0] + step * start[-1], *start[1:], **options._asdict())
        return (gradients["dx"] ** 2).sum() + (gradients["dgamma"] ** 2).sum()

    x, gamma = tensors[0].requires_grad_(), tensors[1].requires_grad_()
    first = torch.autograd.grad((batch_norm(*tensors, options)[0] * dy).sum(), [x, gamma], create_graph=True)
    sum(gradient.square().sum() for gradient in first).backward()
    assert float((x.grad * dy).sum()) == pytest.approx((penalty(1e-6) - penalty(-1e-6)) / 2e-6, rel=1e-6)


class TestConventions:
    """One channel of 1, 2, 6: its mean is 3, its biased variance 14/3 and its unbiased variance 7."""

    def forward(self, convention, values=(1.0, 2.0, 6.0), frozen=False):
        self.mean, self.var = torch.zeros(1), torch.ones(1)
        x, options = torch.tensor(values)[:, None].requires_grad_(not frozen), TRAINING._replace(momentum=0.5)
        with settings.Change(batchnorm=convention):
            return batch_norm(x, None, torch.zeros(1), self.mean, self.var, None, options)[0]

    def statistics(self):
        return self.mean.item(), self.var.item()

    @pytest.mark.parametrize(("convention", "variance"), [("standard", 14 / 3), ("mxnet-cudnn", 7)])
    def test_forward_moves_them_once(self, kernel, convention, variance):
        y = self.forward(convention)
        np.testing.assert_allclose(y.detach().ravel(), np.array([-2, -1, 3]) / np.sqrt(14 / 3 + 1e-3), rtol=1e-6)
        assert self.statistics() == pytest.approx((1.5, (1 + variance) / 2))
        assert self.mean._version > 0 and self.var._version > 0
        y.sum().backward()
        assert self.statistics() == pytest.approx((1.5, (1 + variance) / 2))

    def test_mxnet_cpu_moves_them_in_each_backward_pass(self, kernel):
        loss = self.forward("mxnet-cpu").sum()
        assert self.statistics() == (0, 1)
        loss.backward(retain_graph=True)
        assert self.statistics() == pytest.approx((1.5, 0.5 + 14 / 3 * 0.5))
        loss.backward()
        assert self.statistics() == pytest.approx((2.25, 0.25 + 14 / 3 * 0.75))

    def test_mxnet_cpu_keeps_those_of_a_frozen_layer(self, kernel):
        self.forward("mxnet-cpu", frozen=True)
        assert self.statistics() == (0, 1)

    def test_mxnet_cudnn_has_no_variance_for_one_value(self, kernel):
        assert self.forward("mxnet-cudnn", values=[4.0]).item() == 0
        assert self.statistics() == pytest.approx((2, np.nan), nan_ok=True)
