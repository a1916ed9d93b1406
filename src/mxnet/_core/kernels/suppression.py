"""Overlaps of boxes, and greedy non-maximum suppression. Boxes are ``(left, top, right, bottom)``."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from mxnet._core.kernels import layout, native
from mxnet._core.kernels.transfers import upload

_BLOCK = 512
_DEVICE_PAIRS = 1 << 23  # in one table of overlaps on a GPU, which has a few temporaries of its size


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
    if not boxes.is_cpu:
        return _survivors_on_device(torch.cat([boxes, classes[..., None]], -1), valid, rule, limit)
    alive = torch.zeros_like(valid)
    for image in range(len(boxes)):
        alive[image, _survivors_by_blocks(boxes[image], classes[image], valid[image].nonzero()[:, 0], rule, limit)] = 1
    return alive


def _are_close(first: Tensor, second: Tensor, rule: Overlap) -> Tensor:
    overlap = intersection_over_union(first, second, rule.margin)
    return overlap >= rule.threshold if rule.inclusive else overlap > rule.threshold


def _unsuppressed(conflicts: Tensor) -> Tensor:
    """The boxes that no earlier survivor conflicts with, from a table ``(..., n, n)``."""
    threats = conflicts.triu(1)
    # Each round settles at least one more link of every chain of overlapping boxes.
    alive = threats.new_ones(threats.shape[:-1])
    while not torch.equal(alive, revised := ~(threats & alive[..., None]).any(-2)):
        alive = revised
    return alive


def _survivors_by_blocks(boxes: Tensor, classes: Tensor, candidates: Tensor, rule: Overlap, limit: int) -> Tensor:
    def conflicts(rows: Tensor, columns: Tensor) -> Tensor:
        return _are_close(boxes[rows], boxes[columns], rule) & (classes[rows, None] == classes[columns])

    kept = candidates[:0]
    for block in candidates.split(_BLOCK):
        for earlier in kept.split(8 * _BLOCK):
            block = block[~conflicts(earlier, block).any(0)]
        kept = torch.cat([kept, block[_unsuppressed(conflicts(block, block))]])
        if len(kept) >= limit:
            break
    return kept[:limit]


def _survivors_on_device(fields: Tensor, valid: Tensor, rule: Overlap, limit: int) -> Tensor:
    """``fields`` are corners and a class. Each choice depends on those before it, so the host makes them."""
    if not valid.numel():
        return valid
    if layout.is_native(torch.empty(1, dtype=fields.dtype)):  # its kernel needs a few numbers for each box, once
        host = torch.cat([fields, valid[..., None].to(fields.dtype)], -1).cpu()
        return upload(survivors(host[..., :4], host[..., 4], host[..., 5] != 0, rule, limit), fields.device)
    alive, kept = torch.zeros_like(valid), torch.zeros(len(valid), dtype=torch.long, device="cpu")
    for start in range(0, valid.shape[1], _BLOCK):
        block, free = fields[:, start : start + _BLOCK], valid[:, start : start + _BLOCK]
        for threats in _threats(fields[:, :start], alive[:, :start], block, rule):
            free = free & ~threats.any(1)
        table = torch.cat([*_threats(block, free, block, rule), free[:, None]], 1).cpu()
        chosen = table[:, -1] & _unsuppressed(table[:, :-1])
        chosen &= kept[:, None] + chosen.cumsum(1) <= limit
        alive[:, start : start + _BLOCK] = upload(chosen, alive.device)
        kept += chosen.sum(1)
        if kept.min() >= limit:
            break
    return alive


def _threats(fields: Tensor, alive: Tensor, block: Tensor, rule: Overlap) -> Iterator[Tensor]:
    """Which of the boxes that are alive conflict with which of ``block``, a few rows of that table at a time."""
    step = max(1, _DEVICE_PAIRS // (block.shape[0] * block.shape[1]))
    for start in range(0, fields.shape[1], step):
        rows = fields[:, start : start + step]
        conflicts = _are_close(rows[..., :4], block[..., :4], rule) & (rows[..., 4:] == block[:, None, :, 4])
        yield conflicts & alive[:, start : start + step, None]
