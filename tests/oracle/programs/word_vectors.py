"""``mx.contrib.text.embedding``."""

import tempfile
import warnings
from collections import Counter
from pathlib import Path

import mxnet as mx
from mxnet.contrib import text
from tests.oracle import program, raised

FILES = {
    "plain": "a 1 2\nb 3 4\n",
    "unknown": "a 1 2\n<unk> 5 6\nb 3 4\n",
    "header and repeat": "3 2\na 1 2\na 7 8\nb 3 4\n",
}


def _load(content, **options):
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        Path(folder, "vectors").write_text(content)
        return text.embedding.CustomEmbedding(f"{folder}/vectors", **options)


def _contents(embedding):
    return [embedding.idx_to_token, embedding.idx_to_vec, embedding.vec_len, embedding.reserved_tokens]


@program(cases=list(FILES))
def loading(kind):
    embedding = _load(FILES[kind], init_unknown_vec=mx.nd.ones)
    looked_up = [embedding.get_vecs_by_tokens(["b", "A", "c"], backup) for backup in (False, True)]
    return [_contents(embedding), looked_up, embedding.get_vecs_by_tokens("a")]


def with_a_vocabulary():
    words = text.vocab.Vocabulary(Counter("bbcca"), unknown_token="?", reserved_tokens=["<pad>"])
    parts = [_load(FILES["unknown"]), _load("c,1,2,3\n", elem_delim=",")]
    return [
        _contents(_load(FILES["plain"], vocabulary=words)),
        _contents(text.embedding.CompositeEmbedding(words, parts)),
    ]


def updating():
    embedding, row = _load(FILES["plain"]), mx.nd.array([8, 9])
    embedding.update_token_vectors("a", row)
    embedding.update_token_vectors(["<unk>", "b"], mx.nd.array([[-1, -2], [-3, -4]]))
    wrong = ("c", row), (["a", "b"], row), ("a", mx.nd.ones(3)), ("a", [8, 9])
    return [embedding.idx_to_vec, [raised(embedding.update_token_vectors, *each) for each in wrong]]


def bad_files():
    faults = [raised(_load, content) for content in ("a 1 2\nb 1 2 3\n", "a\n", "a x y\n")]
    return [faults, raised(text.embedding.CustomEmbedding, "/no/such/file"), raised(text.embedding.GloVe, "other.txt")]


def published_files():
    files = text.embedding.get_pretrained_file_names()
    archives = [text.embedding.GloVe._get_download_file_name(name) for name in files["glove"]]
    return [files["glove"], archives, " ".join(sorted(files["fasttext"])), raised(text.embedding.create, "other")]
