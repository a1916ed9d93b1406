"""``NumpyOp`` and ``NDArrayOp``, against mathematics: MXNet 1.9.1 crashes when it binds them."""

import numpy as np
import pytest

import mxnet as mx
from mxnet._core.ops.custom import REGISTERED
from regluon.migration.check import check

BASES = {mx.operator.NumpyOp: np.ndarray, mx.operator.NDArrayOp: mx.nd.NDArray}


def product(base, factor):
    class Product(base):
        def list_arguments(self):
            return ["left", "right"]

        def list_outputs(self):
            return ["scaled", "total"]

        def infer_shape(self, in_shape):
            return [in_shape[0]] * 2, [in_shape[0], (1,)]

        def forward(self, in_data, out_data):
            assert all(isinstance(each, BASES[base]) for each in in_data + out_data)
            out_data[0][:] = factor * in_data[0] * in_data[1]
            out_data[1][:] = in_data[0].sum()

        def backward(self, out_grad, in_data, out_data, in_grad):
            in_grad[0][:] = factor * out_grad[0] * in_data[1] + out_grad[1]
            in_grad[1][:] = out_grad[0] * out_data[0] / in_data[1]

    return Product()


@pytest.mark.parametrize("base", BASES)
def test_both_passes_of_two_instances(base, gpu):
    x = mx.sym.var("x")
    graph = product(base, 2)(product(base, 3)(x, name="inner")[0], x)
    executor = graph.simple_bind(gpu, grad_req="add", x=(2,))
    x, w = np.array([1.0, 2]), np.array([3.0, 5])
    for _ in range(2):
        scaled, total = executor.forward(is_train=True, x=x, inner_right=w)
        executor.backward([mx.nd.ones(2, gpu), mx.nd.array([10], gpu)])
    np.testing.assert_allclose([*scaled.asnumpy(), total.asscalar()], [*(6 * w * x**2), 3 * w @ x])
    np.testing.assert_allclose(executor.grad_dict["x"].asnumpy(), 2 * (12 * w * x + 30 * w))
    np.testing.assert_allclose(executor.grad_dict["inner_right"].asnumpy(), 2 * (6 * x**2 + 30 * x))


class SquaredError(mx.operator.NumpyOp):
    def __init__(self):
        super().__init__(need_top_grad=False)

    def list_arguments(self):
        return ["data", "label"]

    def infer_shape(self, in_shape):
        return [in_shape[0], (in_shape[0][0],)], [in_shape[0]]

    def backward(self, out_grad, in_data, out_data, in_grad):
        assert out_grad == []
        in_grad[0][:] = out_data[0] - in_data[1][:, None]


def line():
    return SquaredError()(data=mx.sym.FullyConnected(mx.sym.var("data"), num_hidden=1, no_bias=True), name="softmax")


def test_a_module_trains_with_a_loss():
    data, targets, module = np.random.rand(4, 3), np.random.rand(4), mx.mod.Module(line())
    options = {"optimizer_params": {"learning_rate": 0.5}, "initializer": mx.init.Zero()}
    module.fit(mx.io.NDArrayIter(data, targets, 4), eval_metric="mse", num_epoch=1, **options)
    (weight,) = module.get_params()[0].values()
    np.testing.assert_allclose(weight.asnumpy()[0], 0.5 * targets @ data / 4, rtol=1e-5)


def test_a_saved_graph_says_why_another_process_cannot_run_it(tmp_path):
    graph = line()
    graph.save(tmp_path / "line-symbol.json")
    del REGISTERED[graph.attr("op_type")]
    inputs = dict.fromkeys(graph.list_arguments(), mx.nd.ones((1, 1)))
    with pytest.raises(mx.MXNetError, match=r"NumpyOp.*'softmax'.*Make the symbol again"):
        mx.sym.load(tmp_path / "line-symbol.json").eval(**inputs)
    assert [each.kind.name for finding in check(tmp_path).findings for each in finding.occurrences] == [
        "missing-operator"
    ]
