"""Counts the words of a text."""

from __future__ import annotations

import re
from collections import Counter


def count_tokens_from_str(
    source_str: str,
    token_delim: str = " ",
    seq_delim: str = "\n",
    to_lower: bool = False,
    counter_to_update: Counter[str] | None = None,
) -> Counter[str]:
    """Split a text into tokens, and return a ``collections.Counter`` of them.

    Parameters
    ----------
    source_str
        The text.
    token_delim, seq_delim
        Regular expressions for what lies between tokens and between sequences. Both split alike.
    to_lower
        Count the tokens in lower case.
    counter_to_update
        A counter to add to in place, and to return. None starts a new one.

    Examples
    --------
    >>> mx.contrib.text.utils.count_tokens_from_str("To be or to", to_lower=True)
    Counter({'to': 2, 'be': 1, 'or': 1})
    """
    counts: Counter[str] = Counter() if counter_to_update is None else counter_to_update
    pieces = re.split(f"{token_delim}|{seq_delim}", source_str)
    counts.update(piece.lower() if to_lower else piece for piece in pieces if piece)
    return counts
