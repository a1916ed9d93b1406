"""The gradients that a backward pass starts from."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from mxnet._core.errors import MXNetError, warn
from mxnet._core.imperative.array import Array, in_graph
from mxnet._core.kernels.sparse import linking
from mxnet._core.kernels.sparse.formats import DENSE
from mxnet._core.ops.custom import needs_head_gradient
from mxnet._core.registry.integer_gradients import proxy_of

# Loss layers start a gradient of their own, and the gradient of a step function is zero.
_IGNORE_HEAD_GRADIENT = frozenset({
    "SoftmaxOutput", "LinearRegressionOutput", "LogisticRegressionOutput", "MAERegressionOutput", "SVMOutput",
    "MakeLoss", "make_loss", "floor", "ceil", "trunc", "fix", "round", "rint", "sign",
})  # fmt: skip


def _is_ignored_by(head: Array) -> bool:
    assert head._entry is not None
    node, index = head._entry
    if hasattr(node.call, "outputs"):  # a compiled graph
        source = node.call.outputs[index].node
        operator, attrs = source.op, source.attrs
    else:
        operator, attrs = getattr(node.call, "operator", None), getattr(node.call, "attrs", None)
    if operator is not None and operator.name == "Custom":
        return not needs_head_gradient(attrs)
    return operator is not None and operator.name in _IGNORE_HEAD_GRADIENT and not getattr(attrs, "out_grad", False)


def _fits(given: Tensor, output: Tensor) -> bool:
    """Whether each element has one clear place: the shapes differ only in axes of length 1, or one is flat."""
    first, second = given.squeeze(), output.squeeze()
    return first.shape == second.shape or (first.numel() == second.numel() and 1 in (first.ndim, second.ndim))


def head_gradients(
    heads: Sequence[Array], head_grads: Sequence[Array | None], create_graph: bool
) -> tuple[list[Tensor], list[Tensor]]:
    """The heads that have a gradient, as tensors, and the gradient of each."""
    outputs, grads = [], []
    for head, given in zip(heads, head_grads, strict=True):
        is_sparse = head._stype is not DENSE
        output = head._linked.link if is_sparse else proxy_of(head._g)
        if given is not None and given._stype is not DENSE:
            stored = given._stored
            if output.requires_grad and is_sparse and stored.shape == output.shape and not create_graph:
                outputs.append(output)
                grads.append(linking.as_gradient(stored.to(output.device, output.dtype), linking.accepted_by(output)))
                continue
            given = given._dense()
        if given is not None and given._t.shape != output.shape and not _fits(given._t, output):
            expected, got = tuple(output.shape), tuple(given._t.shape)
            if output.requires_grad and not _is_ignored_by(head):
                raise MXNetError(f"A head gradient must have its head's shape {expected}, got {got}.")
            warn(f"An output of shape {expected} takes no head gradient, so the one of shape {got} is ignored.")
            given = None
        if output.requires_grad:
            outputs.append(output)
            if given is None:
                grads.append(output.new_ones(()).expand_as(output) if is_sparse else torch.ones_like(output))
            else:
                grad = given._g if create_graph and in_graph(given) else given._t.data
                if grad.dtype is not output.dtype or grad.device != output.device or grad.shape != output.shape:
                    grad = grad.to(output.device, output.dtype).reshape(output.shape)
                grads.append(grad)
    return outputs, grads
