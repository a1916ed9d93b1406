"""The interface for Python operators that came before ``CustomOp``. Its symbols are ``Custom`` nodes."""

from __future__ import annotations

import functools
import secrets
from collections.abc import Sequence
from typing import Any, ClassVar

from mxnet import symbol
from mxnet._core.imperative.sparse_array import wrap
from mxnet._core.ops.custom import INSTANCE_PREFIX, REGISTERED
from mxnet._core.registry.operators import OPERATORS
from mxnet.context import Context
from mxnet.ndarray import NDArray
from mxnet.operator._custom import CustomOp, CustomOpProp, Described
from mxnet.symbol.register import symbol_function


class PythonOp:
    """An operator that describes and computes itself. Subclass ``NumpyOp`` or ``NDArrayOp``, and call an instance.

    Its graph runs only in the process that made the instance. ``CustomOp`` has no such limit.
    ``need_top_grad=False`` marks a loss, whose ``backward`` gets an empty ``out_grad``.
    """

    def __init__(self, need_top_grad: bool = True) -> None:
        self.need_top_grad_ = need_top_grad

    def __call__(self, *args: Any, **kwargs: Any) -> symbol.Symbol:
        return self.get_symbol(*args, **kwargs)

    def get_symbol(self, *args: Any, **kwargs: Any) -> symbol.Symbol:
        """A node that runs this instance.

        ``*args`` are the input symbols. ``**kwargs`` takes them by the names in ``list_arguments``, and ``name``.
        Inputs that are left out become variables.
        """
        raise NotImplementedError(f"{type(self).__name__} must derive from NumpyOp or NDArrayOp to make a symbol.")

    def list_arguments(self) -> list[str]:
        """The inputs' names, in the order of ``in_data``."""
        return ["data"]

    def list_outputs(self) -> list[str]:
        """The outputs' names, in the order of ``out_data``."""
        return ["output"]

    def need_top_grad(self) -> bool:
        """Whether ``backward`` reads the gradients of the outputs."""
        return self.need_top_grad_

    def infer_shape(self, in_shape: list[list[int]]) -> Described:
        """Two lists of shapes: of the arguments, and of the outputs.

        ``in_shape`` has the arguments' shapes as far as they are known. By default the one output has the first.
        """
        return in_shape, [in_shape[0]]

    def forward(self, in_data: list[Any], out_data: list[Any]) -> None:
        """Fill the arrays of ``out_data`` from those of ``in_data``. By default the first input is copied."""
        out_data[0][:] = in_data[0]

    def backward(self, out_grad: list[Any], in_data: list[Any], out_data: list[Any], in_grad: list[Any]) -> None:
        """Fill ``in_grad``, which starts as zeros. By default the first input gets ones.

        Parameters
        ----------
        out_grad, in_grad
            Lists of arrays: the gradient of each output, and of each input.
        in_data, out_data
            The arrays of the forward pass.
        """
        in_grad[0][:] = 1


class NumpyOp(PythonOp):
    """A ``PythonOp`` whose passes get NumPy arrays. ``need_top_grad=False`` marks a loss.

    Examples
    --------
    >>> class Sort(mx.operator.NumpyOp):
    ...     def forward(self, in_data, out_data):
    ...         out_data[0][:] = np.sort(in_data[0])
    >>> Sort()(mx.sym.var("x")).eval(x=mx.nd.array([2, 1]))[0].asnumpy().tolist()
    [1.0, 2.0]
    """

    def get_symbol(self, *args: Any, **kwargs: Any) -> symbol.Symbol:
        return _node(_OnNumpy(self), args, kwargs)


class NDArrayOp(PythonOp):
    """A ``PythonOp`` whose passes get NDArrays, on the graph's context. ``need_top_grad=False`` marks a loss."""

    def get_symbol(self, *args: Any, **kwargs: Any) -> symbol.Symbol:
        return _node(_Adapter(self), args, kwargs)

    def declare_backward_dependency(self, out_grad: list[int], in_data: list[int], out_data: list[int]) -> list[int]:
        """A hint for saving memory. ``backward`` gets every array, whatever it says.

        Parameters
        ----------
        out_grad, in_data, out_data
            Lists of numbers that stand for these arrays. The result lists those that are needed.
        """
        return CustomOpProp(self.need_top_grad()).declare_backward_dependency(out_grad, in_data, out_data)


class _Adapter(CustomOpProp, CustomOp):
    """A PythonOp as both halves of a ``Custom`` operator."""

    name_hint: ClassVar[str] = "_ndarray"

    def __init__(self, operator: PythonOp) -> None:
        super().__init__(operator.need_top_grad())
        self.operator = operator

    def list_arguments(self) -> list[str]:
        return self.operator.list_arguments()

    def list_outputs(self) -> list[str]:
        return self.operator.list_outputs()

    def infer_shape(self, in_shape: list[list[int]]) -> Described:
        return self.operator.infer_shape(in_shape)

    def create_operator(self, ctx: Context, in_shapes: list[list[int]], in_dtypes: list[Any]) -> CustomOp:
        return self

    def operands(self, arrays: Sequence[NDArray]) -> list[Any]:
        return list(arrays)

    def store(self, targets: Sequence[NDArray], results: Sequence[Any]) -> None:
        for target, result in zip(targets, results, strict=True):
            if result is not target:
                target[:] = result

    def forward(
        self, is_train: bool, req: list[str], in_data: list[NDArray], out_data: list[NDArray], aux: list[NDArray]
    ) -> None:
        results = self.operands(out_data)
        self.operator.forward(in_data=self.operands(in_data), out_data=results)
        self.store(out_data, results)

    def backward(
        self,
        req: list[str],
        out_grad: list[NDArray],
        in_data: list[NDArray],
        out_data: list[NDArray],
        in_grad: list[NDArray],
        aux: list[NDArray],
    ) -> None:
        results = self.operands(in_grad)
        self.operator.backward(
            out_grad=self.operands(out_grad if self.need_top_grad_ else []),
            in_data=self.operands(in_data),
            out_data=self.operands(out_data),
            in_grad=results,
        )
        self.store(in_grad, results)


class _OnNumpy(_Adapter):
    name_hint = "_native"

    def operands(self, arrays: Sequence[NDArray]) -> list[Any]:
        return [each.asnumpy() for each in arrays]


def _node(adapter: _Adapter, args: Sequence[Any], kwargs: dict[str, Any]) -> symbol.Symbol:
    # Random, so that a saved graph never finds another process's instance, which may have other settings.
    op_type = f"{INSTANCE_PREFIX}{type(adapter.operator).__name__}:{secrets.token_hex(8)}"
    REGISTERED[op_type] = lambda: adapter, lambda: functools.partial(wrap, NDArray)
    custom = symbol_function(symbol.Symbol, adapter.name_hint, OPERATORS["Custom"])
    return custom(*args, **kwargs, op_type=op_type)
