"""A GPU gives what exact arithmetic does, where PyTorch's CUDA kernels or their defaults would not."""

import operator
import warnings

import numpy as np
import pytest
import torch

import mxnet as mx
from mxnet._core import settings
from tests import simulated_device

only_simulated = pytest.mark.skipif(torch.cuda.is_available(), reason="it sets how the simulated device behaves")
# Each times its reciprocal is below 1.
DIVISORS = {"float32": 41, "float64": 49}


def recorded(values, divisor):
    values.attach_grad()
    with mx.autograd.record():
        return values / divisor


def hybridized(values, divisor):
    block = mx.gluon.nn.HybridLambda(lambda F, x: x / divisor)
    block.hybridize()
    return block(values)


DIVISIONS = {
    "shortcut": operator.truediv,
    "in place": operator.itruediv,
    "function": mx.nd.divide,
    "NumPy's number": lambda values, divisor: values / np.float32(divisor),
    "NumPy's number in place": lambda values, divisor: operator.itruediv(values, np.float32(divisor)),
    "recorded": recorded,
    "hybridized": hybridized,
    "np": lambda values, divisor: values.as_np_ndarray() / divisor,
    "np in place": lambda values, divisor: operator.itruediv(values.as_np_ndarray(), divisor),
    "np function": lambda values, divisor: mx.np.true_divide(values.as_np_ndarray(), divisor),
    "np 0-d array": lambda values, divisor: values.as_np_ndarray() / np.array(divisor, values.dtype),
    "np floor": lambda values, divisor: values.as_np_ndarray() // divisor,
    "csr": lambda values, divisor: values.tostype("csr") / divisor,
    "row_sparse in place": lambda values, divisor: operator.itruediv(values.tostype("row_sparse"), divisor),
}


@pytest.mark.parametrize("dtype", DIVISORS)
@pytest.mark.parametrize("form", DIVISIONS)
def test_multiples_of_a_number_divide_exactly(form, dtype, gpu):
    divisor = DIVISORS[dtype]
    values = mx.nd.array([[divisor, 2 * divisor, 4 * divisor]], gpu, dtype)
    assert DIVISIONS[form](values, divisor).asnumpy().tolist() == [[1, 2, 4]]


def test_a_0d_divisor_on_the_cpu_is_refused(gpu):
    for divide in (operator.truediv, operator.itruediv):
        with pytest.raises(mx.MXNetError, match="one device"):
            divide(mx.np.array([41], ctx=gpu), mx.np.array(41, ctx=mx.cpu()))


@pytest.mark.parametrize(("divisor", "expected"), [(0, np.inf), (-0.0, -np.inf), (1e40, 0), (2.0**-130, 2.0**120)])
def test_divisors_whose_reciprocal_float32_cannot_hold(divisor, expected, gpu):
    assert (mx.nd.array([2.0**-10], gpu) / divisor).asscalar() == expected


MEANS = {
    "nd": lambda ones: ones.mean(),
    "np": lambda ones: ones.as_np_ndarray().mean(),
    "np average": lambda ones: mx.np.average(ones.as_np_ndarray()),
    "np pad": lambda ones: mx.np.pad(ones.as_np_ndarray(), ((0, 0), (1, 1)), "mean"),
    "csr": lambda ones: mx.nd.mean(ones.tostype("csr"), axis=1),
    "global pooling": lambda ones: mx.nd.Pooling(ones[None], global_pool=True, pool_type="avg"),
}


@pytest.mark.parametrize("dtype", DIVISORS)
@pytest.mark.parametrize("form", MEANS)
def test_the_mean_of_ones_is_one(form, dtype, gpu):
    """So that an accuracy of 1 compares equal to 1."""
    np.testing.assert_array_equal(MEANS[form](mx.nd.ones((1, DIVISORS[dtype]), gpu, dtype)).asnumpy(), 1)


def test_to_tensor_divides_by_255(gpu):
    pixels = np.arange(256, dtype="uint8").reshape(16, 16, 1)
    result = mx.nd.image.to_tensor(mx.nd.array(pixels, gpu, "uint8")).asnumpy()
    np.testing.assert_array_equal(result.ravel(), (pixels.ravel() / 255).astype("float32"))


@pytest.mark.parametrize("interpolation", ["lower", "higher", "nearest", "midpoint"])
def test_percentiles_pick_the_elements_that_numpy_does(interpolation, gpu):
    values, q = np.arange(101.0), np.arange(101.0)
    data, ranks = (mx.np.array(each, "float64", gpu) for each in (values, q))
    result = mx.np.percentile(data, ranks, interpolation=interpolation)
    np.testing.assert_array_equal(result.asnumpy(), np.percentile(values, q, method=interpolation))


def test_regions_whose_size_is_a_multiple_of_the_grid_pool_whole_blocks(gpu):
    image = np.random.RandomState(0).rand(1, 1, 49, 49).astype("float32")
    sides = range(1, 8)
    data, rois = mx.nd.array(image, gpu), mx.nd.array([[0, 0, 0, 7 * side - 1, 7 * side - 1] for side in sides], gpu)
    largest = mx.nd.ROIPooling(data, rois, (7, 7), 1).asnumpy()
    means = mx.nd.contrib.PSROIPooling(data, rois, spatial_scale=1, output_dim=1, pooled_size=7, group_size=1).asnumpy()
    for at, side in enumerate(sides):
        blocks = image[0, 0, : 7 * side, : 7 * side].reshape(7, side, 7, side)
        np.testing.assert_array_equal(largest[at, 0], blocks.max((1, 3)))
        np.testing.assert_allclose(means[at, 0], blocks.mean((1, 3), dtype="float64"), rtol=1e-5)


def test_proposals_keep_the_last_row_and_column_of_the_image(gpu):
    scores = mx.nd.array([[[[0, 0], [0, 0]], [[0.6, 0.7], [0.8, 0.9]]]], gpu)
    deltas, image = mx.nd.zeros((1, 4, 2, 2), gpu), mx.nd.array([[82, 82, 1]], gpu)
    options = {"scales": (1,), "ratios": (1,), "feature_stride": 41, "rpn_post_nms_top_n": 4, "output_score": True}
    kept = mx.nd.contrib.Proposal(scores, deltas, image, **options)[1]
    np.testing.assert_allclose(kept.asnumpy().ravel(), [0.9, 0.8, 0.7, 0.6], rtol=1e-6)


@pytest.mark.parametrize(("dtype", "large"), [("float16", 2048), ("bfloat16", 256)])
def test_products_of_16_bit_values_are_summed_in_float32(dtype, large, gpu):
    terms = np.zeros((1, 1024))
    terms[0, ::256] = large, 1, 1, -large  # in 16 bits, large + 1 is large
    left, right = (mx.nd.array(each, gpu).astype(dtype) for each in (terms, np.ones_like(terms)))
    products = mx.nd.dot(left, right.T), mx.nd.FullyConnected(left, right, num_hidden=1, no_bias=True)
    assert [each.astype("float32").asscalar() for each in products] == [2, 2]


@only_simulated
def test_tf32_follows_the_setting_for_arrays_that_exist(gpu):
    data, weight = mx.nd.full((1, 1, 1), 1 + 2.0**-12, gpu), mx.nd.ones((1, 1, 1), gpu)

    def products():
        convolved = mx.nd.Convolution(data, weight, kernel=(1,), num_filter=1, no_bias=True)
        return {convolved.asscalar(), mx.nd.dot(data[0], weight[0]).asscalar()}

    assert products() == {1 + 2.0**-12}
    with settings.Change(tf32=True):
        assert products() == {1}
    assert products() == {1 + 2.0**-12}


@only_simulated
@pytest.mark.parametrize("enforced", ["0", "1"])
def test_enforced_determinism_makes_runs_repeat(enforced, gpu, monkeypatch):
    monkeypatch.setenv("MXNET_ENFORCE_DETERMINISM", enforced)
    draw = np.random.RandomState(0).standard_normal
    data, weight, table, head = (mx.nd.array(draw(shape), gpu) for shape in ((8, 16, 5), (4, 16, 3), (2, 8), (64, 8)))

    def run():
        weight.attach_grad(), table.attach_grad()
        with mx.autograd.record():
            output = mx.nd.Convolution(data, weight, kernel=(3,), num_filter=4, no_bias=True)
            rows = mx.nd.take(table, mx.nd.zeros(64, gpu)) * head
        mx.autograd.backward([output, rows])
        return [each.asnumpy() for each in (output, weight.grad, table.grad)]

    first = run()
    with simulated_device.with_other_timing():
        assert list(map(np.array_equal, first, run())) == [enforced == "1"] * 3


@only_simulated
def test_kernels_that_mps_lacks_run_on_the_cpu_with_one_warning(gpu):
    matrix = mx.nd.array([[2, 1], [1, 2]], gpu)
    matrix.attach_grad()
    with simulated_device.lacking(simulated_device.MISSING_ON_MPS), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        eigenvalues = mx.nd.linalg.syevd(matrix)[1]
        with mx.autograd.record():
            determinant = mx.nd.linalg.det(matrix)
        determinant.backward()
    assert ["run on the CPU" in str(each.message) for each in caught] == [True]
    assert eigenvalues.context == gpu
    np.testing.assert_allclose(eigenvalues.asnumpy(), [1, 3], rtol=1e-5)
    np.testing.assert_allclose(matrix.grad.asnumpy(), [[2, -1], [-1, 2]], rtol=1e-5)
