"""Overlaps of boxes, and greedy non-maximum suppression. Boxes are ``(left, top, right, bottom)``."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor

from mxnet._core.kernels import layout, native

_BLOCK = 512


class Overlap(NamedTuple):
    """When one box suppresses another."""

    threshold: float
    inclusive: bool = False  # an overlap equal to the threshold suppresses too
    margin: float = 0.0  # added to every length: 1 where both corners are pixels inside the box


def intersection_over_union(first: Tensor, second: Tensor, margin: float = 0.0) -> Tensor:
    """Of every pair, ``(..., n, m)`` for boxes ``(..., n, 4)`` and ``(..., m, 4)``. Empty boxes overlap nothing."""

    def area(left: Tensor, top: Tensor, right: Tensor, bottom: Tensor) -> Tensor:
        return (right - left).add_(margin).clamp_(min=0) * (bottom - top).add_(margin).clamp_(min=0)

    one, other = first.unsqueeze(-2).unbind(-1), second.unsqueeze(-3).unbind(-1)
    shared = area(*map(torch.maximum, one[:2], other[:2]), *map(torch.minimum, one[2:], other[2:]))
    return torch.where(shared > 0, shared / (area(*one) + area(*other) - shared), 0)


def survivors(boxes: Tensor, classes: Tensor | None, valid: Tensor, rule: Overlap, limit: int | None = None) -> Tensor:
    """A mask of the first ``limit`` valid boxes that no earlier survivor of their class suppresses.

    ``boxes`` is ``(images, n, 4)``, best first. ``classes`` and ``valid`` are ``(images, n)``.
    """
    limit = boxes.shape[1] if limit is None else limit
    classes = torch.zeros_like(valid, dtype=boxes.dtype) if classes is None else classes.to(boxes.dtype)
    if layout.is_native(boxes):
        alive = valid.to(torch.float32, memory_format=torch.contiguous_format)
        native.module.suppress(boxes.contiguous(), classes.contiguous(), alive, *rule, limit)
        return alive != 0
    alive = torch.zeros_like(valid)
    for image in range(len(boxes)):
        alive[image, _survivors_by_blocks(boxes[image], classes[image], valid[image].nonzero()[:, 0], rule, limit)] = 1
    return alive


def _survivors_by_blocks(boxes: Tensor, classes: Tensor, candidates: Tensor, rule: Overlap, limit: int) -> Tensor:
    def conflicts(rows: Tensor, columns: Tensor) -> Tensor:
        overlap = intersection_over_union(boxes[rows], boxes[columns], rule.margin)
        close = overlap >= rule.threshold if rule.inclusive else overlap > rule.threshold
        return close & (classes[rows, None] == classes[columns])

    kept = candidates[:0]
    for block in candidates.split(_BLOCK):
        for earlier in kept.split(8 * _BLOCK):
            block = block[~conflicts(earlier, block).any(0)]
        threats = conflicts(block, block).triu(1)
        # Each round settles at least one more link of every chain of overlapping boxes.
        alive = torch.ones_like(block, dtype=torch.bool)
        while not torch.equal(alive, revised := ~(threats & alive[:, None]).any(0)):
            alive = revised
        kept = torch.cat([kept, block[alive]])
        if len(kept) >= limit:
            break
    return kept[:limit]
