"""The region proposals of Faster R-CNN. Here both corners of a box are pixels inside it."""

from __future__ import annotations

import math

import torch
from torch import Tensor

from mxnet._core.kernels import division
from mxnet._core.kernels.precision import widened
from mxnet._core.kernels.suppression import Overlap, survivors
from mxnet._core.kernels.transfers import upload
from mxnet._core.ops.vision.boxes import moved_by
from mxnet._core.ops.vision.ranking import best_first, take_rows, true_first
from mxnet._core.registry.attributes import Attrs, Floats
from mxnet._core.registry.operators import op
from mxnet._core.registry.rules import UNKNOWN, Shapes, float_type, known, require


def anchor_sizes(stride: int, scales: Floats, ratios: Floats) -> list[tuple[float, float]]:
    """The width and height for each ratio and scale."""
    sizes = []
    for ratio in ratios:
        across = math.floor(math.sqrt(math.floor(stride * stride / ratio)) + 0.5)
        sizes += [(across * scale, math.floor(across * ratio + 0.5) * scale) for scale in scales]
    return sizes


def _anchors(height: int, width: int, stride: int, scales: Floats, ratios: Floats) -> Tensor:
    """``(x, y, width, height)`` for each pixel, ratio and scale."""
    sizes = anchor_sizes(stride, scales, ratios)
    y, x = (torch.arange(length) * stride + (stride - 1) / 2 for length in (height, width))
    centres = torch.stack(torch.meshgrid(x, y, indexing="xy"), -1)[:, :, None]
    return torch.cat(torch.broadcast_tensors(centres, torch.tensor(sizes)), -1)


def _shape(shapes: Shapes, attrs: Attrs) -> None:
    for name in ("scales", "ratios"):
        values = getattr(attrs, name)
        require(values and min(values) > 0, f"{name} must be one or more positive values, got {values}.")
    for name in ("feature_stride", "rpn_post_nms_top_n"):
        require(getattr(attrs, name) > 0, f"{name} must be at least 1, got {getattr(attrs, name)}.")
    kinds = len(attrs.scales) * len(attrs.ratios)
    shapes.input(0, (UNKNOWN, 2 * kinds, UNKNOWN, UNKNOWN))
    if known(scores := shapes.inputs[0]):
        batch, _, height, width = scores
        require(height and width, f"cls_prob must have at least one pixel, got shape {scores}.")
        shapes.input(1, (batch, 4 * kinds, height, width))
        shapes.input(2, (batch, 3))
        for index, columns in enumerate((5, 1)[: len(shapes.outputs)]):
            shapes.output(index, (batch * attrs.rpn_post_nms_top_n, columns))


def proposal(
    cls_prob: Tensor,
    bbox_pred: Tensor,
    im_info: Tensor,
    *,
    rpn_pre_nms_top_n: int = 6000,
    rpn_post_nms_top_n: int = 300,
    threshold: float = 0.7,
    rpn_min_size: int = 16,
    scales: Floats = (4, 8, 16, 32),
    ratios: Floats = (0.5, 1, 2),
    feature_stride: int = 16,
    output_score: bool = False,
    iou_loss: bool = False,
) -> Tensor | tuple[Tensor, Tensor]:
    """``rpn_post_nms_top_n`` rows of ``(image, left, top, right, bottom)`` for each image. The gradient is zero.

    Each pixel has ``kinds = len(ratios) * len(scales)`` anchors. They are moved, clipped to the image, ranked and
    suppressed. Too few survivors are repeated.

    Parameters
    ----------
    cls_prob : NDArray or Symbol
        Of shape ``(batch, 2 * kinds, height, width)``. The second half of the channels scores the anchors as objects.
    bbox_pred : NDArray or Symbol
        Offsets from the anchors, of shape ``(batch, 4 * kinds, height, width)``.
    im_info : NDArray or Symbol
        For each image, its height, its width and the scale by which it was resized.
    rpn_pre_nms_top_n : int
        How many of the best boxes take part in suppression. Below 1, all do.
    rpn_post_nms_top_n : int
        How many rows each image gives.
    threshold : float
        The intersection over union above which the worse of two boxes is suppressed.
    rpn_min_size : int
        Boxes with a side below this, times the image's scale, get the score -1.
    scales : tuple of float
        The sides of the anchors, in units of ``feature_stride``.
    ratios : tuple of float
        Their heights divided by their widths.
    feature_stride : int
        The number of image pixels per pixel of the feature map.
    output_score : bool
        Also give the scores, as a column.
    iou_loss : bool
        Add the offsets to the corners, instead of moving the centre and scaling the size.
    """
    batch, channels, height, width = cls_prob.shape
    scores = widened(cls_prob.detach())[:, channels // 2 :].permute(0, 2, 3, 1)
    offsets = widened(bbox_pred.detach()).permute(0, 2, 3, 1).unflatten(3, (channels // 2, 4))
    info = widened(im_info.detach())[:, None, None, None]
    anchors = upload(_anchors(height, width, feature_stride, scales, ratios).to(scores.dtype), scores.device)
    outwards = upload(torch.tensor([-0.5, -0.5, 0.5, 0.5], dtype=scores.dtype), scores.device)
    boxes = moved_by(anchors, torch.zeros_like(anchors)) + offsets if iou_loss else moved_by(anchors, offsets)
    image_size = info[..., :2].flip(-1)
    boxes = torch.minimum(boxes - outwards, image_size.tile(2) - 1).clamp(min=0)

    least = rpn_min_size * info[..., 2:]
    small = (boxes[..., 2:] - boxes[..., :2] + 1 < least).any(-1)
    stride = division.divisor_for(anchors, feature_stride)
    padding = ((anchors[..., :2] / stride).floor() >= (image_size / stride).floor()).any(-1)
    boxes = torch.where(small[..., None], boxes + least * outwards, boxes)
    scores = torch.where(small | padding | scores.isnan(), -1, scores)
    rows = torch.cat([boxes, scores[..., None]], -1).flatten(1, 3)

    order, valid = best_first(rows[..., 4], torch.ones_like(rows[..., 4], dtype=torch.bool), rpn_pre_nms_top_n)
    rows = take_rows(rows, order)
    alive = survivors(rows[..., :4], None, valid, Overlap(threshold, margin=1), rpn_post_nms_top_n)
    turns = torch.arange(rpn_post_nms_top_n, device=rows.device) % alive.sum(1, keepdim=True)
    rows = take_rows(rows, true_first(alive).gather(1, turns)).flatten(0, 1).to(cls_prob.dtype)
    images = torch.arange(batch, device=rows.device).repeat_interleave(rpn_post_nms_top_n).to(rows.dtype)
    regions = torch.cat([images[:, None], rows[:, :4]], 1)
    return (regions, rows[:, 4:].clone()) if output_score else regions


def _outputs(attrs: Attrs) -> tuple[str, ...]:
    return ("output", "score") if attrs.output_score else ("output",)


for _name in ("_contrib_Proposal", "_contrib_MultiProposal"):
    op(_name, shape=_shape, dtype=float_type, outputs=_outputs)(proposal)
