"""Counting and indexing words, and their vectors."""

from mxnet.contrib.text import embedding, utils, vocab
