"""The operators whose results jump when an input crosses a tie or a threshold."""

from __future__ import annotations

import re

import numpy as np

from mxnet._core.export.source import Source
from mxnet._core.graph.ir import Node, Value
from mxnet._core.registry.attributes import Attrs

# The attribute that holds the overlap at which a box is suppressed.
_OVERLAPS = {
    "_contrib_box_nms": "overlap_thresh",
    "_contrib_MultiBoxDetection": "nms_threshold",
    "_contrib_Proposal": "threshold",
    "_contrib_MultiProposal": "threshold",
}
_OVERLAP_ROUNDING = 2e-6
# These only compare or round the numbers that they are given, so equal inputs must give equal results.
_EXACT = re.compile(r"topk|sort|arg(max|min)|floor|ceil|rint|trunc|_?(fix|round|sign)$|equal|greater|less|nonzero")
_QUANTIZES = re.compile(r"^_contrib_(re)?quantize|^_sg_mkldnn_|^_int32_codes$")
_OTHER_JUMPS = re.compile(r"mod(_scalar)?$|ROI|matching")


def gives_codes(source: Source, value: Value) -> bool:
    """Whether it is rounded to the steps of a quantized array, where a value near a half may go either way."""
    return bool(_QUANTIZES.search(value.node.op_name)) and not source.types[value].is_floating_point


def is_exact(node: Node) -> bool:
    return bool(_EXACT.search(node.op_name))


def suppresses(node: Node) -> bool:
    return node.op_name in _OVERLAPS


def jumps(source: Source, node: Node) -> bool:
    floats = [source.types[value].is_floating_point for value in node.inputs]
    truncates = any(floats) and not source.types[Value(node)].is_floating_point
    return truncates or is_exact(node) or suppresses(node) or bool(_OTHER_JUMPS.search(node.op_name))


def edges(source: Source, node: Node) -> list[Value]:
    """The values around a jump that must be seen. Codes suffice, so that a runtime still fuses the layer before."""
    if gives_codes(source, Value(node)):
        return node.outputs
    return [*node.inputs, *node.outputs] if jumps(source, node) else []


def with_rounded_overlaps(node: Node) -> list[Node]:
    """The suppression at both ends of an overlap's rounding. Perturbed scores would excuse any order of boxes."""
    name = _OVERLAPS[node.op_name]
    limits = (getattr(node.attrs, name) + sign * _OVERLAP_ROUNDING for sign in (1, -1))
    return [
        Node(node.op, node.name, node.text, node.inputs, node.layer, Attrs(**{**vars(node.attrs), name: limit}))
        for limit in limits
    ]


def rows_in_doubt(moved: np.ndarray) -> np.ndarray:
    """A box that comes or goes shifts all those after it."""
    return np.logical_or.accumulate(moved.any(-1, keepdims=True), axis=-2)
