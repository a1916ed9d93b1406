"""Vocabularies that have a vector for each token: GloVe's, fastText's, or those of your own file."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from mxnet import ndarray as nd
from mxnet import registry
from mxnet._core.docstrings import fill_doc
from mxnet._core.formats.atomic import FilePath
from mxnet.base import _as_list, data_dir
from mxnet.contrib.text import _published
from mxnet.contrib.text._vector_file import read_vectors
from mxnet.contrib.text.vocab import UNKNOWN_IDX, Vocabulary
from mxnet.gluon.data.fetching import extract
from mxnet.gluon.utils import _get_repo_file_url, download
from mxnet.ndarray import NDArray

Filler = Callable[..., NDArray]  # called with shape=

_EMBEDDING = """
init_unknown_vec
    Called with ``shape=`` to make the unknown token's vector, if the file has none.
vocabulary
    A ``Vocabulary`` whose tokens and indices to take, instead of all of the file's.
**kwargs
    The options of ``Vocabulary``, such as ``unknown_token``.
"""

_PRETRAINED = """
pretrained_file_name
    One of those that ``get_pretrained_file_names`` lists. It is downloaded if it is missing.
embedding_root
    The folder that keeps the files, in a subfolder for each class. By default, ``embeddings`` under
    ``MXNET_HOME``.
"""


class _TokenEmbedding(Vocabulary):
    """Row ``i`` of ``idx_to_vec`` belongs to token ``i``. Unknown tokens get row 0."""

    pretrained_file_name_sha1: Mapping[str, str | None] = {}

    _idx_to_vec: NDArray

    @property
    def vec_len(self) -> int:
        """The number of values in each vector."""
        return self._idx_to_vec.shape[1]

    @property
    def idx_to_vec(self) -> NDArray:
        """All vectors, as an NDArray of shape (tokens, vec_len). Row 0 is the unknown token's."""
        return self._idx_to_vec

    def get_vecs_by_tokens(self, tokens: Any, lower_case_backup: bool = False) -> NDArray:
        """The vector of ``tokens``, one token, or a matrix with a row for each of a list.

        With ``lower_case_backup``, an unknown token is looked up again in lower case.
        """
        if not isinstance(tokens, list):
            return self.get_vecs_by_tokens([tokens], lower_case_backup)[0]
        spelt = [each.lower() if lower_case_backup and each not in self._token_to_idx else each for each in tokens]
        return self._idx_to_vec.take(nd.array(self.to_indices(spelt), self._idx_to_vec.context, "int64"))

    def update_token_vectors(self, tokens: Any, new_vectors: NDArray) -> None:
        """Replace the vectors of ``tokens``, a known token or a list of them, in place.

        ``new_vectors`` is an NDArray with a row for each token. For one token it may be a vector.
        """
        listed = tokens if isinstance(tokens, list) else [tokens]
        shapes = [(len(listed), self.vec_len), *[(self.vec_len,)] * (len(listed) == 1)]
        if not isinstance(new_vectors, NDArray) or new_vectors.shape not in shapes:
            found = new_vectors.shape if isinstance(new_vectors, NDArray) else type(new_vectors).__name__
            raise AssertionError(f"new_vectors must be an NDArray of shape {shapes[0]}, got {found}.")
        if unknown := [each for each in listed if each not in self._token_to_idx]:
            raise ValueError(
                f"{unknown[0]!r} is unknown. To change the vector of all such, give {self.unknown_token!r}."
            )
        self._idx_to_vec[self.to_indices(listed)] = new_vectors.reshape(shapes[0])

    def _load_embedding(
        self, pretrained_file_path: FilePath, elem_delim: str, init_unknown_vec: Filler, encoding: str = "utf8"
    ) -> None:
        vectors: dict[Any, np.ndarray] = read_vectors(pretrained_file_path, elem_delim, encoding)
        self._idx_to_token += [token for token in vectors if token not in self._token_to_idx]
        self._token_to_idx = {token: index for index, token in enumerate(self._idx_to_token)}
        blank = np.zeros_like(next(iter(vectors.values())))
        self._idx_to_vec = nd.array(np.stack([vectors.get(token, blank) for token in self._idx_to_token]))
        if self.unknown_token not in vectors:
            self._idx_to_vec[UNKNOWN_IDX] = init_unknown_vec(shape=len(blank))

    def _adopt(self, vocabulary: Vocabulary, sources: Sequence[_TokenEmbedding]) -> None:
        if not isinstance(vocabulary, Vocabulary):
            raise AssertionError(f"vocabulary must be a Vocabulary, got {type(vocabulary).__name__}.")
        tokens = list(vocabulary.idx_to_token)
        parts = [each.get_vecs_by_tokens([each.unknown_token, *tokens[1:]]) for each in sources]
        self._idx_to_vec, self._idx_to_token = nd.concat(*parts, dim=1), tokens
        self._token_to_idx, self._unknown_token = dict(vocabulary.token_to_idx), vocabulary.unknown_token
        self._reserved_tokens = vocabulary.reserved_tokens and list(vocabulary.reserved_tokens)

    def _build_embedding_for_vocabulary(self, vocabulary: Vocabulary | None) -> None:
        if vocabulary is not None:
            self._adopt(vocabulary, [self])

    @classmethod
    def _get_download_file_name(cls, pretrained_file_name: str) -> str:
        return f"{pretrained_file_name.rpartition('.')[0]}.zip"

    @classmethod
    def _get_pretrained_file(cls, embedding_root: FilePath | None, pretrained_file_name: str) -> str:
        if pretrained_file_name not in cls.pretrained_file_name_sha1:
            names = ", ".join(cls.pretrained_file_name_sha1)
            raise KeyError(f"{cls.__name__} has no file {pretrained_file_name!r}. Its files are {names}.")
        root = os.path.join(data_dir(), "embeddings") if embedding_root is None else os.path.expanduser(embedding_root)
        kind, archive = cls.__name__.lower(), cls._get_download_file_name(pretrained_file_name)
        path = os.path.join(root, kind, pretrained_file_name)
        if not os.path.exists(path):
            source = download(
                _get_repo_file_url(f"gluon/embeddings/{kind}", archive), os.path.join(root, kind, archive)
            )
            extract(source, [pretrained_file_name], os.path.dirname(path))
        return path


def register(embedding_cls: type) -> Any:
    """A decorator that lets ``create`` make the class ``embedding_cls``, by its name in any case."""
    return registry.get_register_func(_TokenEmbedding, "token embedding")(embedding_cls)


def create(embedding_name: str, **kwargs: Any) -> Any:
    """Make the registered embedding ``embedding_name``, such as "glove" or "fasttext". Keywords go to its class."""
    return registry.get_create_func(_TokenEmbedding, "token embedding")(embedding_name, **kwargs)


def get_pretrained_file_names(embedding_name: str | None = None) -> Any:
    """The files of ``embedding_name``, a name in lower case, or with None a dict of those of each embedding."""
    classes: dict[str, Any] = registry.get_registry(_TokenEmbedding)
    files = {name: list(each.pretrained_file_name_sha1) for name, each in classes.items()}
    if embedding_name is not None and embedding_name not in files:
        raise KeyError(f"There is no embedding {embedding_name!r}. Use one of {', '.join(files)}.")
    return files if embedding_name is None else files[embedding_name]


@fill_doc(embedding=_EMBEDDING)
class CustomEmbedding(_TokenEmbedding):
    """A vocabulary with the vectors of a text file, each of whose lines is a token and its values.

    Parameters
    ----------
    pretrained_file_path
        The file's path.
    elem_delim
        What lies between the fields of a line.
    encoding
        The file's text encoding.
    {embedding}

    Examples
    --------
    >>> with open("vectors.txt", "w") as file:
    ...     print("cat 1 2", file=file)
    >>> embedding = mx.contrib.text.embedding.CustomEmbedding("vectors.txt")
    >>> embedding.get_vecs_by_tokens(["cat", "dog"]).asnumpy().tolist()
    [[1.0, 2.0], [0.0, 0.0]]
    """

    def __init__(
        self,
        pretrained_file_path: FilePath,
        elem_delim: str = " ",
        encoding: str = "utf8",
        init_unknown_vec: Filler = nd.zeros,
        vocabulary: Vocabulary | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        self._load_embedding(pretrained_file_path, elem_delim, init_unknown_vec, encoding)
        self._build_embedding_for_vocabulary(vocabulary)


@register
@fill_doc(pretrained=_PRETRAINED, embedding=_EMBEDDING)
class GloVe(CustomEmbedding):
    """A vocabulary with Stanford's GloVe vectors.

    Parameters
    ----------
    {pretrained}
    {embedding}
    """

    pretrained_file_name_sha1 = dict.fromkeys(_published.GLOVE)

    def __init__(
        self,
        pretrained_file_name: str = "glove.840B.300d.txt",
        embedding_root: FilePath | None = None,
        init_unknown_vec: Filler = nd.zeros,
        vocabulary: Vocabulary | None = None,
        **kwargs: Any,
    ) -> None:
        path = self._get_pretrained_file(embedding_root, pretrained_file_name)
        super().__init__(path, init_unknown_vec=init_unknown_vec, vocabulary=vocabulary, **kwargs)

    @classmethod
    def _get_download_file_name(cls, pretrained_file_name: str) -> str:
        corpus = pretrained_file_name.rsplit(".", 2)[0]
        has_several_sizes = corpus in ("glove.6B", "glove.twitter.27B")
        return f"{corpus}.zip" if has_several_sizes else super()._get_download_file_name(pretrained_file_name)


@register
@fill_doc(pretrained=_PRETRAINED, embedding=_EMBEDDING)
class FastText(CustomEmbedding):
    """A vocabulary with Facebook's fastText vectors.

    Parameters
    ----------
    {pretrained}
    {embedding}
    """

    pretrained_file_name_sha1 = dict.fromkeys(_published.FAST_TEXT)

    def __init__(
        self,
        pretrained_file_name: str = "wiki.simple.vec",
        embedding_root: FilePath | None = None,
        init_unknown_vec: Filler = nd.zeros,
        vocabulary: Vocabulary | None = None,
        **kwargs: Any,
    ) -> None:
        path = self._get_pretrained_file(embedding_root, pretrained_file_name)
        super().__init__(path, init_unknown_vec=init_unknown_vec, vocabulary=vocabulary, **kwargs)


class CompositeEmbedding(_TokenEmbedding):
    """For each token of ``vocabulary``, its vectors in ``token_embeddings`` (one or a list), joined end to end."""

    def __init__(self, vocabulary: Vocabulary, token_embeddings: Any) -> None:
        super().__init__()
        sources = _as_list(token_embeddings)
        if not (sources and all(isinstance(each, _TokenEmbedding) for each in sources)):
            raise AssertionError(f"token_embeddings must be an embedding or a list of them, got {token_embeddings!r}.")
        self._adopt(vocabulary, sources)
