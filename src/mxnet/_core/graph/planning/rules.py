"""The steps of the other operators that have one. A rule that returns False has added nothing."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from mxnet._core.devices import CPU
from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.planning import memory
from mxnet._core.graph.planning.builder import Builder
from mxnet._core.graph.planning.formulas import Finish, Formula, Leaf, flattened
from mxnet._core.graph.planning.memory import View
from mxnet._core.kernels import native
from mxnet._core.registry.rules import Shape

Rule = Callable[[Builder, Node], bool]
RULES: dict[str, Rule] = {}
_LARGEST_WINDOW = 1 << 20


def _rule(names: str) -> Callable[[Rule], Rule]:
    def register(rule: Rule) -> Rule:
        RULES.update(dict.fromkeys(names.split(), rule))
        return rule

    return register


def _stand_in(view: View) -> Tensor:
    """A tensor without memory, on which PyTorch works out strides."""
    return torch.empty_strided(view.shape, view.strides, device="meta")


def _like(view: View, tensor: Tensor) -> View:
    return View(view.buffer, view.offset + int(tensor.storage_offset()), tuple(tensor.shape), tensor.stride())


@_rule("_copy _np_copy BlockGrad Dropout Cast")
def _identity(builder: Builder, node: Node) -> bool:
    if node.op_name == "Dropout" and node.attrs.mode == "always":
        return False
    builder.views[Value(node)] = builder.view(node.inputs[0])
    return True


@_rule("Reshape Flatten expand_dims squeeze reshape_like _np_reshape _npx_reshape _np_squeeze _npi_expand_dims")
def _reshape(builder: Builder, node: Node) -> bool:
    x, shape = builder.view(node.inputs[0]), builder.facts.shape(Value(node))
    if getattr(node.attrs, "order", "C") != "C":
        return False
    try:
        view = _like(x, _stand_in(x).view(shape))
    except RuntimeError:  # these strides cannot give that shape
        if not builder.can_copy(x.shape):
            return False
        view = builder.arranged(x, "rows", node)._replace(shape=shape, strides=memory.row_major_strides(shape))
    builder.views[Value(node)] = view
    return True


@_rule(
    "transpose SwapAxis slice slice_axis slice_like SliceChannel _split_v2 _np_transpose broadcast_axis broadcast_like"
)
def _view(builder: Builder, node: Node) -> bool:
    """The operator's own function says which elements it takes."""
    assert node.op is not None
    if any(step is not None and step < 0 for step in getattr(node.attrs, "step", None) or ()):
        return False
    x = builder.view(node.inputs[0])
    others = (torch.empty(builder.facts.shape(value), device="meta") for value in node.inputs[1:])
    data = _stand_in(x)
    result = node.op.function(data, *others, **node.op.keywords(node.attrs, False, CPU))
    parts = [result] if isinstance(result, Tensor) else result
    if not all(part.untyped_storage() is data.untyped_storage() for part in parts):
        return False
    builder.views.update(zip(node.outputs, (_like(x, part) for part in parts), strict=True))
    return True


def _repeat(builder: Builder, node: Node, outer: Sequence[int], inner: Sequence[int]) -> bool:
    """Each axis is tiled ``outer`` times, after each of its elements is repeated ``inner`` times."""
    x = builder.view(node.inputs[0])
    shape = tuple(size for sizes in zip(outer, x.shape, inner, strict=True) for size in sizes)
    if not builder.can_copy(shape):
        return False
    y = builder.place(Value(node), "any", "pixels" if x.pitch else "rows")
    steps = [
        (size * times * step, times * step, step) for size, times, step in zip(x.shape, inner, y.strides, strict=True)
    ]
    source = x._replace(shape=shape, strides=tuple(each for step in x.strides for each in (0, step, 0)))
    builder.copy(source, y._replace(shape=shape, strides=tuple(step for each in steps for step in each)), node)
    return True


@_rule("tile repeat UpSampling")
def _repetition(builder: Builder, node: Node) -> bool:
    attrs, old, new = node.attrs, *map(builder.facts.shape, (node.inputs[0], Value(node)))
    if len(old) != len(new) or len(node.inputs) > 1 or getattr(attrs, "axis", 0) is None:
        return False
    times, ones = [after // before for before, after in zip(old, new, strict=True)], [1] * len(old)
    return _repeat(builder, node, times, ones) if node.op_name == "tile" else _repeat(builder, node, ones, times)


def _pool(builder: Builder, node: Node, kind: str, kernel: Shape, stride: Shape, pad: Shape) -> bool:
    data, result = map(builder.facts.shape, (node.inputs[0], Value(node)))
    axes = [(*sizes, 1) for sizes in zip(data[2:], result[2:], kernel, stride, pad, strict=True)]
    # Every window must hold an element of the image.
    for size, count, window, step, border, _ in axes:
        if not (
            2 * border <= window <= size and (count - 1) * step - border < size and max(window, step) <= _LARGEST_WINDOW
        ):
            return False
    x, y = builder.arranged(builder.view(node.inputs[0]), "pixels", node), builder.place(Value(node), "pixels")
    sizes = native.module.PoolingKind[kind], *data[:2], *axes
    builder.add([node], "pooling", [x], y, lambda plan: plan.pooling(*sizes, x.address, x.pitch, y.address, y.pitch))
    return True


@_rule("Pooling")
def _pooling(builder: Builder, node: Node) -> bool:
    attrs, shape = node.attrs, builder.facts.shape(node.inputs[0])
    kind = {"max": "MAXIMUM", "sum": "SUM", "avg": "MEAN" if attrs.count_include_pad is False else "PADDED_MEAN"}
    if len(shape) != 4 or attrs.layout not in (None, "NCHW") or attrs.pool_type not in kind:
        return False
    if attrs.global_pool:
        return _pool(builder, node, kind[attrs.pool_type], shape[2:], (1, 1), (0, 0))
    windows = attrs.kernel, attrs.stride or (1, 1), attrs.pad or (0, 0)
    return attrs.pooling_convention != "same" and _pool(builder, node, kind[attrs.pool_type], *windows)


@_rule("_contrib_AdaptiveAvgPooling2D")
def _adaptive_pooling(builder: Builder, node: Node) -> bool:
    data, result = map(builder.facts.shape, (node.inputs[0], Value(node)))
    cell, rest = zip(*map(divmod, data[2:], result[2:]), strict=True)
    return not any(rest) and _pool(builder, node, "MEAN", cell, cell, (0, 0))


def _rows(builder: Builder, node: Node) -> list[View] | None:
    """The inputs in row-major order."""
    views = list(map(builder.view, node.inputs))
    if not all(view.is_row_major or builder.can_copy(view.shape) for view in views):
        return None
    return [builder.arranged(view, "rows", node) for view in views]


@_rule("FullyConnected")
def _dense(builder: Builder, node: Node) -> bool:
    if not (inputs := _rows(builder, node)):
        return False
    (x, weight, *bias), y, units = inputs, builder.place(Value(node), "rows"), node.attrs.num_hidden
    rows = math.prod(y.shape) // units
    sizes = rows, math.prod(x.shape) // rows, units
    builder.add(
        [node],
        "dense",
        inputs,
        y,
        lambda plan: plan.dense(*sizes, x.address, weight.address, bias[0].address if bias else None, y.address),
    )
    return True


@_rule("softmax")
def _softmax(builder: Builder, node: Node) -> bool:
    attrs, shape = node.attrs, builder.facts.shape(Value(node))
    is_plain = shape and len(node.inputs) == 1 and attrs.temperature in (None, 1)
    if not (is_plain and math.prod(shape[attrs.axis :][1:]) == 1 and (inputs := _rows(builder, node))):
        return False
    (x,), y, columns = inputs, builder.place(Value(node), "rows"), shape[attrs.axis]
    builder.add(
        [node], "softmax", [x], y, lambda plan: plan.softmax(math.prod(shape) // columns, columns, x.address, y.address)
    )
    return True


@_rule("_contrib_box_decode")
def _box_decode(builder: Builder, node: Node) -> bool:
    """A chain for each corner's coordinate."""
    attrs = node.attrs
    if attrs.format != "center":
        return False
    y = builder.place(Value(node), "any", "rows")
    offsets, anchors = (builder.view(value).broadcast(builder.facts.shape(value), y.shape) for value in node.inputs)
    for axis, stds in enumerate(((attrs.std0, attrs.std2), (attrs.std1, attrs.std3))):
        fields = {
            Leaf((name, field), ()): view.narrowed(len(y.shape) - 1, field, 1)
            for name, view in (("offsets", offsets), ("anchors", anchors))
            for field in (axis, axis + 2)
        }
        shift, growth, position, size = fields
        shifted = Formula("MULTIPLY", (Formula("COPY", (shift,), Finish(stds[0])), size))
        limited = Formula("COPY", (growth,), Finish(stds[1], high=attrs.clip if attrs.clip > 0 else math.inf))
        half = Formula("MULTIPLY", (Formula("EXPONENTIAL", (limited,)), size), Finish(0.5))
        for field, operation in ((axis, "SUBTRACT"), (axis + 2, "ADD")):
            corner = Formula(operation, (Formula("ADD", (shifted, position)), half))
            operands = [fields[leaf] for leaf in flattened(corner)[0]]
            builder.loop([node], corner, operands, y.narrowed(len(y.shape) - 1, field, 1))
    return True


@_rule("_contrib_box_nms")
def _box_nms(builder: Builder, node: Node) -> bool:
    attrs = node.attrs
    if not (attrs.topk and attrs.in_format == attrs.out_format == "corner" and (inputs := _rows(builder, node))):
        return False
    (x,), y = inputs, builder.place(Value(node), "rows")
    count = x.shape[-2]
    settings = (
        (math.prod(x.shape[:-2]), *x.shape[-2:]),
        (attrs.coord_start, attrs.score_index, attrs.id_index),
        min(attrs.topk, count) if attrs.topk > 0 else count,
        *(attrs.overlap_thresh, attrs.valid_thresh, attrs.background_id, attrs.force_suppress),
    )
    builder.add([node], "box_nms", [x], y, lambda plan: plan.box_nms(*settings, x.address, y.address))
    return True
