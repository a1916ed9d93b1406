"""Numbers for words."""

from __future__ import annotations

import numbers
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

UNKNOWN_IDX = 0


class Vocabulary:
    """Gives tokens indices: first the unknown token, then the reserved ones, then the others by falling count.

    Parameters
    ----------
    counter
        A ``collections.Counter`` of tokens. Those of equal count are sorted.
    most_freq_count
        The most tokens to take from ``counter``. None takes all.
    min_freq
        Tokens that are counted fewer times are left out.
    unknown_token
        The token at index 0, which stands for all that are left out.
    reserved_tokens
        Tokens that always get an index, such as that of padding. They differ from each other and from
        ``unknown_token``.

    Examples
    --------
    >>> from collections import Counter
    >>> vocabulary = mx.contrib.text.vocab.Vocabulary(Counter(["b", "a", "b"]))
    >>> vocabulary.idx_to_token, vocabulary.to_indices(["a", "z"])
    (['<unk>', 'b', 'a'], [2, 0])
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
        """A dict of each token's index."""
        return self._token_to_idx

    @property
    def idx_to_token(self) -> list[Any]:
        """A list of all tokens, in the order of their indices."""
        return self._idx_to_token

    @property
    def unknown_token(self) -> Hashable:
        """The token at index 0, which stands for those that the vocabulary lacks."""
        return self._unknown_token

    @property
    def reserved_tokens(self) -> list[Any] | None:
        """The reserved tokens, whose indices start at 1, or None."""
        return self._reserved_tokens

    def to_indices(self, tokens: Any) -> Any:
        """The index of ``tokens``, one token, or a list of indices for a list. An unknown token gets 0."""
        if isinstance(tokens, list):
            return [self._token_to_idx.get(token, UNKNOWN_IDX) for token in tokens]
        return self._token_to_idx.get(tokens, UNKNOWN_IDX)

    def to_tokens(self, indices: Any) -> Any:
        """The token at ``indices``, one index, or a list of tokens for a list. One out of range raises ValueError."""
        if isinstance(indices, list):
            return [self.to_tokens(index) for index in indices]
        if not isinstance(indices, numbers.Integral) or not 0 <= int(indices) < len(self):
            raise ValueError(f"An index must be a whole number from 0 to {len(self) - 1}, got {indices!r}.")
        return self._idx_to_token[indices]
