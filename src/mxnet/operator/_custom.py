"""``CustomOp``, its description, and their registration."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np

from mxnet._core.imperative.sparse_array import wrap
from mxnet._core.ops.custom import REGISTERED
from mxnet.context import Context
from mxnet.ndarray import NDArray
from mxnet.ndarray.ndarray import _numpy_class
from mxnet.util import is_np_array

Prop = TypeVar("Prop", bound="type[CustomOpProp]")
Described = tuple[Sequence[Any], ...]  # for the arguments, the outputs and the auxiliary states


class CustomOp:
    """The computation. Both passes run unrecorded, and write their results with ``assign``.

    Examples
    --------
    >>> class Triple(mx.operator.CustomOp):
    ...     def forward(self, is_train, req, in_data, out_data, aux):
    ...         self.assign(out_data[0], req[0], 3 * in_data[0])
    ...     def backward(self, req, out_grad, in_data, out_data, in_grad, aux):
    ...         self.assign(in_grad[0], req[0], 3 * out_grad[0])
    >>> @mx.operator.register("triple")
    ... class TripleProp(mx.operator.CustomOpProp):
    ...     def create_operator(self, ctx, in_shapes, in_dtypes):
    ...         return Triple()
    >>> mx.nd.Custom(mx.nd.array([1, 2]), op_type="triple").asnumpy().tolist()
    [3.0, 6.0]
    """

    def forward(
        self, is_train: bool, req: list[str], in_data: list[NDArray], out_data: list[NDArray], aux: list[NDArray]
    ) -> None:
        """Fill ``out_data``, which starts as zeros.

        Parameters
        ----------
        is_train
            Whether the pass is in training mode.
        req
            For each output, what to pass to ``assign``.
        in_data, out_data, aux
            Lists of NDArrays, in the order of the CustomOpProp's arguments, outputs and auxiliary states.
        """

    def backward(
        self,
        req: list[str],
        out_grad: list[NDArray],
        in_data: list[NDArray],
        out_data: list[NDArray],
        in_grad: list[NDArray],
        aux: list[NDArray],
    ) -> None:
        """Fill ``in_grad``, which starts as zeros.

        Parameters
        ----------
        req
            For each input, what to pass to ``assign``.
        out_grad, in_grad
            Lists of NDArrays: the gradient of each output, and of each input.
        in_data, out_data, aux
            The arrays of the forward pass.
        """

    def assign(self, dst: NDArray, req: str, src: Any) -> None:
        """Store a result as it was requested.

        Parameters
        ----------
        dst
            The NDArray to write into.
        req
            'null' does nothing, 'add' adds to ``dst``, and any other overwrites it.
        src
            The result.
        """
        if req != "null":
            dst[:] = dst + src if req == "add" else src


class CustomOpProp:
    """Describes an operator's inputs and outputs, and makes it. By default there is one of each, alike.

    ``need_top_grad=False`` marks a loss, whose ``backward`` does not read ``out_grad``.
    """

    def __init__(self, need_top_grad: bool = True) -> None:
        self.need_top_grad_ = need_top_grad

    def list_arguments(self) -> list[str]:
        """The inputs' names, in the order of ``in_data``."""
        return ["data"]

    def list_outputs(self) -> list[str]:
        """The outputs' names, in the order of ``out_data``."""
        return ["output"]

    def list_auxiliary_states(self) -> list[str]:
        """The names of the arrays in ``aux``, which keep state and get no gradient."""
        return []

    def infer_shape(self, in_shape: list[list[int]]) -> Described:
        """Three lists of shapes: of the arguments, the outputs and the auxiliary states.

        ``in_shape`` has the arguments' shapes as far as they are known. By default each output has the first one.
        """
        return in_shape, [in_shape[0]] * len(self.list_outputs()), []

    def infer_type(self, in_type: list[Any]) -> Described:
        """Three lists of types, as in ``infer_shape``. ``in_type`` has None for an unknown argument."""
        first = in_type[0] if in_type else np.float32
        arguments = [first if each is None else each for each in in_type]
        return arguments, [first] * len(self.list_outputs()), [first] * len(self.list_auxiliary_states())

    def infer_storage_type(self, in_stype: list[str]) -> Described:
        """Three lists of storage types, as in ``infer_shape``. ``in_stype`` has those of the given arguments.

        ``forward`` gets its arguments and outputs stored as the answer says. By default all are dense.
        """
        groups = in_stype, self.list_outputs(), self.list_auxiliary_states()
        return tuple(["default"] * len(group) for group in groups)

    def infer_storage_type_backward(
        self,
        ograd_stype: list[str],
        in_stype: list[str],
        out_stype: list[str],
        igrad_stype: list[str],
        aux_stype: list[str],
    ) -> Described:
        """Five lists of storage types, in the order of the parameters. By default all are dense.

        ``backward`` gets ``out_grad`` stored as the first says, and ``in_grad`` as the fourth says.

        Parameters
        ----------
        ograd_stype
            How the outputs' gradients have come.
        in_stype, out_stype, aux_stype
            How the arrays of the forward pass are stored.
        igrad_stype
            A proposal for the arguments' gradients: each like its argument.
        """
        stypes = ograd_stype, in_stype, out_stype, igrad_stype, aux_stype
        return tuple(["default"] * len(group) for group in stypes)

    def declare_backward_dependency(self, out_grad: list[int], in_data: list[int], out_data: list[int]) -> list[int]:
        """A hint for saving memory. ``backward`` gets every array, whatever it says.

        Parameters
        ----------
        out_grad, in_data, out_data
            Lists of numbers that stand for these arrays. The result lists those that are needed.
        """
        return [*(out_grad if self.need_top_grad_ else ()), *in_data, *out_data]

    def create_operator(self, ctx: Context, in_shapes: list[list[int]], in_dtypes: list[Any]) -> CustomOp:
        """Return the CustomOp that computes. Every subclass defines this.

        Parameters
        ----------
        ctx
            The Context it will run on.
        in_shapes, in_dtypes
            Each input's shape and type.
        """
        return CustomOp()


def _array_maker() -> Callable[..., Any]:
    return functools.partial(wrap, _numpy_class() if is_np_array() else NDArray)


def register(reg_name: str) -> Callable[[Prop], Prop]:
    """A class decorator that makes a CustomOpProp available as ``op_type=reg_name``."""

    def decorate(prop_class: Prop) -> Prop:
        REGISTERED[reg_name] = prop_class, _array_maker
        return prop_class

    return decorate
