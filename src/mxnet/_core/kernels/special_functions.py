"""Distribution functions that NumPy lacks."""

from __future__ import annotations

import torch


def chi_square_tail(statistic: float, degrees_of_freedom: int) -> float:
    """The probability that a chi-square variable exceeds ``statistic``."""
    shape, bound = torch.tensor([degrees_of_freedom / 2, statistic / 2], dtype=torch.float64)
    return torch.special.gammaincc(shape, bound).item()
