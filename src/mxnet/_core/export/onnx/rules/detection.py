"""The anchors and detections of SSD, and the region proposals of Faster R-CNN."""

from __future__ import annotations

import math

import torch

from mxnet._core.export.onnx.context import Context, rule
from mxnet._core.export.onnx.rules.boxes import (
    best_first,
    compacted,
    converted,
    halves,
    moved_by,
    survivors,
    take_rows,
    true_first,
)
from mxnet._core.export.onnx.terms import Dim, Term, concat, smaller, stack
from mxnet._core.kernels.suppression import Overlap
from mxnet._core.ops.vision.proposals import anchor_sizes


def _grid(x: Term, y: Term, height: Dim, width: Dim) -> Term:
    """Every pair (x, y), of shape (height, width, 1, 2)."""
    return stack([x.expand(height, width), y.unsqueeze(1).expand(height, width)], 2).unsqueeze(2)


@rule("_contrib_MultiBoxPrior")
def multibox_prior(c: Context) -> Term:
    attrs, space = c.attrs, c.sizes()[2:4]
    height, width = (c.number(size, torch.float64) for size in space)
    steps = [height.like(each) for each in attrs.steps] if min(attrs.steps) > 0 else [1 / height, 1 / width]
    y, x = (
        (c.arange(size).cast(torch.float32) + offset) * step.cast(torch.float32)
        for size, offset, step in zip(space, attrs.offsets, steps, strict=True)
    )
    kinds = [(size, attrs.ratios[0]) for size in attrs.sizes] + [(attrs.sizes[0], ratio) for ratio in attrs.ratios[1:]]
    reach = height.like([(size * ratio**0.5 / 2, size / ratio**0.5 / 2) for size, ratio in kinds])
    reach = (reach * concat([height / width, height.like([1])], 0)).cast(torch.float32)
    centres = _grid(x, y, *space)
    anchors = concat([centres - reach, centres + reach], -1).reshape(1, -1, 4)
    return anchors.op("Clip", 0, 1) if attrs.clip else anchors


@rule("_contrib_MultiBoxDetection")
def multibox_detection(c: Context) -> Term:
    attrs, (batch, kinds, count) = c.attrs, c.sizes()
    probabilities, offsets, anchors = (each.widened() for each in c.inputs)
    probabilities = probabilities.where(~c.arange(kinds).equals(attrs.background_id).unsqueeze(1), -math.inf)
    scores = probabilities.reduce("ReduceMax", 1, keep=False)
    winners = probabilities.op("ArgMax", axis=1, keepdims=0)
    classes = (winners - (winners > attrs.background_id).cast(torch.int64)).cast(scores.dtype)
    boxes = moved_by(converted(anchors, "corner", "center"), offsets.reshape(batch, count, 4) * attrs.variances)
    rows = concat([classes.unsqueeze(2), scores.unsqueeze(2), boxes.op("Clip", 0, 1) if attrs.clip else boxes], 2)
    valid = scores >= attrs.threshold
    unsorted = compacted(c, rows, valid, count)
    if not 0 < attrs.nms_threshold <= 1:
        return unsorted
    best = smaller(count, attrs.nms_topk) if attrs.nms_topk > 0 else count
    order, valid = best_first(scores, valid, best)
    ranked = take_rows(rows, order).where(valid.unsqueeze(2), -1)
    groups = None if attrs.force_suppress else ranked.field(0)
    alive = survivors(c, ranked.cut(2, 2), groups, valid, Overlap(attrs.nms_threshold, inclusive=True))
    # A suppressed row, or one beyond nms_topk, keeps all but its class.
    classes = ranked.field(0).where(alive, -1).pad([0, 0], [0, count - best], -1)
    return concat([classes.unsqueeze(2), concat([ranked, unsorted.cut(1, best)], 1).cut(2, 1)], 2)


def _proposed_rows(c: Context) -> Term:
    """Corners and a score for each anchor of each image."""
    attrs, (batch, _, height, width) = c.attrs, c.sizes()
    scores, offsets, info = (each.widened() for each in c.inputs)
    sizes, stride = anchor_sizes(attrs.feature_stride, attrs.scales, attrs.ratios), attrs.feature_stride
    scores = scores.cut(1, len(sizes)).transpose(0, 2, 3, 1).unsqueeze(4)
    offsets = offsets.transpose(0, 2, 3, 1).reshape(batch, height, width, len(sizes), 4)
    cells = _grid(c.arange(width), c.arange(height), height, width).cast(scores.dtype)
    parts = (cells * stride + (stride - 1) / 2, scores.like(sizes))
    anchors = concat([each.expand(height, width, len(sizes), 2) for each in parts], -1)
    boxes = converted(anchors, "center", "corner") + offsets if attrs.iou_loss else moved_by(anchors, offsets)
    info, outwards = info.unsqueeze(1, 2, 3), [-0.5, -0.5, 0.5, 0.5]
    limits = info.op("Gather", c.ints(1, 0, 1, 0), axis=-1)
    boxes = (boxes - outwards).op("Min", limits - 1).op("Max", 0)
    least, (starts, ends) = info.cut(-1, 2) * attrs.rpn_min_size, halves(boxes)

    def either(mask: Term) -> Term:
        return mask.cut(-1, 0, 1) | mask.cut(-1, 1, 2)

    is_small = either(ends - starts + 1 < least)
    is_padding = either(cells >= (limits.cut(-1, 0, 2) / stride).op("Floor"))
    boxes = (boxes + least * outwards).where(is_small, boxes)
    scores = scores.where(~(is_small | is_padding | scores.op("IsNaN")), -1)
    return concat([boxes, scores], -1).reshape(batch, height * width * len(sizes), 5)


@rule("_contrib_Proposal", "_contrib_MultiProposal")
def proposal(c: Context) -> list[Term]:
    attrs, rows = c.attrs, _proposed_rows(c)
    batch, wanted = c.sizes()[0], attrs.rpn_post_nms_top_n
    count = smaller(rows.size(1), attrs.rpn_pre_nms_top_n) if attrs.rpn_pre_nms_top_n > 0 else rows.size(1)
    rows = take_rows(rows, rows.field(4).top(count, 1))
    alive = survivors(
        c, rows.cut(2, 0, 4), None, c.full([batch, count], 1, torch.bool), Overlap(attrs.threshold, margin=1)
    )
    # Too few survivors are repeated in turn.
    turns = c.arange(wanted) % alive.cast(torch.int64).reduce("ReduceSum", 1)
    rows = take_rows(rows, true_first(c, alive, count).op("GatherElements", turns, axis=1)).reshape(-1, 5)
    images = (c.arange(batch * wanted) // wanted).cast(rows.dtype).unsqueeze(1)
    return [concat([images, rows.cut(1, 0, 4)], 1), rows.cut(1, 4)][: 1 + attrs.output_score]
