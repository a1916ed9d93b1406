"""Bounding boxes: decoding and non-maximum suppression."""

from __future__ import annotations

import math

import numpy as np
import torch

from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.terms import Dim, Term, concat, product, smaller
from mxnet._core.kernels.suppression import Overlap


def halves(boxes: Term) -> tuple[Term, Term]:
    return boxes.cut(-1, 0, 2), boxes.cut(-1, 2, 4)


def converted(boxes: Term, source: str, target: str) -> Term:
    if source == target:
        return boxes
    first, second = halves(boxes)
    if target == "center":
        return concat([(first + second) / 2, second - first], -1)
    return concat([first - second / 2, first + second / 2], -1)


def moved_by(anchors: Term, offsets: Term, most_growth: float | None = None) -> Term:
    """Corners, from centred anchors."""
    (centres, sizes), (shifts, growth) = halves(anchors), halves(offsets)
    centres = shifts * sizes + centres
    reach = (growth if most_growth is None else growth.op("Min", most_growth)).op("Exp") * sizes / 2
    return concat([centres - reach, centres + reach], -1)


def take_rows(rows: Term, positions: Term) -> Term:
    return rows.op("GatherND", positions.unsqueeze(2), batch_dims=1)


def true_first(c: Context, mask: Term, count: Dim) -> Term:
    # No two keys are equal, since OpenVINO's TopK does not keep equal ones in their order, as ONNX asks.
    size = mask.size(1)
    positions = c.arange(size)
    return (size - positions).where(mask, 0 - positions).cast(torch.float32).top(count, 1)


def compacted(c: Context, rows: Term, kept: Term, count: Dim) -> Term:
    """The kept rows in their order, and then rows of -1."""
    return take_rows(rows.where(kept.unsqueeze(2), -1), true_first(c, kept, count))


def best_first(scores: Term, valid: Term, count: Dim) -> tuple[Term, Term]:
    """The positions of each image's best scores, and which of them are valid."""
    order = scores.where(valid, -math.inf).top(count, 1)
    return order, valid.op("GatherElements", order, axis=1)


def survivors(c: Context, boxes: Term, classes: Term | None, valid: Term, overlap: Overlap) -> Term:
    """Which of the valid boxes, sorted from the best, no better one of their class suppresses."""
    starts, ends = halves(boxes)
    if overlap.margin:
        ends = ends + overlap.margin
    # ONNX would turn an inverted box the right way round, where it must overlap nothing.
    is_upright = ends > starts
    boxes = concat([starts, ends], -1).where(is_upright.cut(-1, 0, 1) & is_upright.cut(-1, 1, 2), 0).cast(torch.float32)
    threshold = np.float32(overlap.threshold)
    if overlap.inclusive:
        threshold = np.nextafter(threshold, np.float32(-np.inf))
    if threshold < 0:  # Even boxes that do not touch suppress each other, and ONNX takes no such threshold.
        boxes = boxes.like([0, 0, 1, 1]).op("Expand", boxes.op("Shape"))
    # Ranks stand for the scores, since ONNX leaves open which of two equal scores wins.
    count = valid.size(1)
    ranks = (count - c.arange(count)).cast(torch.float32).where(valid, -1).unsqueeze(1)
    if classes is not None:
        classes = classes.where(valid, 0).cast(torch.int64)
        ranks = ranks.where(classes.unsqueeze(1).equals(classes.op("Unique").unsqueeze(1)), -1)
    chosen = boxes.op("NonMaxSuppression", ranks, count, [float(np.clip(threshold, 0, 1))], [0.0])
    places = chosen.op("Gather", c.ints(0, 2), axis=1)
    nothing = c.full([valid.size(0), count], 0, torch.float32)
    return nothing.op("ScatterND", places, c.full([places.size(0)], 1, torch.float32)) > 0


@rule("_contrib_box_nms")
def box_nms(c: Context) -> Term:
    attrs, sizes = c.attrs, c.sizes()
    if attrs.topk == 0 or 0 in c.shape():
        return c.data
    rows = c.data if c.rank == 3 else c.data.reshape(product(sizes[:-2]), *sizes[-2:])
    scores = rows.field(attrs.score_index).widened()
    valid = scores > attrs.valid_thresh
    if attrs.id_index >= 0:
        valid = valid & ~rows.field(attrs.id_index).equals(attrs.background_id)
    count = smaller(sizes[-2], attrs.topk) if attrs.topk > 0 else sizes[-2]
    order, valid = best_first(scores, valid, count)
    ranked, start = take_rows(rows, order), attrs.coord_start
    boxes = ranked.cut(2, start, start + 4)
    classes = None if attrs.force_suppress or attrs.id_index < 0 else ranked.field(attrs.id_index)
    corners = converted(boxes.widened(), attrs.in_format, "corner")
    alive = survivors(c, corners, classes, valid, Overlap(attrs.overlap_thresh))
    if attrs.in_format != attrs.out_format:
        boxes = converted(boxes, attrs.in_format, attrs.out_format)
        ranked = concat([ranked.cut(2, 0, start), boxes, ranked.cut(2, start + 4)], 2)
    result = compacted(c, ranked, alive, count).pad([0, 0, 0], [0, sizes[-2] - count, 0], -1)
    return result if c.rank == 3 else c.as_result(result, sizes)


@rule("_contrib_box_decode")
def box_decode(c: Context) -> Term:
    attrs = c.attrs
    offsets = c.data.widened() * [attrs.std0, attrs.std1, attrs.std2, attrs.std3]
    anchors = converted(c.inputs[1].widened(), attrs.format, "center")
    return moved_by(anchors, offsets, attrs.clip if attrs.clip > 0 else None)
