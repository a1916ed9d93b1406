"""The symbol of a recording computes the same function on other values."""

import numpy as np
import pytest

import mxnet as mx
import regluon
from mxnet import autograd


def symbol_of(function, *values):
    arrays = [mx.nd.array(each) for each in values]
    for array in arrays:
        array.attach_grad()
    with autograd.record():
        return autograd.get_symbol(function(*arrays))


def run(symbol, *values, ctx=None):
    """The output, and the gradient of its sum by each argument."""
    arrays = [mx.nd.array(each, ctx) for each in values]
    executor = symbol.bind(ctx or mx.cpu(), arrays, [mx.nd.zeros_like(each) for each in arrays])
    (output,) = executor.forward(is_train=True)
    executor.backward()
    return [each.asnumpy().tolist() for each in (output, *executor.grad_arrays)]


class SquareAndRound(autograd.Function):
    def forward(self, x):
        self.save_for_backward(x)
        return x * x, x.round()

    def backward(self, square, rounded):
        return 2 * self.saved_tensors[0] * square + rounded


def test_a_function_keeps_its_own_gradient(gpu):
    def function(x):
        square, rounded = SquareAndRound()(2 * x)
        return square + 10 * rounded

    symbol = symbol_of(function, [1.0])
    assert run(symbol, [0.375, 2], ctx=gpu) == [[0.5625 + 10, 16 + 40], [3 + 20, 16 + 20]]
    assert symbol.infer_type(var0="float32")[1] == [np.float32]
    with pytest.raises(mx.MXNetError, match=r"autograd\.Function.*Make the symbol again"):
        run(mx.sym.load_json(symbol.tojson()), [1.0])


def test_each_use_of_a_function_has_its_own_state():
    symbol = symbol_of(lambda x: SquareAndRound()(x)[0], [1.0])
    assert run(symbol(var0=symbol), [2.0]) == [[16], [32]]


@pytest.mark.parametrize("format", ["onnx", "pytorch"])
def test_an_exporter_refuses_a_function(format, tmp_path):
    class Net(mx.gluon.Block):
        def forward(self, x):
            return SquareAndRound()(x)[0] / len(x.shape)  # only an array has a shape, so the block is recorded

    with pytest.raises(mx.MXNetError, match=r"(?s)_CustomFunction.*runs (a )?Python"):
        regluon.export(Net(), mx.nd.ones((2, 2)), tmp_path / "model", to=format)


def test_gradients_of_several_orders(gpu):
    def slope(y, x, head=None):
        return autograd.grad(y, [x], head, create_graph=True)[0]

    first = symbol_of(lambda x, w: slope(x * x * x, x, w) + x, [1.0], [1.0])
    assert run(first, [2, 3], [1, 10], ctx=gpu) == [[14, 273], [13, 181], [12, 27]]
    assert first.eval(var0=mx.nd.array([2]), var1=mx.nd.array([1]))[0].asscalar() == 14
    assert run(symbol_of(lambda x: slope(slope(x * x * x * x, x), x), [1.0]), [2, 3]) == [[48, 108], [48, 72]]


def test_the_gradient_by_a_variable_that_the_head_does_not_read():
    pair = mx.nd.CachedOp(mx.sym.Group([mx.sym.var("a") * 2, mx.sym.var("b") * 3]))
    symbol = symbol_of(lambda a, b: sum(autograd.grad(pair(a, b)[0], [a, b], create_graph=True)), [1.0], [1.0])
    assert symbol.eval(var0=mx.nd.array([5]), var1=mx.nd.array([7]))[0].asscalar() == 2


KEYS = {
    "matrix": ((2, 3), lambda mask, two: mask),
    "all axes": ((2, 3, 4), lambda mask, two: mask),
    "last axes": ((3, 4), lambda mask, two: (..., mask)),
    "after a new axis": ((2, 3), lambda mask, two: (None, mask, slice(1, 3))),
    "with an integer": ((2, 3), lambda mask, two: (mask, -1)),
    "apart from an integer": ((4,), lambda mask, two: (1, slice(None), mask)),
    "with a column": ((3, 4), lambda mask, two: (two, mask)),
    "vector": ((3,), lambda mask, two: (slice(None), mask)),
}


@pytest.mark.parametrize("share", [0, 0.6])
@pytest.mark.parametrize("name", KEYS)
def test_masks_select_by_the_new_values(name, share):
    shape, key = KEYS[name]
    random, column = np.random.RandomState(0), np.array([[1], [0]])
    x, mask = random.rand(2, 3, 4).astype("float32"), random.rand(*shape) < share
    symbol = symbol_of(lambda x: x[key(mx.nd.ones(shape).astype("bool"), column)], np.zeros_like(x))
    # The mask and the column are variables in the order of the key, and then come its integers.
    parts = key(mask, column) if isinstance(key(mask, column), tuple) else (mask,)
    indices = [each for each in parts if isinstance(each, np.ndarray)] + [each for each in parts if type(each) is int]
    with mx.np_shape(name != "matrix"):
        arrays = [mx.nd.array(each, dtype=np.asarray(each).dtype) for each in (x, *indices)]
        (output,) = symbol.eval(**{f"var{at}": each for at, each in enumerate(arrays)})
    np.testing.assert_array_equal(output.asnumpy(), x[key(mask, column)], strict=True)
