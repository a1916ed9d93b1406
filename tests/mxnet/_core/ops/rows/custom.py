"""Operators written in Python."""

import mxnet as mx
from tests.mxnet._core.ops.inputs import normal
from tests.mxnet._core.ops.table import Row


class Scaled(mx.operator.CustomOp):
    def __init__(self, factor):
        self.factor = factor

    def forward(self, is_train, req, in_data, out_data, aux):
        self.assign(out_data[0], req[0], mx.nd.broadcast_mul(*in_data) * self.factor)
        self.assign(out_data[1], req[1], in_data[1].asnumpy() + is_train)

    def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
        self.assign(in_grad[0], req[0], out_grad[0] * in_data[1] * self.factor)
        self.assign(in_grad[1], req[1], (out_grad[0] * in_data[0]).sum(axis=0, keepdims=True) + out_grad[1])


@mx.operator.register("scaled")
class ScaledProp(mx.operator.CustomOpProp):
    def __init__(self, factor):
        super().__init__()
        self.factor = float(factor.strip())  # it arrives as text

    def list_arguments(self):
        return ["data", "weight"]

    def list_outputs(self):
        return ["product", "shifted"]

    def infer_shape(self, in_shape):
        row = [1, in_shape[0][1]]
        return [in_shape[0], row], [in_shape[0], row]

    def create_operator(self, ctx, in_shapes, in_dtypes):
        return Scaled(self.factor)


ROWS = [
    Row("Custom", normal(2, 3), normal(1, 3), op_type="scaled", factor=2, dtypes=("float32", "float64"), train=True),
    Row("Custom", normal(2, 3), normal(1, 3), op_type="scaled", factor=0.5),
    Row("Custom", normal(2, 3), normal(2, 3), op_type="scaled", factor=1, error=True, match="weight must have shape"),
    Row("Custom", normal(2, 3), op_type="absent", error=True, match="no operator is registered"),
]
