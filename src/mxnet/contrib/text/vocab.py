"""Numbers for words."""

from __future__ import annotations

import numbers
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

UNKNOWN_IDX = 0


class Vocabulary:
    """Indices for ``unknown_token``, then for ``reserved_tokens``, then for the keys of ``counter`` by falling count.

    Of the last, it takes at most ``most_freq_count``, each counted ``min_freq`` times or more. Ties are sorted.
    """

    def __init__(
        self,
        counter: Counter[Any] | None = None,
        most_freq_count: int | None = None,
        min_freq: int = 1,
        unknown_token: Hashable = "<unk>",
        reserved_tokens: Sequence[Any] | None = None,
    ) -> None:
        special = dict.fromkeys([unknown_token, *(reserved_tokens or ())])
        if len(special) <= len(reserved_tokens or ()):
            raise AssertionError(
                f"reserved_tokens must differ from each other and from {unknown_token!r}, got {reserved_tokens}."
            )
        if min_freq <= 0:
            raise AssertionError(f"min_freq must be positive, got {min_freq}.")
        if not isinstance(counter, Counter | None):
            raise AssertionError(f"counter must be a collections.Counter, got {type(counter).__name__}.")
        counts = counter or Counter()
        common = (token for token, count in counts.items() if count >= min_freq and token not in special)
        ranked = sorted(common, key=lambda token: (-counts[token], token))
        self._unknown_token = unknown_token
        self._reserved_tokens = None if reserved_tokens is None else list(reserved_tokens)
        self._idx_to_token = [*special, *ranked[:most_freq_count]]
        self._token_to_idx = {token: index for index, token in enumerate(self._idx_to_token)}

    def __len__(self) -> int:
        return len(self._idx_to_token)

    @property
    def token_to_idx(self) -> dict[Any, int]:
        return self._token_to_idx

    @property
    def idx_to_token(self) -> list[Any]:
        return self._idx_to_token

    @property
    def unknown_token(self) -> Hashable:
        return self._unknown_token

    @property
    def reserved_tokens(self) -> list[Any] | None:
        return self._reserved_tokens

    def to_indices(self, tokens: Any) -> Any:
        """The index of a token, or those of a list. A token that it lacks gets 0."""
        if isinstance(tokens, list):
            return [self._token_to_idx.get(token, UNKNOWN_IDX) for token in tokens]
        return self._token_to_idx.get(tokens, UNKNOWN_IDX)

    def to_tokens(self, indices: Any) -> Any:
        """The token at an index, or those at a list of them."""
        if isinstance(indices, list):
            return [self.to_tokens(index) for index in indices]
        if not isinstance(indices, numbers.Integral) or not 0 <= int(indices) < len(self):
            raise ValueError(f"An index must be a whole number from 0 to {len(self) - 1}, got {indices!r}.")
        return self._idx_to_token[indices]
