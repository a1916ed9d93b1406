"""Counting and indexing words. Pretrained embeddings are not built."""

from mxnet._unbuilt import declare_submodule, register_as
from mxnet.contrib.text import utils, vocab

declare_submodule(
    globals(),
    "embedding",
    classes="CompositeEmbedding CustomEmbedding FastText GloVe _TokenEmbedding",
    functions="create get_pretrained_file_names",
)["register"] = register_as()
