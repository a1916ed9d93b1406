"""Convolution and pooling."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from mxnet.contrib.onnx.onnx2mx._builder import Builder
from mxnet.contrib.onnx.onnx2mx._nodes import Node, Result, Shaped, converts
from mxnet.contrib.onnx.onnx2mx._tensors import Size, require
from mxnet.symbol import Symbol

_WHOLE = [(0, 0), (0, 0)]  # no padding of the batch and the channels
_POOL_TYPES = {"MaxPool": "max", "AveragePool": "avg", "LpPool": "lp"}


class _Windows:
    def __init__(self, node: Node, kernel: Sequence[int]) -> None:
        self.rank = rank = len(kernel)
        require(1 <= rank <= 3, f"windows of {rank} dimensions are not supported")
        self.data, self.kernel = node[0], tuple(kernel)
        self.stride, self.dilate = (tuple(node.get(key, [1] * rank)) for key in ("strides", "dilations"))
        self.spans = [(size - 1) * step + 1 for size, step in zip(kernel, self.dilate, strict=True)]
        self.auto_pad = node.choice("auto_pad", "NOTSET", "", "VALID", "SAME_UPPER", "SAME_LOWER")
        pads = node.get("pads", [0] * 2 * rank)
        require(not any(pads) or self.auto_pad in ("NOTSET", ""), "it has both pads and auto_pad")
        self.pads: list[tuple[int, int]] = list(zip(pads[:rank], pads[rank:], strict=True))

    def divide(self, totals: Sequence[int]) -> None:
        """Pad each axis by so much in all."""
        halves = [(total // 2, total - total // 2) for total in totals]
        self.pads = halves if self.auto_pad == "SAME_UPPER" else [(more, less) for less, more in halves]

    def pad_to_same(self) -> None:
        if self.auto_pad.startswith("SAME"):
            last = [(self.data.length(2 + i) - 1) % step + 1 if step > 1 else 1 for i, step in enumerate(self.stride)]
            self.divide([max(span - left, 0) for span, left in zip(self.spans, last, strict=True)])

    @property
    def even_pad(self) -> tuple[int, ...] | None:
        return tuple(pair[0] for pair in self.pads) if all(0 <= one == other for one, other in self.pads) else None


def _filters(node: Node) -> tuple[_Windows, dict[str, Any]]:
    kernel = [node[1].length(axis) for axis in range(2, node[1].rank)]
    require(node.get("kernel_shape", kernel) == kernel, f"kernel_shape differs from the weight's, {kernel}")
    windows = _Windows(node, kernel)
    options = {"kernel": windows.kernel, "stride": windows.stride, "dilate": windows.dilate}
    return windows, options | {"num_group": node.get("group", 1)}


@converts("Conv")
def convolution(make: Builder, node: Node) -> Result:
    windows, options = _filters(node)
    windows.pad_to_same()
    data = node[0] if windows.even_pad else make.pad(node[0], _WHOLE + windows.pads)
    options |= {"pad": windows.even_pad or (0,) * windows.rank, "no_bias": node.optional(2) is None}
    return make("Convolution", data, *node.tensors[1:], num_filter=node[1].length(0), **options)


@converts("ConvTranspose")
def deconvolution(make: Builder, node: Node) -> Result:
    windows, options = _filters(node)
    options["num_filter"] = node[1].length(1) * options["num_group"]
    extra, bias = tuple(node.get("output_padding", [0] * windows.rank)), node.optional(2)
    # By so much the result is longer than the input times the stride.
    excess = [span + more - step for span, more, step in zip(windows.spans, extra, windows.stride, strict=True)]
    if wanted := node.get("output_shape"):
        full = [node[0].length(2 + i) * step + excess[i] for i, step in enumerate(windows.stride)]
        totals = [size - goal for size, goal in zip(full, wanted[-windows.rank :], strict=True)]
        windows.divide([max(total, 0) for total in totals])
        extra = tuple(more - min(total, 0) for more, total in zip(extra, totals, strict=True))
    elif windows.auto_pad.startswith("SAME"):
        windows.divide([max(total, 0) for total in excess])
    if windows.even_pad and all(more < step for more, step in zip(extra, windows.stride, strict=True)):
        return make("Deconvolution", *node.tensors, pad=windows.even_pad, adj=extra, no_bias=bias is None, **options)
    widths = [(-before, more - after) for (before, after), more in zip(windows.pads, extra, strict=True)]
    result = make.pad(make("Deconvolution", node[0], node[1], no_bias=True, **options), _WHOLE + widths)
    if bias is None:
        return result
    return make("broadcast_add", result, make("Reshape", bias, shape=(-1, *[1] * windows.rank)))


def _pool_input(make: Builder, node: Node) -> tuple[Symbol, dict[str, Any]]:
    kind = _POOL_TYPES[node.kind.removeprefix("Global")]
    if kind != "lp":
        return make.symbol(node[0]), {"pool_type": kind}
    power = node.get("p", 2)
    require(power == int(power), f"p={power} is not supported, only whole numbers")
    return make("abs", node[0]), {"pool_type": kind, "p_value": int(power)}


@converts(*(f"Global{kind}" for kind in _POOL_TYPES))
def global_pooling(make: Builder, node: Node) -> Result:
    data, options = _pool_input(make, node)
    return make("Pooling", data, global_pool=True, **options)


@converts(*_POOL_TYPES)
def pooling(make: Builder, node: Node) -> Result:
    node.get("storage_order")  # it concerns only the output of indices, which is refused
    require(node[0].dtype.kind == "f", f"the type {node[0].dtype} is not supported")
    windows = _Windows(node, node.get("kernel_shape"))
    require(set(windows.dilate) == {1}, f"dilations={list(windows.dilate)} is not supported")
    windows.pad_to_same()
    data, options = _pool_input(make, node)
    options |= {"kernel": windows.kernel, "stride": windows.stride}
    counts_padding, kind = bool(node.get("count_include_pad")), options["pool_type"]
    # Rounding up is the same as more padding at the end, but no window may start in that padding.
    rounds_up = node.get("ceil_mode") and windows.auto_pad in ("NOTSET", "")
    axes = list(zip(windows.pads, windows.kernel, windows.stride, strict=True))
    more = [max(min(step - 1, size - 1 - after), 0) if rounds_up else 0 for (_, after), size, step in axes]
    if windows.even_pad and (not any(more) or more == [step - 1 for step in windows.stride]):
        options |= {"count_include_pad": counts_padding} if kind == "avg" else {}
        result = make(
            "Pooling", data, pad=windows.even_pad, pooling_convention="full" if any(more) else "valid", **options
        )
    else:
        widths = [(before, after + extra) for (before, after), extra in zip(windows.pads, more, strict=True)]
        result = make("Pooling", make.pad(data, _WHOLE + widths, -math.inf if kind == "max" else 0), **options)
        if kind == "avg":
            counted = make("ones_like", make.slice(data, [slice(0, 1)] * 2))
            counted = make.pad(counted, _WHOLE + windows.pads, int(counts_padding))
            share = make("Pooling", make.pad(counted, _WHOLE + [(0, extra) for extra in more]), **options)
            result = make("broadcast_div", result, share)
    if node[0].dims is None:
        return result
    space = [
        None if isinstance(length, Size) else (length + sum(pads) + extra - size) // step + 1
        for length, (pads, size, step), extra in zip(node[0].shape[2:], axes, more, strict=True)
    ]
    return Shaped(result, [*node[0].shape[:2], *space])


@converts("MaxRoiPool")
def roi_pooling(make: Builder, node: Node) -> Result:
    size, scale = tuple(node.get("pooled_shape")), node.get("spatial_scale", 1.0)
    return make("ROIPooling", node[0], node[1], pooled_size=size, spatial_scale=scale)
