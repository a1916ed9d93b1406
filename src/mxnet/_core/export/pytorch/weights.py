"""The tensors to save, and the lines that tie the shared ones together and freeze the frozen ones."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

import torch
from torch import Tensor

from mxnet._core.export.pytorch.hierarchy import Block
from mxnet._core.export.pytorch.statements import Stored
from mxnet._core.export.pytorch.text import INDENT, listed

_MOST_LINES = 4  # more frozen parts than this are listed in a loop


def _state(block: Block) -> dict[str, Stored]:
    own = {held.name: held.stored for held in block.tensors.values() if held.is_saved}
    return (block.layer.state if block.layer else {}) | own


def state_dict(root: Block) -> dict[str, Tensor]:
    """A shared tensor is saved under each of its keys, as a strict ``load_state_dict`` wants."""
    return {
        block.key(name): stored.tensor.detach().clone(memory_format=torch.contiguous_format)
        for block in root.walk()
        for name, stored in _state(block).items()
    }


def ties(root: Block) -> list[str]:
    layers: dict[Hashable, Block] = {}
    lines, entries = [], []
    for block in root.walk():
        is_leaf = block.inherits_forward and not block.children and not block.tensors
        first = (
            layers.setdefault(block.layer.identity, block) if is_leaf and block.layer and block.layer.state else block
        )
        if first is block:
            entries += [(f"{block.code()}.{name}", stored) for name, stored in _state(block).items()]
        else:  # Tied buffers would part at `model.to()`, so a layer that is shared whole is one module.
            lines.append(f"{block.code()} = {first.code()}")
    places: dict[Hashable, str] = {}
    for place, stored in sorted(entries, key=lambda entry: not entry[1].is_parameter):
        if places.setdefault(stored.origin, place) != place:
            lines.append(f"{place} = {places[stored.origin]}")
    return lines


def _frozen(block: Block) -> Iterator[str]:
    """The largest parts that hold only frozen parameters."""
    parameters = [stored for each in block.walk() for stored in _state(each).values() if stored.is_parameter]
    if parameters and not any(each.trainable for each in parameters):
        yield block.code()
        return
    yield from (f"{block.code()}.{name}" for name, each in _state(block).items() if each.is_parameter > each.trainable)
    for child in block.children.values():
        yield from _frozen(child)


def freezing(root: Block) -> list[str]:
    parts = list(_frozen(root))
    if len(parts) <= _MOST_LINES:
        return [f"{part}.requires_grad_(False)" for part in parts]
    return [f"for frozen in [{listed(parts)}]:", f"{INDENT}frozen.requires_grad_(False)"]
