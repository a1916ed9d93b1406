"""Sentences as numbers, and in batches of similar length."""

from __future__ import annotations

import bisect
import collections
import itertools
import random
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from mxnet import ndarray
from mxnet._core.errors import warn
from mxnet.io import DataBatch, DataDesc, DataIter


def encode_sentences(
    sentences: Iterable[Iterable[Any]],
    vocab: dict[Any, int] | None = None,
    invalid_label: int = -1,
    invalid_key: str = "\n",
    start_label: int = 0,
    unknown_token: str | None = None,
) -> tuple[list[list[int]], dict[Any, int]]:
    """A list of numbers for each sentence, and the vocabulary.

    Parameters
    ----------
    sentences
        Lists of tokens.
    vocab
        A dict from tokens to numbers. None builds one, numbering the tokens as they appear.
    invalid_label, invalid_key
        The number and the token of padding, which a new vocabulary starts with.
    start_label
        The lowest number for a new token.
    unknown_token
        Stands for the tokens that a given ``vocab`` lacks, and is added to it if need be. With None they are an error.
    """
    numbers = {invalid_key: invalid_label} if vocab is None else vocab
    used = {invalid_label, *numbers.values()}
    free = (number for number in itertools.count(start_label) if number not in used)

    def number_of(token: Any) -> int:
        if vocab is not None and token not in vocab:
            if not unknown_token:
                raise AssertionError(f"Unknown token {token!r}. Add it to vocab, or pass unknown_token.")
            token = unknown_token
        if token not in numbers:
            numbers[token] = next(free)
        return numbers[token]

    return [list(map(number_of, sentence)) for sentence in sentences], numbers


class BucketSentenceIter(DataIter):
    """Shuffled batches for a language model, in which each token's label is the next token.

    A sentence is padded with ``invalid_label`` to the shortest of ``buckets`` that holds it. By default there is a
    bucket for each length that fills a batch. Each pass leaves out what does not fill a bucket's last batch.

    Parameters
    ----------
    sentences
        Lists of token numbers. Those that are longer than every bucket are left out, with a warning.
    batch_size
        The sentences in a batch.
    buckets
        The lengths to pad to, or None.
    invalid_label
        The number for padding, and the last token's label.
    data_name, label_name
        The names of the graph's two inputs.
    dtype
        The type of the batches' arrays.
    layout
        'NT' for ``(batch, length)``, or 'TN' for ``(length, batch)``.
    """

    def __init__(
        self,
        sentences: Sequence[Sequence[int]],
        batch_size: int,
        buckets: Sequence[int] | None = None,
        invalid_label: int = -1,
        data_name: str = "data",
        label_name: str = "softmax_label",
        dtype: Any = "float32",
        layout: str = "NT",
    ) -> None:
        super().__init__(batch_size)
        if layout not in ("NT", "TN"):
            raise ValueError(f"layout must be 'NT' or 'TN', got {layout!r}.")
        counts = collections.Counter(map(len, sentences))
        lengths = sorted(buckets or (length for length, count in counts.items() if length and count >= batch_size))
        members = collections.defaultdict(list)
        for sentence in sentences:
            members[bisect.bisect_left(lengths, len(sentence))].append(sentence)
        too_long = members.pop(len(lengths), ())
        if not members:
            raise ValueError(f"No sentence fits the buckets {lengths}. Pass longer buckets, or a smaller batch_size.")
        if too_long:
            warn(f"{len(too_long)} sentences are longer than the largest bucket, {lengths[-1]}, and are left out.")
        self.buckets, self.data = [lengths[place] for place in sorted(members)], []
        for length, place in zip(self.buckets, sorted(members), strict=True):
            self.data.append(np.full((len(members[place]), length), invalid_label, dtype))
            for row, sentence in zip(self.data[-1], members[place], strict=True):
                row[: len(sentence)] = sentence
        self.data_name, self.label_name, self.invalid_label = data_name, label_name, invalid_label
        self.dtype, self.layout, self.major_axis = dtype, layout, layout.index("N")
        self.default_bucket_key = self.buckets[-1]
        self.provide_data, self.provide_label = self._described(self.default_bucket_key)
        self.idx = [
            (bucket, number * batch_size)
            for bucket, rows in enumerate(self.data)
            for number in range(len(rows) // batch_size)
        ]
        self.reset()

    def _described(self, length: int) -> tuple[list[DataDesc], list[DataDesc]]:
        shape = (length, self.batch_size) if self.major_axis else (self.batch_size, length)
        data, label = (DataDesc(name, shape, layout=self.layout) for name in (self.data_name, self.label_name))
        return [data], [label]

    def reset(self) -> None:
        """Shuffle the batches with Python's generator, and each bucket's sentences with NumPy's."""
        self.curr_idx = 0
        random.shuffle(self.idx)
        for rows in self.data:
            np.random.shuffle(rows)

    def next(self) -> DataBatch:
        if self.curr_idx == len(self.idx):
            raise StopIteration
        bucket, start = self.idx[self.curr_idx]
        self.curr_idx += 1
        tokens = self.data[bucket][start : start + self.batch_size]
        following = np.pad(tokens[:, 1:], ((0, 0), (0, 1)), constant_values=self.invalid_label)
        data, label = (
            ndarray.array(each.T if self.major_axis else each, dtype=self.dtype) for each in (tokens, following)
        )
        length = self.buckets[bucket]
        provide_data, provide_label = self._described(length)
        return DataBatch([data], [label], 0, bucket_key=length, provide_data=provide_data, provide_label=provide_label)
