"""Which type each operator's inputs get under mixed precision. Eager calls, tracing and conversion all ask here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch

from mxnet._core.registry.attributes import Attrs
from mxnet._core.registry.operators import Operator

MIXED = (torch.float32, torch.float16, torch.bfloat16)  # from the most precise to the least
# Whole numbers that programs hold as floats. bfloat16 is exact only up to 256.
_COUNTS = frozenset({"sequence_length", "length", "indices", "index", "condition", "label", "data_lengths"})


def common_type(types: Sequence[torch.dtype | None], narrowest: bool = False) -> torch.dtype | None:
    """The widest or narrowest of those ``types`` that mixed precision converts, if there is one."""
    return next((each for each in (MIXED[::-1] if narrowest else MIXED) if each in types), None)


class Demand(NamedTuple):
    """The inputs of a call that must be converted."""

    positions: Sequence[int]
    dtype: torch.dtype | None  # None is the widest among them

    def changes(self, types: Sequence[torch.dtype | None]) -> dict[int, torch.dtype]:
        """The new type of each input that needs one."""
        wanted = self.dtype or common_type([types[index] for index in self.positions])
        return {
            index: wanted for index in self.positions if wanted and types[index] in MIXED and types[index] is not wanted
        }


@dataclass(frozen=True)
class Policy:
    """An operator that is named nowhere takes its inputs as they come."""

    types: Mapping[Operator, torch.dtype | None]  # None is the widest among the inputs
    in_float32_if: Mapping[Operator, Sequence[tuple[str, Sequence[Any]]]]  # an attribute, and its parsed values

    def __hash__(self) -> int:
        return hash(frozenset(self.types.items()))

    def demand(self, operator: Operator, attrs: Attrs, count: int) -> Demand | None:
        dtype: torch.dtype | None
        if any(getattr(attrs, name) in values for name, values in self.in_float32_if.get(operator, ())):
            dtype = torch.float32
        elif operator in self.types:
            dtype = self.types[operator]
        else:
            return None
        names, written = operator.input_names(attrs, count)[:count], operator.mutated(attrs)
        positions = [
            index
            for index, name in enumerate(names)
            if index not in written and (dtype is torch.float32 or name not in _COUNTS)
        ]
        return Demand(positions, dtype) if len(positions) > (dtype is None) else None


class _Current:
    loss_scale = 1.0  # inside `amp.scale_loss`, for the loss heads that ignore their head gradient


current = _Current()
