"""The multivariate normal draw in a graph. MXNet's files hold it as the custom operator ``mvn_fallback``."""

from __future__ import annotations

from typing import Any

from mxnet import operator
from mxnet._core.ops.numpy.random import multivariate_shape
from mxnet._core.registry.operators import OPERATORS
from mxnet.numpy._dispatch import Tensor, call


def node(mean: Tensor, cov: Tensor, size: Any, tol: float | None) -> Tensor:
    return call("Custom", mean, cov, op_type="mvn_fallback", size=str(size), **({} if tol is None else {"tol": tol}))


class _Draw(operator.CustomOp):
    def __init__(self, attrs: dict[str, Any]) -> None:
        self._attrs = attrs

    def forward(self, is_train: bool, req: Any, in_data: Any, out_data: Any, aux: Any) -> None:
        draws = call("_multivariate_normal", *(each.as_np_ndarray() for each in in_data), **self._attrs)
        self.assign(out_data[0].as_np_ndarray(), req[0], draws)

    def backward(self, req: Any, out_grad: Any, in_data: Any, out_data: Any, in_grad: Any, aux: Any) -> None:
        for grad, request in zip(in_grad, req, strict=True):
            self.assign(grad, request, 0)


@operator.register("mvn_fallback")
class _Properties(operator.CustomOpProp):
    def __init__(self, **attrs: str) -> None:
        super().__init__(need_top_grad=False)
        self._attrs = vars(OPERATORS["_multivariate_normal"].parse(attrs))

    def list_arguments(self) -> list[str]:
        return ["mean", "cov"]

    def infer_shape(self, in_shape: Any) -> Any:
        return in_shape, [multivariate_shape(self._attrs["size"], *map(tuple, in_shape))], []

    def create_operator(self, ctx: Any, in_shapes: Any, in_dtypes: Any) -> _Draw:
        return _Draw(self._attrs)
