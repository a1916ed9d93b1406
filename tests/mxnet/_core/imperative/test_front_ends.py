"""The call path serves any array class."""

import pytest
import torch

import mxnet as mx
from mxnet._core.imperative import backward, eager, indexing
from mxnet._core.imperative.array import Array, from_values, mark_variable
from mxnet._core.registry.operators import OPERATORS


class Bare(Array):
    """A front end with no interface of its own."""


class Diagonal(mx.nd.NDArray):
    """A storage type that no operator has a kernel for."""

    _stype = "diagonal"

    def _dense(self):
        return mx.nd.NDArray._wrap(torch.diag(self._t), self._ctx)


def test_another_class_is_computed_on_indexed_and_differentiated():
    x, gradient = (from_values(Bare, each, None, "float32") for each in ([1, 2, 3], [0, 0, 0]))
    mark_variable(x, gradient, "write")
    with mx.autograd.record():
        y = indexing.get_item(eager.invoke(Bare, eager.prepare(OPERATORS["square"], {}), [x]), 2)
    backward.backward([y], [None], retain=False, training=True)
    assert (type(y), y._t.shape, y._t.item(), gradient._t.tolist()) == (Bare, (), 9, [0, 0, 6])
    assert indexing.get_item(x, 0)._t.shape == ()


@pytest.mark.parametrize("call", [lambda x: x + x, lambda x: x * 2.0, lambda x: mx.nd.elemwise_add(x, x)])
def test_another_storage_type_is_made_dense_with_a_warning(call):
    with pytest.warns(UserWarning, match=r"Storage type fallback.*\[diagonal"):
        y = call(from_values(Diagonal, [1, 2], None, "float32"))
    assert y.asnumpy().tolist() == [[2, 0], [0, 4]]
