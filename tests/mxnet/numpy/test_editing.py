"""``delete``, ``insert`` and ``pad`` put every element where NumPy does."""

import itertools

import numpy
import pytest

import mxnet as mx


@pytest.mark.parametrize("mode", ["edge", "reflect", "symmetric", "wrap"])
def test_borders_wider_than_the_data(mode):
    for size, width in itertools.product((1, 2, 5), (1, 4, 13)):
        data = numpy.arange(size, dtype="float32")
        found = mx.np.pad(mx.np.array(data), ((width, width),), mode)
        assert found.tolist() == numpy.pad(data, width, mode).tolist()


def test_places_in_any_order():
    random, data = numpy.random.RandomState(0), numpy.arange(5, dtype="float32")
    spans = [slice(None, None, -2), slice(3, 1), slice(-9, 9, 2), slice(1, 2)]
    for where in [*spans, *(random.randint(-5, 5, count) for count in (1, 2, 3, 7, 7))]:
        given = where if isinstance(where, slice) else mx.np.array(where, dtype="int64")
        values = 10 + numpy.arange(len(data[where]), dtype="float32")
        assert mx.np.delete(mx.np.array(data), given).tolist() == numpy.delete(data, where).tolist()
        found = mx.np.insert(mx.np.array(data), given, mx.np.array(values))
        assert found.tolist() == numpy.insert(data, where, values).tolist()
