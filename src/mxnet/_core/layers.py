"""Which Gluon layer is running, so that nodes, errors and warnings can name it."""

from __future__ import annotations

import inspect
import threading
import weakref
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Protocol


class BlockLike(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def _children(self) -> Mapping[str, BlockLike]: ...


class Layer(NamedTuple):
    """A block's automatic name (``conv0``) and its path as ``save_parameters`` writes it (``features.4``)."""

    name: str
    path: str

    def __str__(self) -> str:
        return f"'{self.name}' ({self.path})" if self.path else f"'{self.name}'"


class _Running(threading.local):
    def __init__(self) -> None:
        self.blocks: list[BlockLike] = []  # Block.__call__ pushes and pops, outermost first
        self.traced_paths: dict[int, str] | None = None
        self.planned: Layer | None = None  # that of the step which a plan is running in Python
        _blocks_by_thread[threading.current_thread()] = self.blocks


_blocks_by_thread: weakref.WeakKeyDictionary[threading.Thread, list[BlockLike]] = weakref.WeakKeyDictionary()
running = _Running()


def current_model() -> object:
    """The outermost running block. For an operator that is called outside any, this thread stands in."""
    return running.blocks[0] if running.blocks else threading.current_thread()


def threads_in_same_model() -> set[threading.Thread]:
    """The threads that are inside the outermost block that this one is in, or, if it is in none, inside any."""
    own = running.blocks[:1]
    outermost = {thread: _blocks_by_thread.get(thread, [])[:1] for thread in threading.enumerate()}
    return {thread for thread, blocks in outermost.items() if blocks and (not own or blocks[0] is own[0])}


LAYERS_BY_LINE = "__layers_by_line__"  # a global of generated code


def block_paths(root: BlockLike) -> dict[int, str]:
    """The path of each block under ``root``, by the block's ``id``. A shared block goes by its first path."""
    paths: dict[int, str] = {}
    pending = [(root, "")]
    while pending:
        block, path = pending.pop()
        if id(block) not in paths:
            paths[id(block)] = path
            children = [(child, f"{path}.{key}" if path else key) for key, child in block._children.items()]
            pending.extend(reversed(children))
    return paths


@contextmanager
def tracing(root: BlockLike) -> Iterator[None]:
    """Give the nodes made inside this scope paths that start from ``root``."""
    outer = running.blocks, running.traced_paths
    running.blocks, running.traced_paths = [root], block_paths(root)
    try:
        yield
    finally:
        running.blocks, running.traced_paths = outer


def current_layer() -> Layer | None:
    """The innermost running block. One that is nobody's registered child takes the path of its caller."""
    frame = inspect.currentframe() if running.traced_paths is None else None
    while frame is not None:  # in a compiled graph, the line that is running tells the layer
        if layer := frame.f_globals.get(LAYERS_BY_LINE, {}).get(frame.f_lineno):
            return layer
        frame = frame.f_back
    if running.planned and running.traced_paths is None:
        return running.planned
    blocks = running.blocks
    if not blocks:
        return None
    paths = running.traced_paths or block_paths(blocks[0])
    return Layer(blocks[-1].name, next(paths[id(block)] for block in reversed(blocks) if id(block) in paths))
