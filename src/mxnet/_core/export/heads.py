"""Takes the loss heads off a training graph, and keeps what they predict."""

from __future__ import annotations

from collections.abc import Sequence

from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry.attributes import to_text
from mxnet._core.registry.operators import OPERATORS

_PASS_DATA_ON = frozenset(
    {"LinearRegressionOutput", "MAERegressionOutput", "SVMOutput", "MakeLoss", "make_loss", "IdentityAttachKLSparseReg"}
)
LOSS_HEADS = _PASS_DATA_ON | {"SoftmaxOutput", "LogisticRegressionOutput"}


def derived(origin: Node, operator: str, inputs: Sequence[Value], **attrs: object) -> Value:
    """A node that does some of the work of ``origin``, in its place in the running order."""
    text = {name: to_text(value) for name, value in attrs.items()}
    node = Node(OPERATORS[operator], origin.name, text, inputs, origin.layer)
    node.serial = origin.serial
    return Value(node)


def prediction_of(head: Node, data: Value, rank: int | None) -> Value:
    """What a loss head gives for ``data``, without its label."""
    if head.op_name in _PASS_DATA_ON:
        return data
    if head.op_name == "LogisticRegressionOutput":
        return derived(head, "sigmoid", [data])
    if head.attrs.multi_output or (rank == 2 and not head.attrs.preserve_shape):
        return derived(head, "softmax", [data], axis=1)
    if head.attrs.preserve_shape:
        return derived(head, "softmax", [data], axis=-1)
    by_sample = derived(head, "softmax", [derived(head, "Flatten", [data])], axis=1)
    return derived(head, "reshape_like", [by_sample, data])
