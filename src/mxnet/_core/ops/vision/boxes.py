"""Bounding boxes: overlaps, suppression, matching, and offsets from anchors."""

from __future__ import annotations

import math
from typing import Literal

import torch
from torch import Tensor

from mxnet._core.kernels import clamping
from mxnet._core.kernels.precision import widened
from mxnet._core.kernels.suppression import Overlap, intersection_over_union, survivors
from mxnet._core.kernels.transfers import upload
from mxnet._core.ops.tensor.traced import is_traced
from mxnet._core.ops.vision.ranking import best_first, greedy_matches, take_rows, true_first
from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import numbered, op
from mxnet._core.registry.rules import UNKNOWN, Shape, Shapes, float_type, forward, known, require, show

BoxFormat = Literal["corner", "center"]


def converted(boxes: Tensor, source: BoxFormat, target: BoxFormat) -> Tensor:
    """Corners are ``(left, top, right, bottom)``, and the centre format is ``(x, y, width, height)``."""
    if source == target:
        return boxes
    first, second = boxes[..., :2], boxes[..., 2:]
    if target == "center":
        return torch.cat([(first + second) / 2, second - first], -1)
    return torch.cat([first - second / 2, first + second / 2], -1)


def offsets_between(anchors: Tensor, boxes: Tensor) -> Tensor:
    """The shift of the centre in anchor sizes, then the logarithm of the growth. Both inputs are corners."""
    anchors, boxes = converted(anchors, "corner", "center"), converted(boxes, "corner", "center")
    sizes = anchors[..., 2:]
    return torch.cat([(boxes[..., :2] - anchors[..., :2]) / sizes, (boxes[..., 2:] / sizes).log()], -1)


def moved_by(anchors: Tensor, offsets: Tensor, most_growth: float = math.inf) -> Tensor:
    """The inverse of ``offsets_between``, for anchors in the centre format. It gives corners."""
    sizes = anchors[..., 2:]
    centres = offsets[..., :2] * sizes + anchors[..., :2]
    halves = clamping.clamp(offsets[..., 2:], high=most_growth).exp() * sizes / 2
    return torch.cat([centres - halves, centres + halves], -1)


def _nms_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.unify()
    if (data := shapes.inputs[0]) is None:
        return
    require(len(data) >= 2, f"data must have the shape (..., boxes, fields), got {show(data)}.")
    corners = range(attrs.coord_start, attrs.coord_start + 4)
    fields = [*corners, attrs.score_index, *[attrs.id_index] * (attrs.id_index >= 0)]
    require(
        len(set(fields)) == len(fields) and min(fields) >= 0 and (data[-1] == UNKNOWN or max(fields) < data[-1]),
        f"coord_start={attrs.coord_start} (four fields), score_index={attrs.score_index} and id_index={attrs.id_index} "
        f"must name different fields on the last axis of data, which has shape {show(data)}.",
    )


@op("_contrib_box_nms", "_contrib_box_non_maximum_suppression", shape=_nms_shape, dtype=float_type, outputs=numbered(1))
def box_nms(
    data: Tensor,
    *,
    overlap_thresh: float = 0.5,
    valid_thresh: float = 0,
    topk: int = -1,
    coord_start: int = 2,
    score_index: int = 1,
    id_index: int = -1,
    background_id: int = -1,
    force_suppress: bool = False,
    in_format: BoxFormat = "corner",
    out_format: BoxFormat = "corner",
) -> Tensor:
    """Non-maximum suppression of ``(..., boxes, fields)``: the surviving rows, best first, and then rows of -1.

    A survivor removes each later box that overlaps it too much. The result has the shape of ``data``.

    Parameters
    ----------
    data : NDArray or Symbol
        One row of fields for each box. Each list of boxes is treated on its own.
    overlap_thresh : float
        The intersection over union above which a box is removed.
    valid_thresh : float
        The score that a box must exceed to take part.
    topk : int
        How many of the best boxes take part. -1 means all, and 0 returns the data as it is.
    coord_start : int
        The first of the four fields that hold the box.
    score_index : int
        The field of the score.
    id_index : int
        The field of the class, so that a box removes only those of its own class. -1 means that there is none.
    background_id : int
        With ``id_index``, a class whose boxes are dropped.
    force_suppress : bool
        Remove overlapping boxes whatever their class.
    in_format, out_format : str
        The boxes of the data and of the result: ``corner`` is left, top, right, bottom, and ``center`` is x, y, width,
        height.

    Examples
    --------
    >>> boxes = mx.nd.array([[0.5, 0, 0, 4, 4], [0.75, 0, 0, 4, 5]])
    >>> mx.nd.contrib.box_nms(boxes, coord_start=1, score_index=0).asnumpy().tolist()
    [[0.75, 0.0, 0.0, 4.0, 5.0], [-1.0, -1.0, -1.0, -1.0, -1.0]]
    """
    if topk == 0 or not data.numel():
        return data.clone()
    rows = data.reshape(-1, *data.shape[-2:])
    corners = slice(coord_start, coord_start + 4)
    scores = widened(rows.detach()[..., score_index])
    valid = scores > valid_thresh
    if id_index >= 0:
        valid &= rows.detach()[..., id_index] != background_id
    order, valid = best_first(scores, valid, topk)
    ranked = take_rows(rows, order)
    fields = widened(ranked.detach())
    classes = None if force_suppress or id_index < 0 else fields[..., id_index].trunc()
    alive = survivors(converted(fields[..., corners], in_format, "corner"), classes, valid, Overlap(overlap_thresh))
    if in_format != out_format:
        boxes = converted(ranked[..., corners], in_format, out_format)
        ranked = torch.cat([ranked[..., : corners.start], boxes, ranked[..., corners.stop :]], -1)
    result = torch.full(rows.shape, -1, dtype=data.dtype, device=data.device)
    result[:, : order.shape[1]] = take_rows(torch.where(alive[..., None], ranked, -1), true_first(alive))
    return result.view(data.shape)


def _iou_shape(attrs: Attrs, lhs: Shape, rhs: Shape) -> Shape:
    for name, shape in (("lhs", lhs), ("rhs", rhs)):
        require(len(shape) >= 2 and shape[-1] == 4, f"{name} must have the shape (..., boxes, 4), got {show(shape)}.")
    return (*lhs[:-1], *rhs[:-1])


@op("_contrib_box_iou", shape=forward(_iou_shape), dtype=float_type)
def box_iou(lhs: Tensor, rhs: Tensor, *, format: BoxFormat = "corner") -> Tensor:
    """The intersection over union of each box of ``lhs`` with each box of ``rhs``. The gradient is zero.

    Parameters
    ----------
    lhs, rhs : NDArray or Symbol
        Boxes of shape ``(..., boxes, 4)``. The result has the shape ``(*lhs.shape[:-1], *rhs.shape[:-1])``.
    format : str
        ``corner`` is left, top, right, bottom, and ``center`` is x, y, width, height.

    Examples
    --------
    >>> mx.nd.contrib.box_iou(mx.nd.array([[0, 0, 2, 2]]), mx.nd.array([[0, 0, 1, 1], [5, 5, 6, 6]])).asnumpy().tolist()
    [[0.25, 0.0]]
    """
    first, second = (converted(widened(each.detach()).reshape(-1, 4), format, "corner") for each in (lhs, rhs))
    if is_traced(first):
        return intersection_over_union(first, second).to(lhs.dtype).reshape(*lhs.shape[:-1], *rhs.shape[:-1])
    result = lhs.new_empty(len(first), len(second))
    step = max(1, (1 << 18) // max(1, len(second)))  # keeps the temporaries in the cache
    for start in range(0, len(first), step):
        result[start : start + step] = intersection_over_union(first[start : start + step], second)
    return result.view(*lhs.shape[:-1], *rhs.shape[:-1])


def _matching_shape(attrs: Attrs, data: Shape) -> list[Shape]:
    require(len(data) >= 2, f"data must have the shape (..., rows, columns), got {show(data)}.")
    return [data[:-1], (*data[:-2], data[-1])]


@op("_contrib_bipartite_matching", shape=forward(_matching_shape), dtype=float_type, outputs=numbered(2))
def bipartite_matching(
    data: Tensor, *, is_ascend: bool = False, threshold: float, topk: int = -1
) -> tuple[Tensor, Tensor]:
    """Pairs rows with columns, highest score first, while scores exceed ``threshold``. ``is_ascend`` reverses both.

    The results are each row's column and each column's row, or -1. A positive ``topk`` stops after ``topk + 1``
    pairs, as in MXNet. The gradient is zero.

    Parameters
    ----------
    data : NDArray or Symbol
        Scores, of shape ``(..., rows, columns)``. The results are ``(..., rows)`` and ``(..., columns)``.
    is_ascend : bool
        Take the lowest scores first, while they are below ``threshold``.
    threshold : float
        The score that a pair must beat.
    topk : int
        Limits the number of pairs if it is positive.
    """
    *batch, height, width = data.shape
    sign = -1 if is_ascend else 1
    scores = widened(data.detach()).reshape(math.prod(batch), height, width) * sign
    columns = greedy_matches(scores, scores > threshold * sign)
    if topk > 0 and width:
        order, valid = best_first(scores.gather(2, columns.clamp(min=0)[..., None])[..., 0], columns >= 0, topk + 1)
        taken = torch.zeros_like(columns).scatter_add_(1, order, valid.long())
        columns = torch.where(taken > 0, columns, -1)
    positions = torch.arange(height, device=data.device).expand_as(columns)
    rows = columns.new_full((len(columns), width + 1), -1).scatter_(1, columns + 1, positions)[:, 1:]
    return columns.to(data.dtype).view(*batch, height), rows.to(data.dtype).reshape(*batch, width)


def _encode_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.input(2, (UNKNOWN, UNKNOWN, 4))
    shapes.unify([2], [0, 1])
    batch, count, _ = shapes.inputs[2] or ()
    for index, shape in {0: (batch, count), 1: (batch, count), 3: (batch, UNKNOWN, 4), 4: (4,), 5: (4,)}.items():
        shapes.input(index, shape)


@op("_contrib_box_encode", shape=_encode_shape, dtype=float_type, outputs=numbered(2))
def box_encode(
    samples: Tensor, matches: Tensor, anchors: Tensor, refs: Tensor, means: Tensor, stds: Tensor
) -> tuple[Tensor, Tensor]:
    """The standardised offsets from each anchor to the box of ``refs`` that ``matches`` names, and a mask.

    Boxes are corners. Both results are 0 where ``samples`` is not positive. The gradient is zero.

    The offsets are the shift of the centre in anchor sizes, and the logarithm of the growth in width and height. Both
    results have the shape of ``anchors``.

    Parameters
    ----------
    samples : NDArray or Symbol
        Of shape ``(batch, anchors)``: 1 for an anchor that has an object, and 0 or -1 otherwise.
    matches : NDArray or Symbol
        Of shape ``(batch, anchors)``: each anchor's row of ``refs``.
    anchors : NDArray or Symbol
        Of shape ``(batch, anchors, 4)``.
    refs : NDArray or Symbol
        The objects' boxes, of shape ``(batch, objects, 4)``.
    means, stds : NDArray or Symbol
        Four values each. An offset becomes ``(offset - mean) / std``.
    """
    positive, count = samples > 0.5, refs.shape[1]
    chosen = torch.where(positive, matches.detach(), 0)
    require(
        (~positive | ((chosen >= 0) & (chosen < count))).all(),
        f"matches must lie in [0, {count}) wherever samples is positive, since refs has {count} boxes.",
    )
    mask = positive[..., None].expand_as(anchors)
    if not count:
        return torch.zeros_like(anchors), mask.to(anchors.dtype)
    offsets = offsets_between(widened(anchors.detach()), take_rows(widened(refs.detach()), chosen.long()))
    return torch.where(mask, (offsets - means.detach()) / stds.detach(), 0).to(anchors.dtype), mask.to(anchors.dtype)


def _decode_shape(shapes: Shapes, attrs: Attrs) -> None:
    shapes.input(0, (UNKNOWN, UNKNOWN, 4))
    shapes.unify([0], [0])
    batch, count, _ = shapes.inputs[0] or ()
    shapes.input(1, (UNKNOWN, count, 4))
    if known(anchors := shapes.inputs[1]) and batch != UNKNOWN:
        require(anchors[0] in (1, batch), f"anchors must have shape {(1, count, 4)}, got {anchors}.")


@op("_contrib_box_decode", shape=_decode_shape, dtype=float_type)
def box_decode(
    data: Tensor,
    anchors: Tensor,
    *,
    std0: float = 1,
    std1: float = 1,
    std2: float = 1,
    std3: float = 1,
    clip: float = -1,
    format: BoxFormat = "center",
) -> Tensor:
    """The corners of the anchors after the offsets in ``data``, which are first multiplied by the four ``std``.

    It reverses ``box_encode`` for means of 0. The result has the shape of ``data``, and the gradient is zero.

    Parameters
    ----------
    data : NDArray or Symbol
        Offsets, of shape ``(batch, anchors, 4)``.
    anchors : NDArray or Symbol
        Of shape ``(1, anchors, 4)``, or with one list for each image.
    std0, std1, std2, std3 : float
        The factors for the offsets of x, y, width and height.
    clip : float
        If positive, the most that the logarithm of the growth may be.
    format : str
        That of the anchors: ``corner`` is left, top, right, bottom, and ``center`` is x, y, width, height.
    """
    offsets = widened(data.detach())
    offsets = offsets * upload(torch.tensor([std0, std1, std2, std3], dtype=offsets.dtype), data.device)
    centred = converted(widened(anchors.detach()), format, "center")
    return moved_by(centred, offsets, clip if clip > 0 else math.inf).to(data.dtype)
