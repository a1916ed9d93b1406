"""The table that ``Block.summary`` prints."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from mxnet.gluon.block.arguments import leaves
from mxnet.gluon.block.protocols import BlockLike
from mxnet.gluon.block.tree import walk
from mxnet.gluon.parameter import Parameter
from mxnet.ndarray import NDArray
from mxnet.symbol import Symbol

_WIDTH = 80


def summarize(root: BlockLike, inputs: Sequence[Any]) -> str:
    from mxnet.gluon.nn import HybridSequential, Sequential  # nn is built on this package

    rows = [_row("Input", _shapes_text(inputs), 0)]
    uses: list[Parameter] = []

    def note_call(block: BlockLike, args: Any, output: Any) -> None:
        if any(isinstance(leaf, Symbol) for leaf in leaves(args)):
            return  # a trace for deferred shapes, not a step of the computation
        params = list(block.params.values())
        uses.extend(params)
        rows.append(_row(f"{type(block).__name__}-{len(rows)}", _shapes_text(output), _size(params)))

    with ExitStack() as hooks:
        for block in walk(root):
            if getattr(block, "_active", False):
                raise AssertionError(
                    f"'{block.name}' must not be hybridized for a summary, because compiled code does not call its "
                    "layers. Call summary() first, or hybridize(False)."
                )
            if not isinstance(block, Sequential | HybridSequential):
                hooks.enter_context(block.register_forward_hook(note_call))
        root(*inputs)

    total = _size(uses)
    trainable = _size([param for param in uses if param.grad_req != "null"])
    unique = _size(list(dict.fromkeys(uses)))
    lines = [
        "-" * _WIDTH,
        _row("Layer (type)", "Output Shape", "Param #"),
        "=" * _WIDTH,
        *rows,
        "=" * _WIDTH,
        "Parameters in forward computation graph, duplicate included",
        f"   Total params: {total}",
        f"   Trainable params: {trainable}",
        f"   Non-trainable params: {total - trainable}",
        f"Shared params in forward computation graph: {total - unique}",
        f"Unique parameters in model: {unique}",
        "-" * _WIDTH,
    ]
    return "\n".join(lines)


def _row(layer: str, shapes: str, count: int | str) -> str:
    return f"{layer:>20}  {shapes:>42} {count:>15}"


def _size(params: list[Parameter]) -> int:
    return sum(param._copies()[0].size for param in params)


def _shapes(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_shapes(member) for member in value]
    return value.shape if isinstance(value, NDArray) else value


def _shapes_text(value: Any) -> str:
    shapes = _shapes(value)
    return ", ".join(map(repr, shapes)) if isinstance(shapes, list) else str(shapes)
