"""Empty arrays, unusual types and bad arguments of the layout and indexing operators, against NumPy."""

import numpy as np
import pytest

import mxnet as mx
from mxnet import nd

EMPTY = np.zeros((0, 3), "float32")


@pytest.mark.parametrize(
    ("ours", "numpys"),
    [
        (lambda x: x.reshape(-1, 3), lambda x: x.reshape(-1, 3)),
        (lambda x: x.flatten(), lambda x: x),
        (lambda x: x.T, lambda x: x.T),
        (lambda x: x.tile((2, 2)), lambda x: np.tile(x, (2, 2))),
        (lambda x: x.repeat(2, 1), lambda x: x.repeat(2, 1)),
        (lambda x: x.split(3)[0], lambda x: x[:, :1]),
        (lambda x: x.slice_axis(0, 0, None), lambda x: x),
        (lambda x: x[:, ::-1], lambda x: x[:, ::-1]),
        (lambda x: nd.concat(x, nd.ones((2, 3)), dim=0), lambda x: np.ones((2, 3), "float32")),
        (lambda x: nd.stack(x, x), lambda x: np.stack([x, x])),
        (lambda x: nd.ones((2, 3))[[]], lambda x: x),
        (lambda x: nd.ones((2, 3)).take(x[:, 0]), lambda x: x),
        (lambda x: x.pick(x[:, 0]), lambda x: x[:, 0]),
        (lambda x: x[:, 0].one_hot(3), lambda x: x),
    ],
)
def test_empty_arrays(ours, numpys):
    np.testing.assert_array_equal(ours(nd.array(EMPTY)).asnumpy(), numpys(EMPTY), strict=True)


@pytest.mark.parametrize("dtype", ["float16", "float64", "uint8", "int8", "int64", "bool"])
def test_moving_elements_keeps_type_and_values(dtype):
    values = (np.arange(6) % 3).reshape(1, 1, 2, 3).astype(dtype)
    x, widths = nd.array(values, dtype=dtype), [(0, 0), (0, 0), (1, 0), (0, 1)]
    pairs = [
        (x.flip(3), values[..., ::-1]),
        (x.take(nd.array([2, 0]), axis=3), values[..., [2, 0]]),
        (nd.where(x, x, x.ones_like()), np.where(values, values, np.ones_like(values))),
        (x.pad("constant", np.ravel(widths), 1), np.pad(values, widths, constant_values=1)),
        (x[0, 0, 1].diag(), np.diag(values[0, 0, 1])),
    ]
    for ours, expected in pairs:
        np.testing.assert_array_equal(ours.asnumpy(), expected, strict=True)


def test_large_integers_stay_exact():
    large = 2**60 + 1
    x = nd.full(2, large, dtype="int64")
    x[1] = np.int64(large + 2)
    assert x.asnumpy().tolist() == [large, large + 2]


def test_indices_that_are_not_finite_are_clipped_to_the_table():
    taken = nd.take(nd.array([5, 6]), nd.array([np.nan, np.inf, -np.inf, 1e30]))
    assert taken.asnumpy().tolist() == [5, 6, 5, 6]


def test_a_range_that_nothing_settles_is_refused():
    with pytest.raises(mx.MXNetError, match="incomplete"):
        nd.CachedOp(mx.sym.Group([mx.sym.arange(2, infer_range=True), mx.sym.var("x")]))(nd.ones(1))
