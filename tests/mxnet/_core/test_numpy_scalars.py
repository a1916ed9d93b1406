"""What ``asnumpy()`` gives converts to a number if it has one element, and is an ordinary array."""

import math
import pickle

import numpy as np
import pytest

import mxnet as mx

pytestmark = pytest.mark.filterwarnings("ignore:Conversion of an array:DeprecationWarning")


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int32", "uint8"])
def test_one_element_converts(dtype):
    rows = mx.nd.array([[4], [9]], dtype=dtype).asnumpy()
    assert [(float(row), int(row), math.sqrt(row)) for row in rows] == [(4, 4, 2), (9, 9, 3)]
    stored = np.zeros(1)
    stored[0] = rows[1]
    assert stored[0] == 9
    with pytest.raises(TypeError):
        float(rows)


def test_the_array_is_an_ordinary_one():
    loss, plain = mx.nd.ones(3).sum().asnumpy(), np.array([3], "float32")
    assert float(loss) == 3
    assert (type(loss), repr(loss), pickle.dumps(loss)) == (np.ndarray, repr(plain), pickle.dumps(plain))
    with pytest.raises(TypeError, match="immutable"):
        np.ndarray.anything = 1


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.4.0", reason="older versions convert every array")
def test_other_arrays_are_refused_with_the_remedy():
    with pytest.raises(TypeError) as caught:
        float(np.ones(1))
    assert "regluon run" in caught.value.__notes__[0]
