"""Walking a tree of blocks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mxnet.gluon.block.base import Block


def walk(root: Block) -> Iterator[Block]:
    """Each block of the tree once, parents first."""
    seen: set[int] = set()
    pending = [root]
    while pending:
        block = pending.pop()
        if id(block) not in seen:
            seen.add(id(block))
            yield block
            pending.extend(reversed(block._children.values()))
