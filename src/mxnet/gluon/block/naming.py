"""Automatic names of blocks and their parameters."""

from __future__ import annotations

import threading

from mxnet.gluon.block.protocols import BlockLike
from mxnet.gluon.parameter import ParameterDict
from mxnet.name import NameManager, Prefix


class _OpenScopes(threading.local):
    def __init__(self) -> None:
        self.value: _BlockScope | None = None
        # Kept here and not on the scope, so that a scope can be open twice, or in two threads.
        self.to_restore: list[tuple[_BlockScope | None, Prefix]] = []


class _BlockScope:
    """Inside it, new blocks and symbols take a block's prefix. The scope of an empty prefix does nothing."""

    _current = _OpenScopes()

    def __init__(self, block: BlockLike) -> None:
        self._block = block  # which does not keep its scope, so that it is freed without the cycle collector

    @staticmethod
    def create(prefix: str | None, params: ParameterDict | None, hint: str) -> tuple[str, ParameterDict]:
        """The full prefix and the parameter dictionary of a new block, whose kind is ``hint``."""
        scope = _BlockScope._current.value
        if prefix is None:
            prefix = f"{NameManager.current.get(None, hint) if scope is None else scope._numbered(hint)}_"
        full_prefix = prefix if scope is None else scope._block.prefix + prefix
        if params is not None:
            # Sharing works by name, so the parameters are named as in the block that has them.
            return full_prefix, ParameterDict(params.prefix, params)
        if scope is None:
            return full_prefix, ParameterDict(prefix)
        outer = scope._block.params
        return full_prefix, ParameterDict(outer.prefix + prefix, outer._shared)

    def _numbered(self, hint: str) -> str:
        counts = self._block._name_counts
        number = counts.get(hint, 0)
        counts[hint] = number + 1
        return f"{hint}{number}"

    def __enter__(self) -> _BlockScope:
        if not self._block._empty_prefix:
            scopes, symbol_names = self._current, Prefix(self._block.prefix)
            symbol_names.__enter__()
            scopes.to_restore.append((scopes.value, symbol_names))
            scopes.value = self
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._block._empty_prefix:
            self._current.value, symbol_names = self._current.to_restore.pop()
            symbol_names.__exit__(None, None, None)
