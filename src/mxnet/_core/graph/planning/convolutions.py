"""The steps of convolutions: plain, grouped, depthwise and transposed, with the chains around them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from mxnet._core.graph.ir import Node, Value
from mxnet._core.graph.planning import memory
from mxnet._core.graph.planning.builder import Builder, has_layout
from mxnet._core.graph.planning.chains import Chain, formula_of_chain
from mxnet._core.graph.planning.formulas import Derived, Leaf, flattened, instructions
from mxnet._core.graph.planning.memory import View
from mxnet._core.kernels import convolution, native
from mxnet._core.kernels.geometry import UNBOUNDED, Geometry, as_geometry
from mxnet._core.registry.rules import Shape

_FEW_CHANNELS = 16
_LARGEST_STEP = 1 << 19
_MOST_PHASES = 64
_MOST_MERGED = 16  # groups, whose zeros then cost as much as a vector gains


class Attached(NamedTuple):
    """A chain before or after a convolution, whose own images are its first operand."""

    nodes: Sequence[Node]
    code: list[Any]
    operands: list[View]

    def text(self) -> Any:
        def steps(view: View) -> tuple[int, int, int]:
            return view.strides[0], view.strides[3 if view.shape[3] > 1 else 2], view.strides[1]

        return self.code, [(view.address, steps(view)) for view in self.operands]


def _walks_pixels(view: View) -> bool:
    return 1 in view.shape[2:] or view.strides[2] == view.shape[3] * view.strides[3]


def attach(builder: Builder, chain: Chain, own: Value, is_exact: bool) -> Attached | None:
    """None if another operand cannot be read pixel after pixel."""
    shape = builder.facts.shape(Value(chain.nodes[-1]))
    leaves, steps = flattened(formula_of_chain(builder.facts, chain.nodes, is_exact))
    others = [leaf for leaf in leaves if leaf.source != own]
    if [leaf for leaf in leaves if leaf.source == own] != [Leaf(own, shape)]:
        return None
    if len(steps) > native.module.CHAIN_LIMITS[0]:
        return None
    operands = [builder.leaf(leaf, shape) for leaf in others]
    code = instructions(steps, [Leaf(own, shape), *others], native.module.Operation)
    return Attached(chain.nodes, code, operands) if all(map(_walks_pixels, operands)) else None


def _kernel(node: Node) -> Shape:
    """Of the last convolution that the node covers."""
    return next(each.attrs.kernel for each in reversed(node.covers) if each.op_name.startswith("Convolution"))


def _is_packed(weight: Value) -> bool:
    node = weight.node
    return node.op_name == "_packed_weight" or (node.op_name == "_folded_weights" and bool(node.attrs.packed_groups))


def _merged_groups(groups: int, filters: int) -> int:
    """How many groups go together so that their filters fill whole vectors. It is all of them, if no fewer do."""
    lanes = native.module.vector_floats()
    return next(
        count
        for count in range(1, groups + 1)
        if count == groups or not (groups % count or count * filters // groups % lanes)
    )


def _packed_groups(weight: Tensor, groups: int, together: int) -> Tensor:
    """With zeros between the groups that go together."""
    filters, channels, *kernel = weight.shape
    blocks = weight.reshape(groups // together, together, filters // groups, channels, *kernel)
    merged = weight.new_zeros(groups // together, together, filters // groups, together, channels, *kernel)
    for member in range(together):
        merged[:, member, :, member] = blocks[:, member]
    return convolution.pack(merged.view(filters, together * channels, *kernel), 1, torch.float32)


def _packed_phase(weight: Tensor, rows: Sequence[int], columns: Sequence[int]) -> Tensor:
    return convolution.pack(weight[:, :, rows][:, :, :, columns].transpose(0, 1), 1, torch.float32)


def is_convolution(builder: Builder, node: Node) -> bool:
    name, attrs = node.op_name, node.attrs
    if name not in ("_fused_convolution", "_expanded_depthwise", "Deconvolution") or not builder.facts.is_native(node):
        return False
    if name != "Deconvolution":
        groups, channels = getattr(attrs, "groups", 1), builder.facts.shape(node.inputs[0])[1]
        fits = groups == attrs.filters == channels or _merged_groups(groups, attrs.filters) <= _MOST_MERGED
        return fits and _is_packed(node.inputs[1]) and max(attrs.geometry) <= _LARGEST_STEP
    stride = attrs.stride or (1, 1)
    return (
        len(attrs.kernel) == 2
        and attrs.layout in (None, "NCHW")
        and (attrs.num_group, max(attrs.dilate, default=1), any(attrs.target_shape)) == (1, 1, False)
        and all(map(builder.is_weight, node.inputs[1:]))
        and all(size >= step for size, step in zip(attrs.kernel, stride, strict=True))  # so that every phase has a tap
        and math.prod(stride) <= _MOST_PHASES
    )


def is_pointwise(node: Node) -> bool:
    return node.op_name == "_fused_convolution" and (
        node.attrs.groups,
        as_geometry(node.attrs.geometry),
        _kernel(node),
    ) == (1, Geometry(), (1, 1))


def _axes(x: Shape, y: Shape, kernel: Shape, geometry: Geometry) -> list[tuple[int, ...]]:
    return [(x[2 + axis], y[2 + axis], kernel[axis], *geometry[axis::2]) for axis in (0, 1)]


def _address(view: View | None) -> tuple[int, int] | None:
    return view and view.address


def _text(chain: Attached | None) -> Any:
    return chain and chain.text()


def _covered(node: Node, *chains: Attached | None) -> tuple[list[Node], list[View]]:
    """The nodes whose work a step does, and what its chains read."""
    present = [chain for chain in chains if chain]
    return [node, *(each for chain in present for each in chain.nodes)], [
        each for chain in present for each in chain.operands
    ]


def _bias_and_addend(builder: Builder, node: Node) -> tuple[View | None, View | None]:
    optional = [builder.view(value) for value in node.inputs[2:]]
    bias = None if node.attrs.no_bias else builder.arranged(optional.pop(0), "rows", node)
    return bias, builder.arranged(optional[0], "dense pixels", node) if optional else None


def _depthwise(builder: Builder, node: Node, result: Value, after: Attached | None) -> None:
    attrs = node.attrs
    x = builder.arranged(builder.view(node.inputs[0]), "dense pixels", node)
    first_weight = first_bias = addend = None
    if node.op_name == "_expanded_depthwise":
        first_weight, weight, *biases = (
            builder.arranged(builder.view(value), "rows", node) for value in node.inputs[1:]
        )
        first_bias = None if attrs.no_first_bias else biases.pop(0)
        bias = biases[0] if biases else None
    else:
        weight, (bias, addend) = builder.view(node.inputs[1]), _bias_and_addend(builder, node)
    y = builder.place(result, "dense pixels")
    sizes = (*x.shape[:2], attrs.filters), *_axes(x.shape, y.shape, _kernel(node), as_geometry(attrs.geometry))
    first_bounds = getattr(attrs, "first_bounds", None) or UNBOUNDED

    def emit(plan: Any) -> None:
        places = map(_address, (x, weight, bias, addend, y))
        plan.depthwise(
            *sizes,
            *places,
            attrs.bounds or UNBOUNDED,
            _text(after),
            _address(first_weight),
            _address(first_bias),
            first_bounds,
        )

    nodes, operands = _covered(node, after)
    builder.add(nodes, "depthwise", [x, bias, first_bias, addend, *operands], y, emit).overwrites = addend


def _plain(
    builder: Builder, node: Node, result: Value, x: View, before: Attached | None, after: Attached | None
) -> None:
    attrs, geometry, groups = node.attrs, as_geometry(node.attrs.geometry), node.attrs.groups
    if geometry.pad_w and x.shape[1] < _FEW_CHANNELS and x.is_row_major:
        # With real zeros around them, the few channels of a kernel's row are one run of memory.
        planes, x = x, memory.new_pixels((*x.shape[:3], x.shape[3] + 2 * geometry.pad_w))
        builder.transpose(planes, x, node, to_pixels=True)
        geometry = geometry._replace(pad_w=0)
    x = builder.arranged(x, "pixels", node)
    if groups > 1:
        together = _merged_groups(groups, attrs.filters)
        weight, groups = (
            builder.weight(Derived(_packed_groups, (node.inputs[1],), (groups, together))),
            groups // together,
        )
    else:
        weight = builder.view(node.inputs[1])
    bias, addend = _bias_and_addend(builder, node)
    y = builder.place(result, "dense pixels" if addend else "pixels")
    sizes = (*x.shape[:2], attrs.filters), *_axes(x.shape, y.shape, _kernel(node), geometry), groups

    def emit(plan: Any) -> None:
        places = x.address, x.pitch, weight.address, _address(bias), _address(addend), y.address, y.pitch
        plan.convolution(*sizes, *places, attrs.bounds or UNBOUNDED, _text(before), _text(after), None)

    nodes, operands = _covered(node, before, after)
    builder.add(nodes, "convolution", [x, bias, addend, *operands], y, emit).overwrites = addend


class _Phase(NamedTuple):
    """The outputs of a deconvolution that lie a stride apart, which one convolution with stride 1 gives."""

    first: int
    taps: tuple[int, ...]
    axis: tuple[int, ...]


def _phases(size: int, output: int, kernel: int, stride: int, pad: int) -> list[_Phase]:
    phases = []
    for first in range(min(stride, output)):
        taps = tuple(range((first + pad) % stride, kernel, stride))[::-1]
        count = len(range(first, output, stride))
        phases.append(_Phase(first, taps, (size, count, len(taps), 1, (taps[0] - first - pad) // stride, 1)))
    return phases


def _transposed(builder: Builder, node: Node, result: Value, after: Attached | None) -> None:
    attrs = node.attrs
    x = builder.arranged(builder.view(node.inputs[0]), "pixels", node)
    bias = None if attrs.no_bias else builder.view(node.inputs[2])
    y, stride = builder.place(result, "pixels"), attrs.stride or (1, 1)
    down, across = map(_phases, x.shape[2:], y.shape[2:], attrs.kernel, stride, attrs.pad or (0, 0))
    nodes, operands = _covered(node, after)

    def add(row: _Phase, column: _Phase) -> None:
        weight = builder.weight(Derived(_packed_phase, (node.inputs[1],), (row.taps, column.taps)))

        def emit(plan: Any) -> None:
            sizes = (*x.shape[:2], y.shape[1]), row.axis, column.axis, 1
            places = x.address, x.pitch, weight.address, _address(bias), None, y.address, y.pitch
            plan.convolution(
                *sizes, *places, UNBOUNDED, None, _text(after), (*y.shape[2:], row.first, column.first, *stride)
            )

        builder.add(nodes, "convolution", [x, *operands], y, emit)

    for row in down:
        for column in across:
            add(row, column)


def _prologue(builder: Builder, chain: Chain) -> tuple[View, Attached] | None:
    shape = builder.facts.shape(Value(chain.nodes[-1]))
    for leaf in flattened(formula_of_chain(builder.facts, chain.nodes))[0]:
        if isinstance(leaf.source, Value) and leaf.shape == shape and has_layout(builder.view(leaf.source), "pixels"):
            attached = attach(builder, chain, leaf.source, is_exact=True)
            return attached and (builder.view(leaf.source), attached)
    return None


def add_convolution(builder: Builder, node: Node, before: Chain | None, after: Attached | None) -> bool:
    """Returns False, with nothing added, if the chain ``before`` has to run on its own first."""
    result = Value(after.nodes[-1] if after else node)
    if before is not None:
        if found := _prologue(builder, before):
            _plain(builder, node, result, *found, after)
        return bool(found)
    x, attrs = builder.view(node.inputs[0]), node.attrs
    if node.op_name == "Deconvolution":
        _transposed(builder, node, result, after)
    elif node.op_name == "_expanded_depthwise" or 1 < attrs.groups == attrs.filters == x.shape[1]:
        _depthwise(builder, node, result, after)
    else:
        _plain(builder, node, result, x, None, after)
    return True
