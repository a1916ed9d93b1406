"""Ranking and greedy matching, for each image of a batch.

On a CPU they narrow the work to what is valid. On a GPU that would be a sync, so there they work on masks.
"""

from __future__ import annotations

import math

import torch
from torch import Tensor

_FIRST_ROUNDS = 4  # of matching on a GPU, before the host asks whether any pair is left


def take_rows(data: Tensor, positions: Tensor) -> Tensor:
    """``data[image, positions[image]]`` for every image."""
    return data.gather(1, positions[..., None].expand(-1, -1, data.shape[2]))


def true_first(mask: Tensor) -> Tensor:
    """The positions along the last axis where ``mask`` holds, in order, and then the others."""
    return (~mask).to(torch.uint8).argsort(dim=-1, stable=True)


def _most_in_a_row(mask: Tensor) -> int:
    return int(mask.sum(1).max()) if mask.numel() else 0


def best_first(scores: Tensor, valid: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    """The positions of the best valid scores in each row, ties in order, and which of them are valid.

    There are at most ``limit`` if that is positive, and else as many as the fullest row has.
    """
    scores = torch.where(valid, scores.clamp(min=torch.finfo(scores.dtype).min), -math.inf)
    if not scores.is_cpu:
        order = scores.argsort(dim=1, descending=True, stable=True)[:, : limit if limit > 0 else _most_in_a_row(valid)]
        return order, valid.gather(1, order)
    count = _most_in_a_row(valid)
    if 0 < limit < count:
        # Sorting only what reaches the last place is much faster when there are many scores.
        valid = valid & (scores >= scores.topk(limit, sorted=False).values.amin(1, keepdim=True))
        count = limit
    if not count:
        return torch.zeros_like(valid[:, :0], dtype=torch.long), valid[:, :0]
    rows, columns = valid.nonzero().unbind(1)
    totals = valid.sum(1)
    places = torch.arange(len(rows), device=scores.device) - (totals.cumsum(0) - totals)[rows]
    positions = rows.new_zeros(len(valid), int(totals.max())).index_put_((rows, places), columns)
    filled = torch.arange(positions.shape[1], device=scores.device) < totals[:, None]
    order = torch.where(filled, scores.gather(1, positions), -math.inf).argsort(dim=1, descending=True, stable=True)
    return positions.gather(1, order[:, :count]), filled[:, :count]


def greedy_matches(scores: Tensor, allowed: Tensor) -> Tensor:
    """Each row's column, or -1, when allowed pairs are taken best first. Scores are ``(images, rows, columns)``."""
    matches = torch.full(scores.shape[:2], -1, device=scores.device)
    if not scores.numel():
        return matches
    scores = torch.where(allowed, scores.clamp(min=torch.finfo(scores.dtype).min), -math.inf)
    columns = torch.arange(scores.shape[2], device=scores.device)
    if not scores.is_cpu:
        return _match_by_masks(scores, columns, matches)
    while True:
        rows, mutual = _mutual_pairs(scores, columns)
        image, column = mutual.nonzero().unbind(1)
        if not len(image):
            return matches
        row = rows[image, column]
        matches[image, row] = column
        scores[image, row] = -math.inf
        scores[image, :, column] = -math.inf


def _mutual_pairs(scores: Tensor, columns: Tensor) -> tuple[Tensor, Tensor]:
    """Each column's best row, and whether it is that row's best column. All such pairs can be taken at once."""
    best, rows = scores.max(1)
    is_tall = scores.shape[1] > scores.shape[2]
    wanted = take_rows(scores, rows).argmax(2) if is_tall else scores.argmax(2).gather(1, rows)
    return rows, (best > -math.inf) & (wanted == columns)


def _match_by_masks(scores: Tensor, columns: Tensor, matches: Tensor) -> Tensor:
    most_rounds, next_look = min(scores.shape[1:]), _FIRST_ROUNDS  # each round takes a pair, if any is left
    for done in range(most_rounds):
        if done == next_look:
            if scores.max() == -math.inf:
                break
            next_look *= 2
        rows, mutual = _mutual_pairs(scores, columns)
        matches.scatter_add_(1, rows, (columns + 1) * mutual)
        scores.masked_fill_((matches >= 0)[..., None], -math.inf).masked_fill_(mutual[:, None], -math.inf)
    return matches
