"""Walking a tree of blocks."""

from __future__ import annotations

from collections.abc import Iterator

from mxnet.gluon.block.protocols import BlockLike


def walk(root: BlockLike) -> Iterator[BlockLike]:
    """Each block of the tree once, parents first."""
    seen: set[int] = set()
    pending = [root]
    while pending:
        block = pending.pop()
        if id(block) not in seen:
            seen.add(id(block))
            yield block
            pending.extend(reversed(block._children.values()))
