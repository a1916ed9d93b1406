"""Reads, writes and gradients by index, against NumPy."""

import numpy
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst

import mxnet as mx
from mxnet import np


@st.composite
def cases(draw):
    """An array and a key with parts of any kind."""
    shape = draw(npst.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=3))
    key, axis = [], 0
    kinds = ["integer", "slice", "array", "array", "mask", "new", "boolean", "gap"]
    for kind in draw(st.lists(st.sampled_from(kinds), max_size=5)):
        left = shape[axis:]
        if kind == "gap" and not any(each is ... for each in key):
            key.append(...)
            axis += draw(st.integers(0, len(left)))
        elif kind in ("new", "boolean"):
            key.append(None if kind == "new" else draw(st.booleans()))
        elif kind == "mask":
            key.append(draw(npst.arrays(bool, left[: draw(st.integers(1, 2))])))
            axis += key[-1].ndim
        elif left:
            positions = st.integers(-left[0], max(left[0] - 1, 0))
            arrays = npst.arrays("int64", st.sampled_from([(), (1,), (2,), (2, 1)]), elements=positions)
            key.append(
                draw(
                    st.slices(left[0])
                    if not left[0]
                    else {"integer": positions, "array": arrays}.get(kind, st.slices(left[0]))
                )
            )
            axis += 1
    values = numpy.arange(numpy.prod(shape), dtype="float32").reshape(shape)
    try:
        values[tuple(key)]
    except IndexError:
        assume(False)
    convert = draw(
        st.sampled_from(
            [np.array, numpy.array, lambda each: np.array(each, "bool" if each.dtype == bool else "float32")]
        )
    )
    return values, tuple(key), tuple(convert(each) if isinstance(each, numpy.ndarray) else each for each in key)


@settings(max_examples=400)
@given(cases())
def test_keys_mean_what_they_do_in_numpy(case):
    values, key, ours = case
    expected, x = numpy.asarray(values[key]), np.array(values)
    x.attach_grad()
    with mx.autograd.record():
        part = x[ours]
    for found in part, x[ours]:
        numpy.testing.assert_array_equal(found.asnumpy(), expected, strict=True)
    part.backward()
    counts = numpy.bincount(expected.ravel().astype(int), minlength=values.size)  # each value is its own position
    numpy.testing.assert_array_equal(x.grad.asnumpy().ravel(), counts)

    for value, convert in (-1, int), (-expected - 1, np.array), (-expected - 1, numpy.array):
        written, x = values.copy(), np.array(values)
        written[key], x[ours] = value, convert(value)
        numpy.testing.assert_array_equal(x.asnumpy(), written)


@settings(max_examples=100)
@given(st.data(), npst.array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=3))
def test_symbols_take_basic_keys(data, shape):
    key = data.draw(npst.basic_indices(shape, allow_newaxis=True))
    values = numpy.arange(numpy.prod(shape), dtype="float32").reshape(shape)
    with mx.np_shape():
        found = mx.nd.CachedOp(mx.sym.var("x").as_np_ndarray()[key] + 0)(np.array(values))
    numpy.testing.assert_array_equal(found.asnumpy(), values[key], strict=True)


@pytest.mark.parametrize("key", [3, -4, (0, 0), (slice(None), ..., 0)], ids=str)
def test_a_symbols_key_must_fit_the_array(key):
    with mx.np_shape(), pytest.raises(mx.MXNetError):
        mx.nd.CachedOp(mx.sym.var("x").as_np_ndarray()[key])(np.ones(3))


def test_an_empty_ellipsis_separates_arrays():
    assert np.ones((5, 2, 2))[:, [0, 1, 0], ..., [0]].shape == (3, 5)


def test_basic_keys_give_views_and_arrays_copies():
    x, first = np.zeros((2, 2)), np.array(0, "int64")
    x[0][1][...][()] = 5
    x[first][:] = 9
    x[first + 1 :][0] = [np.array(6), 7]
    assert x.tolist() == [[0, 5], [6, 7]]


@pytest.mark.parametrize("key", [(True, 2), np.array([2]), np.ones(3, "bool"), (0, 0)], ids=str)
def test_keys_out_of_range(key):
    with pytest.raises(IndexError, match=r"size 2|shape \(2,\)"):
        np.ones(2)[key]
