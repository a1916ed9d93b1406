"""The call path serves any array class."""

import pytest

import mxnet as mx
from mxnet._core.imperative import backward, eager, indexing
from mxnet._core.imperative.array import Array, from_values, mark_variable
from mxnet._core.registry.operators import OPERATORS


class Bare(Array):
    """A front end with no interface of its own."""


def test_another_class_is_computed_on_indexed_and_differentiated():
    x, gradient = (from_values(Bare, each, None, "float32") for each in ([1, 2, 3], [0, 0, 0]))
    mark_variable(x, gradient, "write")
    with mx.autograd.record():
        y = indexing.get_item(eager.invoke(Bare, eager.prepare(OPERATORS["square"], {}), [x]), 2)
    backward.backward([y], [None], retain=False, training=True)
    assert (type(y), y._t.shape, y._t.item(), gradient._t.tolist()) == (Bare, (), 9, [0, 0, 6])
    assert indexing.get_item(x, 0)._t.shape == ()


@pytest.mark.parametrize("stype", ["csr", "row_sparse"])
def test_an_input_that_no_kernel_takes_is_made_dense_with_a_warning(stype):
    with pytest.warns(UserWarning, match=rf"Storage type fallback.*\[{stype}"):
        y = mx.nd.flip(mx.nd.array([[0, 0], [1, 2]]).tostype(stype), axis=0)
    assert (y.stype, y.asnumpy().tolist()) == ("default", [[1, 2], [0, 0]])
