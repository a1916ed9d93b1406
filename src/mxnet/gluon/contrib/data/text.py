"""Data sets for language models."""

from __future__ import annotations

import collections
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from mxnet._core.docstrings import fill_doc
from mxnet._core.formats.atomic import FilePath
from mxnet._core.formats.text import open_text
from mxnet.contrib.text.vocab import Vocabulary
from mxnet.gluon._arrays import new_array
from mxnet.gluon.data.dataset import _DownloadedDataset
from mxnet.gluon.data.fetching import Checked, folder_for, unpacked

__all__ = ["WikiText2", "WikiText103"]

EOS_TOKEN = "<eos>"

_CORPUS = """
root
    The folder of the files, which are downloaded if they are missing. None is the folder named above, under
    ``MXNET_HOME`` or else ``~/.mxnet``.
segment
    ``"train"``, ``"validation"`` or ``"test"``.
vocab
    The ``Vocabulary`` that numbers the words. None makes one of the segment's own words, so pass that of the
    training segment for the others.
seq_len
    The number of words in a sample. Those left over at the end are dropped.
"""


def _lines(path: str) -> Iterator[str]:
    with open_text(path) as file:
        yield from file


class _WikiText(_DownloadedDataset):
    _namespace: str
    _archive_file: Checked
    _data_file: Mapping[str, Checked]

    def __init__(
        self, root: FilePath | None = None, segment: str = "train", vocab: Any = None, seq_len: int = 35
    ) -> None:
        if segment not in self._data_file:
            raise KeyError(f"segment must be one of {', '.join(self._data_file)}, got {segment!r}.")
        if seq_len < 1:
            raise ValueError(f"seq_len must be 1 or more, got {seq_len}.")
        self._segment, self._vocab, self._seq_len = segment, vocab, seq_len
        super().__init__(folder_for(root, self._namespace), None)

    @property
    def vocabulary(self) -> Vocabulary:
        """The ``Vocabulary`` between words and indices: the one that was given, or else the segment's own."""
        return self._vocab

    @property
    def frequencies(self) -> collections.Counter[str]:
        """How often each word comes in the segment."""
        return self._counter

    def _get_data(self) -> None:
        needed = [self._data_file[self._segment]]
        [path] = unpacked(self._namespace, self._archive_file, needed, self._data_file.values(), self._root)
        # Two passes over the lines, because 100 million words would take gigabytes as strings. As in MXNet, words are
        # counted between blanks but looked up between any white space, so that indices agree with trained models.
        self._counter = collections.Counter(word for line in _lines(path) for word in line.rstrip("\n").split(" "))
        del self._counter[""]
        if self._vocab is None:
            self._vocab = Vocabulary(self._counter, reserved_tokens=[EOS_TOKEN])
        sentences = filter(None, (part.split() for line in _lines(path) for part in line.splitlines()))
        text = np.fromiter((i for words in sentences for i in self._vocab.to_indices([*words, EOS_TOKEN])), np.int32)
        count = max(len(text) - 1, 0) // self._seq_len
        self._data, self._label = (
            new_array(text[shift : shift + count * self._seq_len].reshape(count, self._seq_len), dtype=np.int32)
            for shift in (0, 1)
        )


@fill_doc(corpus=_CORPUS)
class WikiText2(_WikiText):
    """Two million words of Wikipedia (Salesforce Research, CC BY-SA), kept by default in ``datasets/wikitext-2``.

    A sample is two int32 NDArrays of shape (seq_len,): the indices of consecutive words, and of the word after each.
    Each line ends in ``<eos>``.

    Parameters
    ----------
    {corpus}
    """

    _namespace = "wikitext-2"
    _archive_file = "wikitext-2-v1.zip", "3c914d17d80b1459be871a5039ac23e752a53cbe"
    _data_file: Mapping[str, Checked] = {
        "train": ("wiki.train.tokens", "863f29c46ef9d167fff4940ec821195882fe29d1"),
        "validation": ("wiki.valid.tokens", "0418625c8b4da6e4b5c7a0b9e78d4ae8f7ee5422"),
        "test": ("wiki.test.tokens", "c7b8ce0aa086fb34dab808c5c49224211eb2b172"),
    }


@fill_doc(corpus=_CORPUS)
class WikiText103(_WikiText):
    """103 million words in the form of ``WikiText2``, kept by default in ``datasets/wikitext-103``.

    Parameters
    ----------
    {corpus}
    """

    _namespace = "wikitext-103"
    _archive_file = "wikitext-103-v1.zip", "0aec09a7537b58d4bb65362fee27650eeaba625a"
    _data_file: Mapping[str, Checked] = {
        "train": ("wiki.train.tokens", "b7497e2dfe77e72cfef5e3dbc61b7b53712ac211"),
        "validation": ("wiki.valid.tokens", "c326ac59dc587676d58c422eb8a03e119582f92b"),
        "test": ("wiki.test.tokens", "8a5befc548865cec54ed4273cf87dbbad60d1e47"),
    }
