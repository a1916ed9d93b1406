"""Stands in for an operator that a file names and we lack, so that the rest of its graph can be used."""

from __future__ import annotations

from collections.abc import Iterable

from torch import Tensor

from mxnet._core.errors import NotBuiltError
from mxnet._core.graph.ir import Node
from mxnet._core.ops.custom import INSTANCE_PREFIX
from mxnet._core.registry.operators import Operator, numbered
from mxnet._core.registry.rules import no_rule

_ADVICE = "Cut the graph before that node with get_internals() to use the rest."
_OF_ONE_PROCESS = ("_Native", "_NDArray", "_CustomFunction")


def _unavailable(*data: Tensor, **attrs: str) -> Tensor:
    raise NotBuiltError("This operator", _ADVICE)


def stand_in(name: str, inputs: int, outputs: int) -> Operator:
    names = [f"arg{index}" for index in range(inputs)]
    return Operator(
        name,
        _unavailable,
        shape=no_rule,
        dtype=no_rule,
        inputs=lambda attrs: names,
        outputs=("output",) if outputs == 1 else numbered(outputs),
    )


def is_missing(node: Node) -> bool:
    return node.op is not None and node.op.function is _unavailable


def needs_its_process(node: Node) -> bool:
    """Whether the node calls a Python object that only the process which saved the graph had."""
    return node.op_name in _OF_ONE_PROCESS or node.text.get("op_type", "").startswith(INSTANCE_PREFIX)


def require_built(nodes: Iterable[Node]) -> None:
    if node := next(filter(is_missing, nodes), None):
        if needs_its_process(node):
            raise NotBuiltError(
                f"Loading a NumpyOp, an NDArrayOp or an autograd.Function (node {node.name!r})",
                "A saved graph does not hold its Python object. Make the symbol again in code, and load only the "
                f"parameters. {_ADVICE}",
            )
        if node.op_name == "Custom":
            what = f"The Python operator {node.text.get('op_type')!r} (node {node.name!r})"
            raise NotBuiltError(what, f"Import the module that registers it before loading the graph. {_ADVICE}")
        raise NotBuiltError(f"The operator {node.op_name} (node {node.name!r})", _ADVICE)
