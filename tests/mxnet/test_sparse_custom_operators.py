"""Custom operators with sparse arrays, beyond what the recorded programs show."""

import pytest

import mxnet as mx

VALUES = [[0, 3], [0, 0]]


class Remember(mx.operator.CustomOp):
    """Doubles its input, and keeps it in its state."""

    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], in_data[0] * 2)
        self.assign(aux[0], "write", in_data[0])

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], out_grad[0] * 2)


def remember(**methods):
    class Prop(mx.operator.CustomOpProp):
        def list_auxiliary_states(self):
            return ["last"]

        def infer_shape(self, in_shape):
            return in_shape, in_shape, in_shape

        def create_operator(self, ctx, in_shapes, in_dtypes):
            return Remember()

    mx.operator.register("remember")(type("Prop", (Prop,), methods))
    return mx.sym.Custom(mx.sym.var("x"), op_type="remember")


def run(net, stype, state_stype="default"):
    x, grad, state = mx.nd.array(VALUES).tostype(stype), mx.nd.zeros((2, 2)), mx.nd.zeros((2, 2)).tostype(state_stype)
    executor = net.bind(mx.cpu(), [x], [grad], aux_states=[state])
    (output,) = executor.forward(is_train=True)
    executor.backward(mx.nd.ones((2, 2)))
    values = [each.asnumpy().tolist() for each in (output, state, grad)]
    assert values == [[[0, 6], [0, 0]], VALUES, [[2, 2], [2, 2]]]
    return output.stype


def test_an_operator_that_knows_no_storage_types_gets_dense_arrays():
    with pytest.warns(UserWarning, match="Storage type fallback"):
        assert run(remember(), "csr") == "default"


def test_a_sparse_state_is_written():
    assert run(remember(infer_storage_type=lambda self, given: (given, given, given)), "csr", "csr") == "csr"


def test_a_sparse_result_of_dense_arguments():
    net = remember(infer_storage_type=lambda self, given: (given, ["row_sparse"], given))
    assert run(net, "default") == "row_sparse"


@pytest.mark.parametrize(("outputs", "message"), [(["coo"], "'row_sparse' or 'csr'"), ([], r"lists of \(1, 1, 1\)")])
def test_a_wrong_answer(outputs, message):
    with pytest.raises(mx.MXNetError, match=f"infer_storage_type must give.*{message}"):
        run(remember(infer_storage_type=lambda self, given: (given, outputs, ["default"])), "csr")
