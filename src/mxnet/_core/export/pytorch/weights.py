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


def tensors_and_ties(root: Block) -> tuple[dict[str, Tensor], list[str]]:
    """Each tensor once, by its key in the state dict, and the lines that give it its other places."""
    layers: dict[Hashable, Block] = {}
    lines, entries = [], []
    for block in root.walk():
        is_leaf = block.inherits_forward and not block.children and not block.tensors
        # Tied buffers would part at `model.to()`, so a layer that is shared whole is one module.
        if (
            block.layer
            and block.layer.state
            and is_leaf
            and layers.setdefault(block.layer.identity, block) is not block
        ):
            lines.append(f"{block.code()} = {layers[block.layer.identity].code()}")
        else:
            entries += [(block, name, stored) for name, stored in _state(block).items()]
    tensors, places, ties = {}, dict[Hashable, str](), []
    for block, name, stored in sorted(entries, key=lambda entry: not entry[2].is_parameter):
        if stored.origin in places:
            ties.append(f"{block.code()}.{name} = {places[stored.origin]}")
        else:
            places[stored.origin] = f"{block.code()}.{name}"
            tensors[block.key(name)] = stored.tensor.detach().clone(memory_format=torch.contiguous_format)
    return tensors, lines + ties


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
