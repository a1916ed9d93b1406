"""What single rows cannot show of the layers' operators: any geometry, random draws, empty batches and bfloat16."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mxnet as mx
from mxnet import nd


@st.composite
def pooled_axes(draw):
    length, pad = draw(st.integers(1, 6)), draw(st.integers(0, 3))
    return length, draw(st.integers(1, length + 2 * pad)), draw(st.integers(1, 4)), pad


def pool_by_loops(data, axes, kind, convention, count_padding):
    rounded = np.floor if convention == "valid" else np.ceil
    out = np.zeros([int(rounded((length + 2 * pad - size) / stride)) + 1 for length, size, stride, pad in axes])
    for index in np.ndindex(out.shape):
        bounds = [
            (at * stride - pad, min(at * stride - pad + size, length + pad))
            for at, (length, size, stride, pad) in zip(index, axes, strict=True)
        ]
        window = data[tuple(slice(max(start, 0), max(stop, 0)) for start, stop in bounds)]
        count = np.prod([stop - start for start, stop in bounds]) if count_padding else window.size
        highest = window.max(initial=np.finfo(float).min)
        out[index] = {"max": highest, "sum": window.sum(), "avg": window.sum() / max(count, 1)}[kind]
    return out


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(
    st.lists(pooled_axes(), min_size=1, max_size=3),
    st.sampled_from(["max", "avg", "sum"]),
    st.sampled_from(["valid", "full"]),
    st.booleans(),
)
def test_pooling_with_any_windows(axes, kind, convention, count_padding):
    space, kernel, stride, pad = zip(*axes, strict=True)
    data = np.random.RandomState(0).normal(size=space)
    out = nd.Pooling(
        nd.array(data[None, None], dtype="float64"),
        kernel=kernel,
        stride=stride,
        pad=pad,
        pool_type=kind,
        pooling_convention=convention,
        count_include_pad=count_padding,
    )
    want = pool_by_loops(data, axes, kind, convention, count_padding)
    assert (out.shape[2:], out.dtype) == (want.shape, want.dtype)
    np.testing.assert_allclose(out.asnumpy()[0, 0], want, atol=1e-12)


@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_dropout_keeps_the_mean_and_its_mask(dtype):
    mx.random.seed(0)
    data = nd.ones((200, 100), dtype=dtype)
    data.attach_grad()
    with mx.autograd.record():
        out = nd.Dropout(data, p=0.75)
    out.backward()
    assert set(np.unique(out.asnumpy())) == {0, 4}
    assert (out.asnumpy() == 0).mean() == pytest.approx(0.75, abs=0.015)
    np.testing.assert_array_equal(data.grad.asnumpy(), out.asnumpy())


def test_dropout_shares_one_draw_along_axes():
    mx.random.seed(0)
    out = nd.Dropout(nd.ones((3, 64, 4)), axes=(0, -1), mode="always").asnumpy()
    assert (out == out[:1, :, :1]).all()
    assert set(np.unique(out)) == {0, 2}


def test_dropping_everything_warns():
    with pytest.warns(UserWarning, match="p=1"):
        assert np.isnan(nd.Dropout(nd.ones(3), p=1, mode="always").asnumpy()).all()


def test_random_slopes_fill_their_range():
    mx.random.seed(0)
    data = nd.array([-2.0] * 2000 + [3.0])
    data.attach_grad()
    with mx.autograd.record():
        out, _ = nd.LeakyReLU(data, act_type="rrelu", lower_bound=0.25, upper_bound=0.5)
    out.backward()
    slopes = data.grad.asnumpy()
    np.testing.assert_allclose(out.asnumpy(), slopes * data.asnumpy())
    np.testing.assert_allclose(np.quantile(slopes[:-1], [0, 0.5, 1]), [0.25, 0.375, 0.5], atol=0.01)
    assert slopes[-1] == 1


def test_probability_labels_warn_of_options_without_effect():
    data = nd.zeros((2, 2))
    data.attach_grad()
    with mx.autograd.record():
        out = nd.SoftmaxOutput(data, nd.array([[1, 0], [0.5, 0.5]]), normalization="batch")
    with pytest.warns(UserWarning, match="no effect on probability labels"):
        out.backward()
    assert data.grad.asnumpy().tolist() == [[-0.5, 0.5], [0, 0]]


def filled(data, *shape):
    return nd.full(shape, 0.5).astype(data.dtype)


LAYERS = {
    "dense": lambda x: nd.FullyConnected(x, filled(x, 3, 32), filled(x, 3), num_hidden=3),
    "convolution": lambda x: nd.Convolution(x, filled(x, 3, 2, 2, 2), filled(x, 3), kernel=(2, 2), num_filter=3),
    "deconvolution": lambda x: nd.Deconvolution(x, filled(x, 2, 3, 2, 2), kernel=(2, 2), num_filter=3),
    "patches": lambda x: nd.col2im(nd.im2col(x, kernel=(2, 2)), kernel=(2, 2), output_size=(4, 4)),
    "max": lambda x: nd.Pooling(x, kernel=(2, 2)),
    "mean": lambda x: nd.Pooling(x, kernel=(2, 2), pad=(2, 2), pool_type="avg"),
    "global max": lambda x: nd.Pooling(x, global_pool=True),
    "upsampling": lambda x: nd.UpSampling(x, scale=2, sample_type="nearest"),
    "adaptive": lambda x: nd.contrib.AdaptiveAvgPooling2D(x, output_size=3),
    "bilinear": lambda x: nd.contrib.BilinearResize2D(x, height=3, width=5),
    "prelu": lambda x: nd.LeakyReLU(x, filled(x, 2), act_type="prelu"),
    "softmax": lambda x: nd.softmax(x, temperature=2),
    "layer norm": lambda x: nd.LayerNorm(x, filled(x, 4), filled(x, 4)),
    "group norm": lambda x: nd.GroupNorm(x, filled(x, 1), filled(x, 1)),
    "instance norm": lambda x: nd.InstanceNorm(x, filled(x, 2), filled(x, 2)),
    "l2": nd.L2Normalization,
    "response norm": lambda x: nd.LRN(x, nsize=3),
    "softmax head": lambda x: nd.SoftmaxOutput(x, filled(x, len(x), 16), multi_output=True),
}


def run(layer, dtype, batch=2):
    data = nd.array(np.random.RandomState(0).permutation(64).reshape(2, 2, 4, 4)[:batch] / 32 - 1).astype(dtype)
    data.attach_grad()
    with mx.autograd.record():
        out = LAYERS[layer](data)
    out.backward()
    assert out.dtype == data.dtype
    return out.astype("float64").asnumpy(), data.grad.astype("float64").asnumpy()


@pytest.mark.parametrize("layer", LAYERS)
def test_bfloat16_follows_float64(layer):
    for rough, exact in zip(run(layer, "bfloat16"), run(layer, "float64"), strict=True):
        np.testing.assert_allclose(rough, exact, rtol=0.02, atol=0.02)


@pytest.mark.parametrize("layer", LAYERS)
def test_empty_batch(layer):
    out, gradient = run(layer, "float32", batch=0)
    assert out.shape == (0, *run(layer, "float32")[0].shape[1:])
    assert gradient.shape == (0, 2, 4, 4)
