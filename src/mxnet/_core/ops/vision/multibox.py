"""The anchors, training targets and detections of SSD. None of them has a gradient."""

from __future__ import annotations

import math

import torch
import torch.nn.functional as F
from torch import Tensor

from mxnet._core.docstrings import fill_doc
from mxnet._core.kernels.precision import widened
from mxnet._core.kernels.suppression import Overlap, intersection_over_union, survivors
from mxnet._core.kernels.transfers import upload
from mxnet._core.ops.vision.boxes import converted, moved_by, offsets_between
from mxnet._core.ops.vision.ranking import best_first, greedy_matches, take_rows, true_first
from mxnet._core.registry.attributes import Attrs, Floats
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import Shape, float_type, forward, require, show

# The pairs in one table of overlaps. A CPU keeps it in its cache, and a GPU syncs for each table.
_CPU_PAIRS = 1 << 20
_DEVICE_PAIRS = 1 << 24

_ANCHORS = """
anchor : NDArray or Symbol
    Corners, of shape ``(1, anchors, 4)``, as ``MultiBoxPrior`` gives them.
variances : tuple of float
    The units of the offsets of x, y, width and height: targets are divided by them, and predictions multiplied.
"""


def _prior_shape(attrs: Attrs, data: Shape) -> Shape:
    require(len(data) >= 4 and min(data[2:4]) > 0, f"data must be (batch, channels, height, width), got {show(data)}.")
    require(attrs.sizes and attrs.ratios, "sizes and ratios must each have at least one value.")
    require(min(attrs.ratios) > 0, f"ratios must be positive, got {attrs.ratios}.")
    steps, offsets = attrs.steps, attrs.offsets
    require(len(steps) == 2 and steps[0] * steps[1] >= 0, f"steps must be two values of one sign, got {steps}.")
    require(
        len(offsets) == 2 and all(0 <= each <= 1 for each in offsets),
        f"offsets must be two values between 0 and 1, got {offsets}.",
    )
    return (1, data[2] * data[3] * (len(attrs.sizes) + len(attrs.ratios) - 1), 4)


@op("_contrib_MultiBoxPrior", shape=forward(_prior_shape), dtype=float_type)
def multibox_prior(
    data: Tensor,
    *,
    sizes: Floats = (1,),
    ratios: Floats = (1,),
    clip: bool = False,
    steps: Floats = (-1, -1),
    offsets: Floats = (0.5, 0.5),
) -> Tensor:
    """Anchors around each pixel, as corners in fractions of the image.

    Each pixel gets every size with the first ratio, then the first size with every other ratio. The result has the
    shape ``(1, height * width * (len(sizes) + len(ratios) - 1), 4)``.

    Parameters
    ----------
    data : NDArray or Symbol
        A feature map of shape ``(batch, channels, height, width)``. Its values are not read.
    sizes : tuple of float
        The sides of square anchors, as fractions of the image's height.
    ratios : tuple of float
        Widths divided by heights.
    clip : bool
        Hold the corners between 0 and 1.
    steps : tuple of float
        The distance between centres, as ``(y, x)`` in fractions of the image. Unless positive, it is one pixel of the
        map.
    offsets : tuple of float
        Where the centre lies within a step, as ``(y, x)`` from 0 to 1.

    Examples
    --------
    >>> mx.nd.contrib.MultiBoxPrior(mx.nd.zeros((1, 1, 1, 1)), sizes=(0.5,)).asnumpy().tolist()
    [[[0.25, 0.25, 0.75, 0.75]]]
    """
    height, width = data.shape[2:4]
    steps = steps if min(steps) > 0 else (1 / height, 1 / width)
    kinds = [(size, ratios[0]) for size in sizes] + [(sizes[0], ratio) for ratio in ratios[1:]]
    halves = torch.tensor([(size * height / width * ratio**0.5 / 2, size / ratio**0.5 / 2) for size, ratio in kinds])
    y, x = ((torch.arange(data.shape[2 + axis]) + offsets[axis]) * steps[axis] for axis in (0, 1))
    centres = torch.stack(torch.meshgrid(x, y, indexing="xy"), -1)[:, :, None]
    anchors = torch.cat([centres - halves, centres + halves], -1).view(1, -1, 4)
    return upload((anchors.clamp(0, 1) if clip else anchors).to(data.dtype), data.device)


def _anchor_count(attrs: Attrs, anchor: Shape, name: str, scores: Shape) -> int:
    require(len(attrs.variances) == 4, f"variances must have four values, got {attrs.variances}.")
    require(
        len(anchor) == 3 and anchor[0] == 1 and anchor[1] > 0 and anchor[2] == 4,
        f"anchor must have the shape (1, anchors, 4), got {show(anchor)}.",
    )
    require(
        len(scores) == 3 and scores[1] > 0 and scores[2] == anchor[1],
        f"{name} must have the shape (batch, classes, {anchor[1]}), got {show(scores)}.",
    )
    return anchor[1]


def _target_shape(attrs: Attrs, anchor: Shape, label: Shape, cls_pred: Shape) -> list[Shape]:
    count, batch = _anchor_count(attrs, anchor, "cls_pred", cls_pred), cls_pred[0]
    require(
        len(label) == 3 and label[0] == batch and label[1] > 0 and label[2] >= 5,
        f"label must have the shape ({batch}, objects, 5 or more), got {show(label)}.",
    )
    require(
        attrs.negative_mining_ratio <= 0 or attrs.negative_mining_thresh > 0,
        f"negative_mining_thresh must be positive for mining, got {attrs.negative_mining_thresh}.",
    )
    return [(batch, count * 4), (batch, count * 4), (batch, count)]


def _assign(anchors: Tensor, boxes: Tensor, present: Tensor, threshold: float) -> tuple[Tensor, Tensor]:
    """Each anchor's object or -1, and its largest overlap with any."""
    overlaps = intersection_over_union(anchors, boxes).masked_fill_(~present[:, None], -1)
    matches = greedy_matches(overlaps, overlaps > 1e-6)
    best, nearest = overlaps.max(2)
    return torch.where((matches < 0) & (best > threshold), nearest, matches) if threshold > 0 else matches, best


@op(
    "_contrib_MultiBoxTarget",
    shape=forward(_target_shape),
    dtype=float_type,
    outputs=("loc_target", "loc_mask", "cls_target"),
)
@fill_doc(anchors=_ANCHORS)
def multibox_target(
    anchor: Tensor,
    label: Tensor,
    cls_pred: Tensor,
    *,
    overlap_threshold: float = 0.5,
    ignore_label: float = -1,
    negative_mining_ratio: float = -1,
    negative_mining_thresh: float = 0.5,
    minimum_negative_samples: int = 0,
    variances: Floats = (0.1, 0.1, 0.2, 0.2),
) -> tuple[Tensor, Tensor, Tensor]:
    """For each anchor: the offsets to its object, their mask, and the object's class plus one (0 is background).

    Each object takes its best free anchor first. The results have the shapes ``(batch, anchors * 4)``,
    ``(batch, anchors * 4)`` and ``(batch, anchors)``.

    Parameters
    ----------
    {anchors}
    label : NDArray or Symbol
        Of shape ``(batch, objects, 5 or more)``. A row is a class and four corners, and a class of -1 ends the image's
        list.
    cls_pred : NDArray or Symbol
        The predicted scores, of shape ``(batch, classes, anchors)``, with the background first. Mining reads them.
    overlap_threshold : float
        The intersection over union above which any other anchor takes an object too.
    ignore_label : float
        The class given to anchors that mining passes over, and to all of an image without objects.
    negative_mining_ratio : float
        If positive, the number of background anchors for each matched one. Those that ``cls_pred`` least takes for
        background are chosen.
    negative_mining_thresh : float
        Mining chooses only anchors that overlap every object by less than this.
    minimum_negative_samples : int
        The least number of background anchors that mining aims for in an image.
    """
    anchors, labels = widened(anchor.detach()), widened(label.detach())
    present = (labels[..., 0] == -1).cumsum(1) == 0
    objects = max(1, int(present.any(0).sum()))
    step = max(1, (_CPU_PAIRS if anchors.is_cpu else _DEVICE_PAIRS) // (objects * anchors.shape[1]))
    groups = zip(labels[:, :objects, 1:5].split(step), present[:, :objects].split(step), strict=True)
    assigned = [_assign(anchors, boxes, real, overlap_threshold) for boxes, real in groups]
    matches, best = (torch.cat(parts) for parts in zip(*assigned, strict=True))
    positive = matches >= 0
    negative = ~positive & present[:, :1]
    if negative_mining_ratio > 0:
        negative &= best < negative_mining_thresh
        wanted = (positive.sum(1, keepdim=True) * negative_mining_ratio).long().clamp(min=minimum_negative_samples)
        background = widened(cls_pred.detach()).softmax(1)[:, 0]
        most = max(1, int(wanted.max())) if wanted.is_cpu and len(wanted) else anchors.shape[1]
        order, valid = best_first(-background, negative, most)
        valid = valid & (torch.arange(order.shape[1], device=order.device) < wanted)
        negative = torch.zeros_like(matches).scatter_add_(1, order, valid.long()) > 0
    matched = take_rows(labels, matches.clamp(min=0))
    units = upload(torch.tensor(variances).to(anchors.dtype), anchors.device)
    offsets = offsets_between(anchors, matched[..., 1:5]) / units
    mask = positive[..., None].expand_as(offsets)
    classes = torch.where(positive, matched[..., 0] + 1, torch.where(negative, 0, ignore_label))
    dtype = anchor.dtype
    return torch.where(mask, offsets, 0).flatten(1).to(dtype), mask.flatten(1).to(dtype), classes.to(dtype)


def _detection_shape(attrs: Attrs, cls_prob: Shape, loc_pred: Shape, anchor: Shape) -> Shape:
    count = _anchor_count(attrs, anchor, "cls_prob", cls_prob)
    batch, classes, _ = cls_prob
    require(loc_pred == (batch, count * 4), f"loc_pred must have shape {(batch, count * 4)}, got {show(loc_pred)}.")
    require(0 <= attrs.background_id < classes, f"background_id must lie in [0, {classes}), got {attrs.background_id}.")
    return (batch, count, 6)


@op("_contrib_MultiBoxDetection", shape=forward(_detection_shape), dtype=float_type)
@fill_doc(anchors=_ANCHORS)
def multibox_detection(
    cls_prob: Tensor,
    loc_pred: Tensor,
    anchor: Tensor,
    *,
    clip: bool = True,
    threshold: float = 0.01,
    background_id: int = 0,
    nms_threshold: float = 0.5,
    force_suppress: bool = False,
    variances: Floats = (0.1, 0.1, 0.2, 0.2),
    nms_topk: int = -1,
) -> Tensor:
    """Rows of ``(class, score, left, top, right, bottom)``, best first. Classes are counted without the background.

    The result has the shape ``(batch, anchors, 6)``. Rows without a detection have the class -1.

    Parameters
    ----------
    cls_prob : NDArray or Symbol
        Probabilities, of shape ``(batch, classes, anchors)``.
    loc_pred : NDArray or Symbol
        Offsets from the anchors, of shape ``(batch, anchors * 4)``.
    {anchors}
    clip : bool
        Hold the corners between 0 and 1.
    threshold : float
        The probability that an anchor's best class must reach.
    background_id : int
        The class of ``cls_prob`` that stands for no object.
    nms_threshold : float
        The intersection over union from which the worse of two boxes is suppressed. A value outside (0, 1] switches off
        both sorting and suppression.
    force_suppress : bool
        Suppress across classes too.
    nms_topk : int
        If positive, only so many of the best boxes take part.
    """
    probabilities = widened(cls_prob.detach()).clone()
    probabilities[:, background_id] = -math.inf
    scores, winners = probabilities.max(1)
    valid = scores >= threshold
    classes = (winners - (winners > background_id).long()).to(scores.dtype)
    units = upload(torch.tensor(variances).to(scores.dtype), scores.device)
    offsets = widened(loc_pred.detach()).reshape(*scores.shape, 4) * units
    boxes = moved_by(converted(widened(anchor.detach()), "corner", "center"), offsets)
    rows = torch.cat([classes[..., None], scores[..., None], boxes.clamp(0, 1) if clip else boxes], -1)
    result = take_rows(torch.where(valid[..., None], rows, -1), true_first(valid))
    if 0 < nms_threshold <= 1:
        order, valid = best_first(scores, valid, nms_topk)
        ranked = torch.where(valid[..., None], take_rows(rows, order), -1)
        rule = Overlap(nms_threshold, inclusive=True)
        alive = survivors(ranked[..., 2:], None if force_suppress else ranked[..., 0], valid, rule)
        result[:, : order.shape[1]] = ranked
        result[..., 0].masked_fill_(~F.pad(alive, (0, scores.shape[1] - order.shape[1])), -1)
    return result.to(cls_prob.dtype)
