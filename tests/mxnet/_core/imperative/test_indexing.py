"""Reading and writing by index, against NumPy."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

import mxnet as mx

quick = settings(max_examples=180, derandomize=True, deadline=None)


def counting(shape):
    return np.arange(np.prod(shape), dtype="float32").reshape(shape)


@st.composite
def basic_keys(draw):
    shape = draw(arrays.array_shapes(max_dims=4, max_side=4))
    return shape, draw(arrays.basic_indices(shape, allow_newaxis=True))


@st.composite
def mixed_keys(draw):
    shape = draw(arrays.array_shapes(max_dims=4, min_side=2, max_side=4))
    key, array_axis = [], draw(st.integers(0, len(shape) - 1))
    for axis, size in enumerate(shape):
        position = st.integers(-size, size - 1)
        array = arrays.arrays("int64", st.sampled_from([(1,), (2,), (3, 1), (3, 2)]), elements=position)
        key += [None] * draw(st.integers(0, 1))
        key.append(draw(array if axis == array_axis else array | position | st.slices(size)))
    return shape, tuple(key)


@st.composite
def mask_keys(draw):
    shape = draw(arrays.array_shapes(max_dims=4, max_side=3))
    first = draw(st.integers(0, len(shape) - 1))
    last = draw(st.integers(first + 1, len(shape)))
    others = [draw(st.slices(size) | st.integers(-size, size - 1) | st.just([0])) for size in shape]
    before = draw(st.sampled_from([others[:first], [...], [None, *others[:first]]]))
    return shape, (*before, draw(arrays.arrays(bool, shape[first:last])), *others[last:])


@quick
@given(basic_keys() | mixed_keys() | mask_keys())
def test_reading_and_its_gradient(case):
    shape, key = case
    expected = np.atleast_1d(counting(shape)[key])
    x = mx.nd.array(counting(shape))
    np.testing.assert_array_equal(x[key].asnumpy(), expected, strict=True)
    x.attach_grad()
    with mx.autograd.record():
        part = x[key]
    head = counting(expected.shape) + 1
    part.backward(mx.nd.array(head))
    summed = np.bincount(expected.astype(int).ravel(), head.ravel(), x.size)
    np.testing.assert_array_equal(x.grad.asnumpy().ravel(), summed)


@quick
@given(basic_keys() | mixed_keys() | mask_keys(), st.sampled_from(["number", "numpy", "ndarray"]))
def test_writing(case, kind):
    shape, key = case
    expected, x = counting(shape), mx.nd.array(counting(shape))
    # A function of the old value, so that a place which is indexed twice gets one value.
    value = -7 if kind == "number" else -1 - expected[key]
    expected[key] = value
    x[key] = mx.nd.array(value, dtype="int32") if kind == "ndarray" else value
    np.testing.assert_array_equal(x.asnumpy(), expected)


@quick
@given(basic_keys())
def test_a_basic_index_is_a_view_exactly_if_it_selects_one_run_of_memory(case):
    shape, key = case
    selected = np.ravel(counting(shape)[key])
    x = mx.nd.array(counting(shape))
    x[key][:] = -1
    assert (x.asnumpy() == -1).sum() == (selected.size if (np.diff(selected) == 1).all() else 0)


def test_overlapping_write_reads_the_old_values():
    x = mx.nd.arange(6)
    x[1:] = x[:5]
    assert x.asnumpy().tolist() == [0, 0, 1, 2, 3, 4]
    x[::-1] = x
    assert x.asnumpy().tolist() == [4, 3, 2, 1, 0, 0]


def test_write_out_of_bounds_changes_nothing():
    x = mx.nd.zeros(2)
    with pytest.raises(IndexError, match="index 2 is out of bounds for axis 0 with size 2"):
        x[[0, 2]] = 1
    assert x.asnumpy().tolist() == [0, 0]


def test_gradient_uses_the_indices_of_the_forward_pass():
    x, index = mx.nd.zeros(3), mx.nd.array([2], dtype="int64")
    x.attach_grad()
    with mx.autograd.record():
        picked = x[index]
    index[:] = 0
    picked.backward()
    assert x.grad.asnumpy().tolist() == [0, 0, 1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", [np.ndarray.tolist, lambda mask: mx.nd.array(mask, dtype="bool")])
def test_lists_and_ndarrays_of_booleans_are_masks(form):
    expected, x = counting((2, 3, 2)), mx.nd.array(counting((2, 3, 2)))
    mask = expected[0] % 3 == 1
    np.testing.assert_array_equal(x[..., form(mask)].asnumpy(), expected[..., mask], strict=True)
    x[1, form(mask)] = expected[1, mask] = [-1, -2]
    np.testing.assert_array_equal(x.asnumpy(), expected)


def test_a_mask_must_fit():
    x = mx.nd.zeros((2, 3))
    with pytest.raises(IndexError, match=r"axis 1 .* must have shape \(3,\), got \(2,\)"):
        x[:, [True, False]] = 1
    with pytest.raises(IndexError, match=r"too many indices \(3\)"):
        x[0, np.ones((3, 1), bool)]
    with pytest.raises(IndexError, match="at least one axis"):
        x[np.array(True)]


@pytest.mark.parametrize("dtype", ["float32", "int32"])
@pytest.mark.parametrize("recording", [False, True])
@pytest.mark.parametrize(
    "compare",
    [
        lambda x: x < 0,
        lambda x: x.zeros_like() > x,
        lambda x: (x.reshape(2, 2) == -1).reshape(-1),
        lambda x: mx.nd.logical_and(x < 0, x > -5),
        lambda x: mx.nd.logical_not(x + 1),
    ],
)
def test_a_comparison_gives_positions_and_warns(compare, recording, dtype):
    x = mx.nd.array([5, 6, -1, 8], dtype=dtype)
    x.attach_grad()
    with mx.autograd.record() if recording else mx.autograd.pause():
        index = compare(x)
    with pytest.warns(UserWarning, match=r"astype\('bool'\)") as said:
        assert x[index].asnumpy().tolist() == [5, 5, 6, 5]
        x[index] = 0
    assert [each.filename for each in said] == [__file__] * 2
    assert x.asnumpy().tolist() == [0, 0, -1, 8]


@pytest.mark.filterwarnings("error")
def test_the_remedies_and_ordinary_zeros_and_ones_do_not_warn():
    x = mx.nd.array([5, 6, -1, 8])
    rewritten = x > 0
    rewritten[:] = [0, 0, 1, 0]
    for index in mx.nd.array([0, 0, 1, 0]), (x < 0).astype("int32"), rewritten:
        assert x[index].asnumpy().tolist() == [5, 5, 6, 5]
    x[(x < 0).astype("bool")] = 0
    assert x.asnumpy().tolist() == [5, 6, 0, 8]


@pytest.mark.parametrize(
    "key", [1, np.s_[::-1, 1:], np.s_[[2, 0]], np.s_[1, None, [0, -1]], [True, False, True]], ids=str
)
def test_on_gpu(key, gpu):
    expected, x = counting((3, 4)), mx.nd.array(counting((3, 4)), gpu)
    assert x[key].context == gpu
    np.testing.assert_array_equal(x[key].asnumpy(), expected[key])
    x[key] = 2
    x[key] = x[key].as_in_context(mx.cpu()) * 3
    expected[key] = 6
    np.testing.assert_array_equal(x.asnumpy(), expected)
